"""One pair of drafts as a report tells it. All text in a comparison is safe for a terminal."""

from pathlib import PurePath
from typing import Any, NamedTuple

from revtools import records
from revtools.alignment.positions import body_of
from revtools.export.source_use import source_use
from revtools.labels import DEFAULT_SCHEME, Labels, Scheme
from revtools.records import Record
from revtools.report import phrases
from revtools.report.changes import Change, ChangeCounts
from revtools.report.display import one_line, without_paths
from revtools.report.marks import MarkedRun, mark
from revtools.report.notes import numbered_notes
from revtools.report.paragraph_changes import paragraph_breaks, paragraph_changes
from revtools.report.places import places
from revtools.reviews import reviewed, unlabelled
from revtools.schema import SIDES


class View(NamedTuple):
    """What the reader asked for."""

    labels: Labels | None = None
    scheme: Scheme | None = None
    verdicts: bool = True
    edit: bool = False


class Comparison:
    def __init__(self, record: Record, view: View) -> None:
        """The record must be valid and aligned."""
        self.record, self.view = record, view
        self.sentences = {side: list(map(one_line, records.sentences(record, side))) for side in SIDES}
        self.places = places(record)
        self.scheme = records.scheme_of(record, view.scheme)
        self.review: dict[str, Any] = record.get("review", {}) if view.labels != "gold" else {}
        self.files = [file for side in SIDES if isinstance(file := record.get(f"{side}_file"), str)]
        self.is_excerpt = bool(record.get("excerpt"))
        blank = [side for side in SIDES if not self.sentences[side]]
        self.empty_side = blank[0] if len(blank) == 1 and not self.is_excerpt else None
        self.changes = [] if self.empty_side else self._changes()
        self.counts = ChangeCounts(self.changes)
        self.owners = {side: {index: each for each in self.changes for index in each.indices(side)} for side in SIDES}
        self.marks = self._marks()
        self.breaks = {} if self.is_excerpt else paragraph_breaks(record)
        self.is_unchanged = not (self.changes or self.breaks or self.empty_side)
        self.body = {side: [] if self.is_excerpt else body_of(record, side).paragraphs for side in SIDES}
        self.paragraphs = paragraph_changes(self.body, self.owners, self.places, self.marks)
        self.notes = numbered_notes(self.changes, self.paragraphs, self.places, singly=view.edit)
        self.sources = {
            "purposes": records.label_source(record, "label", view.labels) if self.counts.purposes else None,
            "verdicts": records.label_source(record, "predict", view.labels) if self.counts.verdicts else None,
        }

    def _changes(self) -> list[Change]:
        """In the order in which the report shows them."""
        revisions = reviewed(self.record, self.view.labels, self.view.scheme)
        if self.view.verdicts:
            sources = source_use(self.record, revisions)
        else:
            revisions, sources = list(map(unlabelled, revisions)), [None] * len(revisions)
        changes = [
            Change(index, revision, self.sentences, source, self.scheme)
            for index, (revision, source) in enumerate(zip(revisions, sources, strict=True))
        ]
        twins = {change.index: change.revision.get("twin") for change in changes}
        for change in changes:
            if isinstance(twin := twins[change.index], int) and twins.get(twin) == change.index:
                change.twin = changes[twin]
        return sorted(changes, key=lambda each: (self.places[each.side][each.first], each.first))

    def _marks(self) -> dict[str, list[list[MarkedRun]]]:
        marks = {side: [[MarkedRun("kept", " ", text)] for text in self.sentences[side]] for side in SIDES}
        for change in self.changes:
            texts = [[self.sentences[side][index] for index in change.indices(side)] for side in SIDES]
            for side, runs in zip(SIDES, mark(*texts), strict=True):
                for index, own in zip(change.indices(side), runs, strict=True):
                    marks[side][index] = own
        return marks

    def shows(self, part: str) -> bool:
        """Whether a model's view of the whole essay, its `thesis` or its `roles`, is wanted."""
        hidden = part in self.review.get("hidden", ()) and not self.view.edit
        return self.view.verdicts and not self.empty_side and not hidden

    @property
    def notice(self) -> str:
        said = [phrases.sources_notice(self.sources)]
        labelled = records.label_source(self.record, "label", self.view.labels) or self.sources["verdicts"]
        if self.changes and self.view.verdicts and not (labelled or records.declined(self.record, "label")):
            said.append("These changes have no labels. `rev check` adds each one's purpose and verdict.")
        if self.scheme != DEFAULT_SCHEME and self.sources["verdicts"]:
            said.append(f"A verdict's note also gives its quality under the {self.scheme} scheme.")
        return " ".join(said).strip()

    @property
    def origin(self) -> str:
        """What was compared, so that a reader can tell that these are the right drafts."""
        names = dict.fromkeys(one_line(PurePath(file).name) for file in self.files if not file.startswith("/dev/"))
        return f"From {' and '.join(names)}." if names else ""

    @property
    def warnings(self) -> list[str]:
        if self.empty_side:
            return [f"The {self.empty_side} draft is empty, so there is nothing to compare. Check that file."]
        notes = (note for note in self.record.get("provenance", {}).values() if isinstance(note, dict))
        lists = (warnings for note in notes if isinstance(warnings := note.get("warnings"), list))
        said = (without_paths(str(warning), self.files) for warnings in lists for warning in warnings)
        return list(dict.fromkeys(warning[:1].upper() + warning[1:] for warning in said))
