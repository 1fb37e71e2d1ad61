"""Which words of a revision were removed and added."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from revtools.text.diff import Stretch, diff
from revtools.text.lines import UNSPACED
from revtools.text.normalise import plain

MarkKind = Literal["kept", "removed", "added"]

_LETTERS = rf"[^\s!-/:-@\[-`{{-~\u2010-\u2027\u3001-\u303f{UNSPACED}\uff01\uff0c\uff1f]+"
WORD = rf"{_LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTERS})*|\S"
_TOKEN = re.compile(rf"( ?)({WORD})")
_SHORT_WORD = 3


class MarkedRun(NamedTuple):
    kind: MarkKind
    gap: str
    """The space before it, which stays outside the mark."""
    text: str


class _Token(NamedTuple):
    sentence: int
    gap: str
    text: str


def mark(old: Sequence[str], new: Sequence[str]) -> tuple[list[list[MarkedRun]], list[list[MarkedRun]]]:
    """The runs of each old and each new sentence. The new ones also hold the removed words, where they stood."""
    before, after = _tokens(old), _tokens(new)
    left: list[tuple[MarkKind, _Token]] = []
    right: list[tuple[MarkKind, _Token]] = []
    for same, removed, added in readable_diff(*([plain(each.text) for each in side] for side in (before, after))):
        left += [("kept" if same else "removed", token) for token in before[removed]]
        if after and not same:
            home = after[min(added.start, len(after) - 1)].sentence
            right += [("removed", token._replace(sentence=home)) for token in before[removed]]
        right += [("kept" if same else "added", token) for token in after[added]]
    return _runs(left, len(old)), _runs(right, len(new))


def _tokens(sentences: Sequence[str]) -> list[_Token]:
    return [_Token(number, *found) for number, text in enumerate(sentences) for found in _TOKEN.findall(f" {text}")]


def readable_diff(old: list[str], new: list[str]) -> list[Stretch]:
    """A lone "the" or comma between two rewritten phrases is chance, and marking around it is hard to read."""
    found = diff(old, new)

    def words(tokens: list[str]) -> list[str]:
        return [token for token in tokens if not token.isspace()]

    sizes = [0, *(len(words(old[each.old] + new[each.new])) for each in found), 0]
    stretches: list[Stretch] = []
    for number, each in enumerate(found):
        kept, around = words(old[each.old]), min(sizes[number], sizes[number + 2])
        chance = around > 2 and len(kept) == 1 and len(kept[0]) <= _SHORT_WORD if kept else around > 0
        same = each.same and not chance
        first = stretches.pop() if stretches and not same and not stretches[-1].same else each
        stretches.append(Stretch(same, slice(first.old.start, each.old.stop), slice(first.new.start, each.new.stop)))
    return stretches


def share_changed(marks: Mapping[str, Sequence[list[MarkedRun]]], side: str, indices: Iterable[int]) -> float:
    """The share of some old sentences' words that are gone, or of some new sentences' words that are new."""
    words: Counter[MarkKind] = Counter()
    for index in indices:
        for run in marks[side][index]:
            words[run.kind] += sum(token[0].isalnum() for _, token in _TOKEN.findall(run.text))
    changed = words["added"] if side == "new" else words["removed"]
    return changed / (changed + words["kept"] or 1)


def _runs(tokens: list[tuple[MarkKind, _Token]], count: int) -> list[list[MarkedRun]]:
    runs: list[list[MarkedRun]] = [[] for _ in range(count)]
    for (kind, sentence), group in groupby(tokens, lambda item: (item[0], item[1].sentence)):
        first, *rest = (token for _, token in group)
        text = first.text + "".join(token.gap + token.text for token in rest)
        runs[sentence].append(MarkedRun(kind, first.gap, text))
    return runs
