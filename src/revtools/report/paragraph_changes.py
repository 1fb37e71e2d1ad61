"""What happened to whole paragraphs, and to the breaks between them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from revtools.alignment.gaps import partners_of
from revtools.records import Record, grouped, paragraph_numbers
from revtools.report.changes import Change
from revtools.report.marks import MarkedRun, MarkKind, share_changed
from revtools.report.places import Place
from revtools.schema import SIDES

_FEWEST_CHANGES = 3
_REWRITTEN = 0.55
"""The share of a paragraph's words that must be gone, and the share that must be new."""
_SAME_SUBJECT = 0.15
"""The share of its longer words that a paragraph must have from the one whose place it took, to be a rewriting."""


class ParagraphChange(NamedTuple):
    kind: Literal["added", "cut", "moved", "rewritten"]
    changes: list[Change]


def paragraph_breaks(record: Record) -> dict[int, MarkKind]:
    """The new sentences before which a paragraph break was `added` or `removed`."""
    old, new = (paragraph_numbers(record, side) for side in SIDES)
    breaks: dict[int, MarkKind] = {}
    for (above, own), (below, following) in pairwise(sorted(partners_of(record).items())):
        last, first = own[-1], following[0]
        if last < first and old[above] == old[below] and new[last] != new[first]:
            breaks[next(index for index in range(first, last, -1) if new[index] != new[index - 1])] = "added"
        elif last < first and old[above] != old[below] and new[last] == new[first]:
            breaks[first] = "removed"
    return breaks


def paragraph_changes(
    body: Mapping[str, list[list[int]]],
    owners: Mapping[str, Mapping[int, Change]],
    places: Mapping[str, Sequence[Place]],
    marks: Mapping[str, Sequence[list[MarkedRun]]],
) -> list[ParagraphChange]:
    """No change is in two of them."""

    def changes_in(side: str, indices: Iterable[int]) -> list[Change]:
        return list(dict.fromkeys(owners[side][index] for index in indices if index in owners[side]))

    def wholly(side: str, indices: list[int], op: str) -> bool:
        return all((each := owners[side].get(index)) and each.op == op and not each.is_aside for index in indices)

    stayed = (i for i in range(len(places["old"])) if not (i in owners["old"] and owners["old"][i].is_moved))
    beside = grouped(stayed, lambda index: places["old"][index].row)

    def found() -> Iterator[ParagraphChange]:
        homes = {index: own for own in body["old"] for index in own}
        for new in body["new"]:
            old, own = beside.get(places["new"][new[0]].row, []), changes_in("new", new)
            moved = [change for change in own if change.is_moved]
            both = list(dict.fromkeys(own + changes_in("old", old)))
            gone, fresh = share_changed(marks, "old", old), share_changed(marks, "new", new)
            if _is_whole_move(moved, len(new), homes):
                yield ParagraphChange("moved", moved)
            elif len(both) >= _FEWEST_CHANGES and min(gone, fresh) >= _REWRITTEN and _is_one_subject(both):
                yield ParagraphChange("rewritten", both)
            elif wholly("new", new, "add"):
                yield ParagraphChange("added", own)
        for old in body["old"]:
            if wholly("old", old, "delete"):
                yield ParagraphChange("cut", changes_in("old", old))

    taken: set[Change] = set()
    kept = []
    for kind, changes in found():
        free = [each for each in changes if each not in taken and not each.is_aside]
        # A paragraph of one reworded sentence was neither added nor cut.
        if free and (kind in ("moved", "rewritten") or not all(each.is_half for each in free)):
            taken.update(free)
            kept.append(ParagraphChange(kind, free))
    return kept


def _is_whole_move(moved: list[Change], size: int, homes: Mapping[int, list[int]]) -> bool:
    """Whether most of a new paragraph came from elsewhere, and was most of one paragraph there."""
    origins = Counter(homes[index][0] for change in moved for index in change.indices("old") if index in homes)
    return any(2 * count > max(size, len(homes[first])) for first, count in origins.items())


def _is_one_subject(changes: list[Change]) -> bool:
    if any(change.op == "modify" or change.is_half for change in changes):
        return True
    old, new = ({*re.findall(r"\w{5,}", " ".join(each.text(side) for each in changes).lower())} for side in SIDES)
    return len(old & new) > _SAME_SUBJECT * min(len(old), len(new))
