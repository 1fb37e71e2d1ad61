"""Where a deleted sentence belongs in the new draft: for the order of revisions, their positions and the reports."""

from itertools import pairwise
from typing import NamedTuple

from revtools.records import Record, paragraph_numbers
from revtools.schema import SIDES


class Gap(NamedTuple):
    """Where in the new draft an old sentence would have stood."""

    after: int
    """The new sentence that the last link before it leads to, or -1."""
    before: int
    """The one that the next link leads to, or the draft's length."""
    mate: int | None
    """The nearer of those two that came from its own paragraph."""
    place: int
    """The new sentence that it is read just before."""


def partners_of(record: Record) -> dict[int, list[int]]:
    """The new sentences that each old one became, for those that stayed in their place."""
    partners = {old: [new] for old, new in record["unchanged"]}
    for revision in record["revisions"]:
        if revision["op"] == "modify" and not revision.get("moved"):
            partners |= dict.fromkeys(revision["old_index"], sorted(revision["new_index"]))
    return partners


def gaps_of(record: Record) -> dict[int, Gap]:
    """For each old sentence of an aligned record that was deleted or moved."""
    old, new = (paragraph_numbers(record, side) for side in SIDES)
    opening = {paragraph: index for index, paragraph in reversed(list(enumerate(new)))}
    links = sorted((index, partners[0], partners[-1]) for index, partners in partners_of(record).items())
    gaps = {}
    for (above, _, after), (below, before, _) in pairwise([(-1, -1, -1), *links, (len(old), len(new), len(new))]):
        for index in range(above + 1, below):
            joins_above = above >= 0 and old[above] == old[index]
            joins_below = below < len(old) and old[below] == old[index]
            upward = joins_above and not (joins_below and below - index < index - above)
            place = max(after + 1, opening[new[before]]) if joins_below and not joins_above else after + 1
            gaps[index] = Gap(after, before, after if upward else before if joins_below else None, place)
    return gaps
