"""Two drafts' scores, each against its own range."""

from typing import NamedTuple

from revtools.records import Record
from revtools.report.display import one_line, shortened
from revtools.roles.score_scale import as_range, percent_of


class DraftScore(NamedTuple):
    value: float | None
    ends: tuple[float, float] | None
    grade: str

    @classmethod
    def of(cls, record: Record, side: str) -> "DraftScore":
        ends = as_range(record.get(f"{side}_score_range") or record.get("score_range"))
        return cls(record.get(f"{side}_score"), ends, shortened(one_line(record.get(f"{side}_grade") or ""), 20))

    @property
    def percent(self) -> float | None:
        return None if self.value is None or not self.ends else percent_of(self.value, *self.ends)

    def __str__(self) -> str:
        if self.value is None:
            return self.grade or "?"
        return f"{self.value:g}" + (f"/{self.ends[1]:g}" if self.ends else "")


class Scores(NamedTuple):
    old: DraftScore
    new: DraftScore

    @classmethod
    def between(cls, first: Record, last: Record) -> "Scores":
        return cls(DraftScore.of(first, "old"), DraftScore.of(last, "new"))

    @property
    def ranges(self) -> set[tuple[float, float] | None]:
        return {score.ends for score in self if score.value is not None}

    def figures(self, percent: bool) -> tuple[float | None, float | None]:
        """The new score, and the gain. Scores on different ranges can be compared only in percent."""
        old, new = (score.percent if percent else score.value for score in self)
        return new, None if old is None or new is None else new - old

    def __str__(self) -> str:
        return f"{self.old} to {self.new}" if any(str(score) != "?" for score in self) else ""
