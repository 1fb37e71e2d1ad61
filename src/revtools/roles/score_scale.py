"""Essay scores on a common scale of 0 to 100, so that corpora with different rubrics can be pooled."""

import math
import re
from collections.abc import Sequence

import numpy as np

from revtools.errors import RecordError, UsageError, log
from revtools.models.heads import Array
from revtools.records import Record
from revtools.schema import SIDES

Range = tuple[float, float]

_NUMBER = r"\s*(-?\d+(?:\.\d+)?)\s*"
_LARGEST = 1e12


def as_range(ends: object) -> Range | None:
    if not isinstance(ends, list | tuple) or len(ends) != 2 or any(type(end) not in (int, float) for end in ends):
        return None
    return (float(ends[0]), float(ends[1])) if -_LARGEST <= ends[0] < ends[1] <= _LARGEST else None


class ScoreBook:
    """Collects the two scores of each pair. `score_range`, such as (1, 6) or "1-6", serves pairs that give none."""

    def __init__(self, score_range: Sequence[float] | str | None = None) -> None:
        written = re.fullmatch(f"{_NUMBER}[-–,:]{_NUMBER}", score_range) if isinstance(score_range, str) else None
        self._default = as_range([float(end) for end in written.groups()] if written else score_range)
        if score_range is not None and self._default is None:
            raise UsageError(f"--score-range takes the lowest and highest score, such as 1-6, not {score_range!r}.")
        self._scores: list[float] = []
        self._unranged: dict[str, list[int]] = {}

    def check(self, record: Record) -> None:
        for side in SIDES:
            self._range(record, side)

    def _range(self, record: Record, side: str) -> Range | None:
        if (score := record.get(f"{side}_score")) is None:
            return None
        field = next((name for name in (f"{side}_score_range", "score_range") if record.get(name) is not None), None)
        ends = as_range(record[field]) if field else self._default
        if field and not ends:
            raise RecordError(f"`{field}` is wrong. Give the lowest and highest score, such as [1, 6].")
        # Extra credit passes the top of a rubric, but a score this far out belongs to another one.
        low, high = ends or (0, _LARGEST)
        if not low - (high - low) / 2 <= score <= high + (high - low) / 2:
            raise RecordError(f"`{side}_score` is far outside {low:g} to {high:g}. Correct the score or its range.")
        return ends

    def add(self, record: Record) -> None:
        """A pair that lacks either score counts as having none."""
        scored = all(record.get(f"{side}_score") is not None for side in SIDES)
        for side in SIDES:
            score = float(record[f"{side}_score"]) if scored else math.nan
            if ends := self._range(record, side):
                score = percent_of(score, *ends)
            elif scored:
                self._unranged.setdefault(str(record.get("rubric", "")), []).append(len(self._scores))
            self._scores.append(score)

    def scaled(self) -> tuple[Array, str]:
        """A row of old and new score for each pair, NaN where it has none, and the name of their scale."""
        scores = np.array(self._scores, np.float64)
        # With nothing to pool, stretching would only turn one pair's 62 and 71 into 0 and 100.
        if [len(places) for places in self._unranged.values()] == [np.count_nonzero(~np.isnan(scores))]:
            return scores.reshape(-1, 2), "as given"
        for places in self._unranged.values():
            low, high = scores[places].min(), scores[places].max()
            scores[places] = [percent_of(score, low, high) if low < high else math.nan for score in scores[places]]
        if self._unranged:
            log.warning(
                "scores with no `score_range` were scaled from the lowest to the highest seen for their `rubric`, "
                "or left out where all were equal. To use the rubric's own ends, add that field or pass --score-range."
            )
        pairs = scores.reshape(-1, 2)
        pairs[np.isnan(pairs).any(axis=1)] = math.nan
        return pairs, "0-100"


def percent_of(score: float, low: float, high: float) -> float:
    return 100 * (score - low) / (high - low)
