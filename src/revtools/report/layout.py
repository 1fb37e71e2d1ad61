"""Two drafts as rows that can be read across: a paragraph of the new draft, and the old sentences behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from revtools.report.changes import Change
from revtools.report.comparison import Comparison
from revtools.report.marks import MarkedRun, MarkKind
from revtools.report.notes import Note
from revtools.schema import SIDES


class MarkedSentence(NamedTuple):
    side: str
    number: int
    runs: Sequence[MarkedRun]
    change: Change | None
    tag: str
    """The tag of its change, where that is to be shown."""
    paragraph: int
    paragraph_break: MarkKind | None
    """What happened to a break before it, if one came or went."""
    order: float


@dataclass
class ParagraphRow:
    old: list[MarkedSentence] = field(default_factory=list)
    new: list[MarkedSentence] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def merged(self) -> list[MarkedSentence]:
        """The new sentences, with the deleted ones where they stood."""
        deleted = [each for each in self.old if each.change and each.change.op == "delete"]
        return sorted(self.new + deleted, key=lambda sentence: sentence.order)

    @property
    def changes(self) -> list[Change]:
        return list(dict.fromkeys(each.change for each in self.old + self.new if each.change))


def rows(comparison: Comparison) -> list[ParagraphRow]:
    found: dict[float, ParagraphRow] = {}
    for side in SIDES:
        spans, owners = comparison.record[f"{side}_sentences"], comparison.owners[side]
        shown: set[str] = set()
        last = ""
        for index, place in enumerate(comparison.places[side]):
            change = owners.get(index)
            own = change.tag if change else ""
            # A paragraph's number stands once. A letter, or half of a rewording, may come back after other sentences.
            again = bool(change and own != last and (change.is_half or not own.isdigit()))
            tag = own if own not in shown or again else ""
            shown |= {own, own.rstrip("abcdefghijklmnopqrstuvwxyz")}
            last = own
            broken = comparison.breaks.get(index) if side == "new" else None
            runs = comparison.marks[side][index]
            sentence = MarkedSentence(side, index, runs, change, tag, spans[index]["paragraph"], broken, place.order)
            getattr(found.setdefault(place.row, ParagraphRow()), side).append(sentence)
    for note in comparison.notes:
        change = note.changes[0]
        found[comparison.places[change.side][change.first].row].notes.append(note)
    return [found[number] for number in sorted(found)]
