"""Two drafts as the search sees them: their words, and the sentences that they have in common."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from revtools.alignment.chain import Link, one_to_one
from revtools.text.normalise import plain, skeleton
from revtools.text.stems import stem

FULL_WEIGHT = 100
_FUNCTION_WEIGHT = 10
# Edit distances are quadratic in length, so of an endless sentence only the two ends are compared.
_COMPARED_CHARACTERS = 1200
_WORD = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]{1,40}")
_FUNCTION_WORDS = """
    a about after all also am an and any are as at be because been being but by can could did do does dont for from had
    has have he her his how however i if im in into is it its just may me might more much my no not of on one or our out
    she should so some such than that the their them then there these they this those to too up us very was we were what
    when where which while who why will with would you your
"""
FUNCTION_STEMS = frozenset(map(stem, _FUNCTION_WORDS.split()))


class IndexedPassage(NamedTuple):
    """One sentence, or a run of them."""

    text: str
    stems: list[str]
    vocabulary: frozenset[str]
    bigrams: frozenset[tuple[str, str]]
    weight: int


class IndexedDraft:
    def __init__(self, texts: Sequence[str], paragraphs: Sequence[int] | None) -> None:
        self.plain = [plain(text) for text in texts]
        self.paragraphs = list(paragraphs or [0] * len(texts))
        self.lowered = [_shortened(" ".join(text.lower().split())) for text in self.plain]
        self.stems = [list(map(stem, _WORD.findall(text.replace("'", "")))) for text in self.lowered]
        self.unmatched = set(range(len(texts)))
        """The sentences that have no copy in the other draft."""
        self.weights: dict[str, int] = {}
        self._passages: dict[tuple[int, int], IndexedPassage] = {}

    def __len__(self) -> int:
        return len(self.plain)

    def passage(self, start: int, end: int) -> IndexedPassage:
        if (start, end) not in self._passages:
            stems = list(chain.from_iterable(self.stems[start:end]))
            vocabulary = frozenset(stems)
            weight = sum(map(self.weights.__getitem__, vocabulary))
            text = " ".join(self.lowered[start:end])
            self._passages[start, end] = IndexedPassage(text, stems, vocabulary, frozenset(pairwise(stems)), weight)
        return self._passages[start, end]


class Drafts:
    def __init__(self, old: IndexedDraft, new: IndexedDraft) -> None:
        self.old, self.new = old, new
        self.identical = _identical(*([skeleton(text) for text in draft.plain] for draft in (old, new)))
        """Sentences that have the same letters and stops in both drafts, wherever they stand."""
        old.unmatched -= {link.old for link in self.identical}
        new.unmatched -= {link.new for link in self.identical}
        counts = Counter(chain.from_iterable(map(set, old.stems + new.stems)))
        # A word that only two sentences use ties them together; the essay's topic word says little. Whole numbers keep
        # sums the same in whatever order a set yields its words.
        self.weights = old.weights = new.weights = {
            stem: _FUNCTION_WEIGHT if stem in FUNCTION_STEMS else 10 + 90 * 8 // (6 + max(count, 2))
            for stem, count in counts.items()
        }

    def passages(self, link: Link) -> tuple[IndexedPassage, IndexedPassage]:
        return self.old.passage(link.old, link.old_end), self.new.passage(link.new, link.new_end)


def _shortened(text: str) -> str:
    half = _COMPARED_CHARACTERS // 2
    return text if len(text) <= _COMPARED_CHARACTERS else text[:half] + text[-half:]


def _identical(old: list[str], new: list[str]) -> list[Link]:
    numbers = {text: number for number, text in enumerate(old + new)}
    # Levenshtein, not Indel: among repeats of one sentence it leaves an edited copy opposite the one that it replaced.
    blocks = Levenshtein.opcodes([numbers[text] for text in old], [numbers[text] for text in new]).as_matching_blocks()
    partner = {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
    taken = set(partner.values())
    spare: dict[str, deque[int]] = defaultdict(deque)
    for index, text in enumerate(new):
        if index not in taken:
            spare[text].append(index)
    for index, text in enumerate(old):
        if index not in partner and spare.get(text):
            partner[index] = spare[text].popleft()
    return [one_to_one(*pair) for pair in sorted(partner.items())]
