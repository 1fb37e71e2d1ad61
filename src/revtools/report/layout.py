"""Two drafts as rows that can be read across: a paragraph of the new draft, and the old sentences behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from revtools.report.marks import Run, mark
from revtools.report.reading import Change, Reading
from revtools.schema import SIDES


@dataclass(frozen=True)
class Sentence:
    runs: Sequence[Run]
    change: Change | None
    first: bool
    """It is the first sentence of its change on this side."""
    paragraph: int
    order: float


@dataclass
class Row:
    old: list[Sentence] = field(default_factory=list)
    new: list[Sentence] = field(default_factory=list)

    @property
    def merged(self) -> list[Sentence]:
        """The new sentences, with the deleted ones where they stood."""
        deleted = [each for each in self.old if each.change and each.change.op == "delete"]
        return sorted(self.new + deleted, key=lambda sentence: sentence.order)

    @property
    def changes(self) -> list[Change]:
        return [each.change for each in self.merged if each.change and each.first]


def rows(reading: Reading) -> list[Row]:
    record = reading.record
    marked: dict[tuple[str, int], tuple[list[Run], Change, bool]] = {}
    for change in reading.changes:
        indices = [sorted(change.revision[f"{side}_index"]) for side in SIDES]
        texts = [[reading.sentences[side][index] for index in own] for side, own in zip(SIDES, indices, strict=True)]
        for side, own, runs in zip(SIDES, indices, mark(*texts), strict=True):
            marked |= {(side, index): (each, change, index == own[0]) for index, each in zip(own, runs, strict=True)}

    found: dict[float, Row] = {}
    for side in SIDES:
        for index, (text, place) in enumerate(zip(reading.sentences[side], reading.places[side], strict=True)):
            own_runs, own_change, first = marked.get((side, index)) or ([Run("kept", " ", text)], None, False)
            paragraph = record[f"{side}_sentences"][index]["paragraph"]
            row = found.setdefault(place.row, Row())
            (row.old if side == "old" else row.new).append(
                Sentence(own_runs, own_change, first, paragraph, place.order)
            )
    return [found[number] for number in sorted(found)]
