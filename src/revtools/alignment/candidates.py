"""The few links worth scoring: a bounded number for each sentence, however long the drafts are."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from rapidfuzz.distance import Indel

from revtools.alignment.chain import Link, heaviest_chain, one_to_one
from revtools.alignment.word_index import FULL_WEIGHT, FUNCTION_STEMS, Drafts, IndexedDraft

_PARTNERS = 2
_LOOKUPS = 80
"""How many entries of the index one sentence may read."""
_TIE_BREAK = 1e-8
"""Of sentences that match equally well, the nearest is the likeliest."""
_LONG_DRAFT = 150
_ROUGH_MATCH = 0.3
_LEAST_OVERLAP = 0.08
_LEAST_PART_OVERLAP = 0.2
_SPELT_ALIKE = 0.55
_MOST_PARTS = 6
_LEAST_GAIN = 0.02


def candidates(drafts: Drafts) -> list[Link]:
    if not (drafts.old.unmatched and drafts.new.unmatched):
        return []
    overlaps = _sharing_words(drafts)
    pairs = sorted(pair for pair in {*overlaps, *_in_the_same_place(drafts, overlaps)} if _related(drafts, pair))
    groups = {group for pair in pairs for group in _splits_and_merges(drafts, pair, overlaps.get(pair, 0))}
    return pairs + sorted(groups)


def _related(drafts: Drafts, pair: Link) -> bool:
    """Standing in the same place is not enough, though gold alignments sometimes go by that alone."""
    old, new = drafts.passages(pair)
    if not old.vocabulary & new.vocabulary <= FUNCTION_STEMS:
        return True
    return len(old.bigrams & new.bigrams) > 1 or Indel.normalized_similarity(old.text, new.text) > _SPELT_ALIKE


def _sharing_words(drafts: Drafts) -> dict[Link, float]:
    """Each sentence's best few partners anywhere in the other draft, with the share of words in common."""
    old, new = drafts.old, drafts.new
    long = len(old.unmatched) + len(new.unmatched) > 2 * _LONG_DRAFT
    index: dict[Hashable, list[int]] = defaultdict(list)
    for right in sorted(new.unmatched):
        for term in _terms(new.stems[right], long):
            index[term].append(right)
    found: dict[Link, float] = {}
    columns: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for left in sorted(old.unmatched):
        opposite = left * len(new) // len(old)
        votes: dict[int, float] = {}
        budget = _LOOKUPS
        for entries in sorted((index[term] for term in _terms(old.stems[left], long) if term in index), key=len):
            vote = 1 / (2 + len(entries))
            if len(entries) > budget:
                start = max(0, bisect_left(entries, opposite) - budget // 2)
                entries = entries[start : start + budget]
            for right in entries:
                votes[right] = votes.get(right, -_TIE_BREAK * abs(right - opposite)) + vote
            if not (budget := budget - len(entries)):
                break
        row = [
            (_overlap(drafts, left, right) - _TIE_BREAK * abs(right - opposite), right)
            for right in sorted(votes, key=votes.__getitem__)[-3 * _PARTNERS :]
        ]
        found |= {one_to_one(left, right): overlap for overlap, right in sorted(row)[-_PARTNERS:]}
        for overlap, right in row:
            columns[right].append((overlap, left))
    for right, column in columns.items():
        found |= {one_to_one(left, right): overlap for overlap, left in sorted(column)[-_PARTNERS:]}
    return {link: overlap for link, overlap in found.items() if overlap >= _LEAST_OVERLAP}


def _terms(stems: list[str], long: bool) -> dict[Hashable, None]:
    """In a long document few single words are rare enough to find a sentence by, so phrases help."""
    words = [stem for stem in stems if stem not in FUNCTION_STEMS] or stems
    return dict.fromkeys([*words, *zip(stems, stems[1:], stems[2:], strict=False)] if long else words)


def _overlap(drafts: Drafts, left: int, right: int) -> float:
    old, new = drafts.old.passage(left, left + 1), drafts.new.passage(right, right + 1)
    shared = sum(map(drafts.weights.__getitem__, old.vocabulary & new.vocabulary))
    return float(shared / (old.weight * new.weight) ** 0.5)


def _in_the_same_place(drafts: Drafts, overlaps: dict[Link, float]) -> Iterator[Link]:
    """Pairs that their place suggests: those in line with either end of a gap in a rough alignment."""
    links = [*drafts.identical, *overlaps]
    weights = [1.0] * len(drafts.identical) + [overlap - _ROUGH_MATCH for overlap in overlaps.values()]
    rough = [links[number] for number in heaviest_chain(links, weights)]
    for before, after in pairwise([one_to_one(-1, -1), *rough, one_to_one(len(drafts.old), len(drafts.new))]):
        lefts = [index for index in range(before.old_end, after.old) if index in drafts.old.unmatched]
        rights = [index for index in range(before.new_end, after.new) if index in drafts.new.unmatched]
        yield from map(one_to_one, lefts, rights)
        yield from map(one_to_one, reversed(lefts), reversed(rights))


def _splits_and_merges(drafts: Drafts, pair: Link, overlap: float) -> Iterator[Link]:
    if overlap < _LEAST_PART_OVERLAP:
        return
    for start, end in _runs(drafts.new, pair.new, drafts.old, pair.old):
        yield Link(pair.old, pair.old_end, start, end)
    for start, end in _runs(drafts.old, pair.old, drafts.new, pair.new):
        yield Link(start, end, pair.new, pair.new_end)


def _runs(parts: IndexedDraft, seed: int, other: IndexedDraft, index: int) -> Iterator[tuple[int, int]]:
    """Runs around the seed that grow more like the other draft's sentence with each part."""
    whole = other.passage(index, index + 1)
    start, end = seed, seed + 1
    while end - start < _MOST_PARTS:
        run = parts.passage(start, end)
        missing = whole.vocabulary - run.vocabulary
        if sum(map(parts.weights.__getitem__, missing)) < FULL_WEIGHT // 5:
            return
        wider = []
        for part, span in ((start - 1, (start - 1, end)), (end, (start, end + 1))):
            if part in parts.unmatched and not missing.isdisjoint(parts.stems[part]):
                likeness = Indel.normalized_similarity(" ".join(parts.lowered[slice(*span)]), whole.text)
                if likeness > max(0.5, Indel.normalized_similarity(run.text, whole.text) + _LEAST_GAIN):
                    wider.append((likeness, span))
        if not wider:
            return
        yield from (span for _, span in wider)
        start, end = max(wider)[1]
