"""Which sentences of one draft became which of the next."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from revtools.alignment import link_features as features
from revtools.alignment.candidates import candidates
from revtools.alignment.chain import Link, heaviest_chain
from revtools.alignment.scorer import LinkScorer, bundled
from revtools.alignment.word_index import Drafts, IndexedDraft
from revtools.models.heads import Array
from revtools.records import Group, Record, paragraph_numbers, sentences
from revtools.schema import SIDES
from revtools.text.normalise import same

# To maximise F1, report an item when its probability of being right passes half the F1 in reach.
_THRESHOLD = 0.47
_UNLIKELY = 0.2
_UNRELATED = 0.03
"""Below this probability from their wording, two sentences are not linked however well they fill the same place."""
_MOVED_ALONE = 0.85
_MOVED_ALONG = 0.3


class Alignment(NamedTuple):
    unchanged: list[tuple[int, int]]
    changed: list[Group]
    moved: set[Group]
    """Those of the changed groups that stand somewhere else in the new draft."""


def searchable(record: Record) -> tuple[list[str], list[str], list[int], list[int]]:
    """The arguments of `search` for a record that has sentences."""
    old, new = (paragraph_numbers(record, side) for side in SIDES)
    return sentences(record, "old"), sentences(record, "new"), old, new


def search(
    old_texts: Sequence[str],
    new_texts: Sequence[str],
    old_paragraphs: Sequence[int] | None = None,
    new_paragraphs: Sequence[int] | None = None,
    *,
    scorer: LinkScorer | None = None,
) -> Alignment:
    drafts = Drafts(IndexedDraft(old_texts, old_paragraphs), IndexedDraft(new_texts, new_paragraphs))
    links = candidates(drafts)
    likeness: list[float] = []
    gains: list[float] = []
    if links:
        scorer = scorer or bundled().scorer
        wording = features.wording(drafts, links)
        probabilities = scorer.wording.probabilities(wording)
        likeness = probabilities.tolist()
        placed = scorer.place.probabilities(wording | features.place(drafts, links, probabilities))
        gains = _gains(links, placed * (probabilities > _UNRELATED))
    every = links + drafts.identical
    in_place = [
        every[number]
        for number in heaviest_chain(every, gains + [_identical_gain(drafts, link) for link in drafts.identical])
    ]
    moved = _moves(in_place, drafts.identical, dict(zip(links, likeness, strict=True)))

    unchanged, changed = [], [link.group for link in moved]
    for link in in_place:
        if link.size == 2 and same(drafts.old.plain[link.old], drafts.new.plain[link.new]):
            unchanged.append((link.old, link.new))
        else:
            changed.append(link.group)
    used = {sentence for link in in_place + moved for sentence in _sentences(link)}
    changed += [((index,), ()) for index in range(len(old_texts)) if ("old", index) not in used]
    changed += [((), (index,)) for index in range(len(new_texts)) if ("new", index) not in used]
    return Alignment(unchanged, changed, {link.group for link in moved})


def _sentences(link: Link) -> Iterable[tuple[str, int]]:
    old, old_end, new, new_end = link
    if old_end - old == new_end - new:
        return ("old", old), ("new", new)
    return [*(("old", index) for index in range(old, old_end)), *(("new", index) for index in range(new, new_end))]


def _gains(links: Sequence[Link], probabilities: Array) -> list[float]:
    """What reporting each link is worth, over reporting its sentences as deleted and added."""
    linked: dict[tuple[str, int], float] = defaultdict(float)
    scored = list(zip(map(_sentences, links), probabilities.tolist(), strict=True))
    for members, probability in scored:
        for sentence in members:
            linked[sentence] += probability
    return [
        probability - _THRESHOLD - sum(max(1 - linked[sentence], 0) - _THRESHOLD for sentence in members)
        if probability > _UNLIKELY
        else 0
        for members, probability in scored
    ]


def _identical_gain(drafts: Drafts, link: Link) -> float:
    """A little more than an edited link can gain; more for a long sentence, which is less likely to have moved."""
    return 1.5 + min(len(drafts.old.stems[link.old]), 50) / 1000


def _moves(in_place: Sequence[Link], identical: Sequence[Link], likeness: dict[Link, float]) -> list[Link]:
    """Links among the sentences left over. A looser one will do next to a sentence that made the same move."""
    used = {sentence for link in in_place for sentence in _sentences(link)}
    beside = defaultdict(list)
    for link, probability in likeness.items():
        if probability >= _MOVED_ALONG:
            beside[link.old, link.new].append(link)
            beside[link.old_end, link.new_end].append(link)
    waiting = [(-2.0, link) for link in identical]
    waiting += [(-probability, link) for link, probability in likeness.items() if probability >= _MOVED_ALONE]
    heapify(waiting)
    moves = []
    while waiting:
        link = heappop(waiting)[1]
        if used.isdisjoint(_sentences(link)):
            used.update(_sentences(link))
            moves.append(link)
            for neighbour in beside[link.old, link.new] + beside[link.old_end, link.new_end]:
                heappush(waiting, (-likeness[neighbour], neighbour))
    return moves
