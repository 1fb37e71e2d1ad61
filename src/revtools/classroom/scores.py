"""A score as a cell gives it, and as a record holds it."""

import re
from typing import Any, NamedTuple

from revtools.readers.tables import is_blank, number_in
from revtools.schema import SIDES

SCORE_WORDS = ("score", "grade", "points", "mark", "total")
_UNMARKED = re.compile(r"ex|excused|exempt|missing|absent|incomplete|in progress|needs \w+|not (graded|submitted)")


class CellScore(NamedTuple):
    points: float | None
    out_of: float | None = None
    grade: str | None = None
    """A letter or a word, which no one scale turns into points."""


def score_in(cell: str, out_of: float | None = None) -> CellScore | None:
    """A cell such as `17`, `17,5`, `17/20`, `85%` or `B+`; None for work that has no score."""
    if is_blank(cell) or _UNMARKED.fullmatch(cell.casefold()):
        return None
    if cell[0].isalpha() or re.fullmatch(r"\d ?[-+a-cA-C]", cell):
        return CellScore(None, grade=cell)
    points, slash, most = cell.partition("/")
    number = number_in(points.strip())
    if slash or cell.endswith("%"):
        out_of = number_in(most.strip()) if slash else 100
    return None if number is None else CellScore(number, out_of)


def score_fields(old: CellScore | None, new: CellScore | None) -> dict[str, Any]:
    given = {side: score for side, score in zip(SIDES, (old, new), strict=True) if score}
    scores = {side: score for side, score in given.items() if not score.grade}
    fields: dict[str, Any] = {f"{side}_score": score.points for side, score in scores.items()}
    fields |= {f"{side}_grade": score.grade for side, score in given.items() if score.grade}
    ranges = {side: [0, score.out_of] for side, score in scores.items() if score.out_of}
    if ranges and len({score.out_of for score in scores.values()}) == 1:
        return fields | {"score_range": ranges.popitem()[1]}
    return fields | {f"{side}_score_range": bounds for side, bounds in ranges.items()}
