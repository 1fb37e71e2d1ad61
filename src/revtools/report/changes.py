"""One revision as a report tells it, and counts over many."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from revtools.labels import DEFAULT_SCHEME, PURPOSES, TYPES, Scheme
from revtools.records import Revision, side_of
from revtools.report import phrases
from revtools.report.display import one_line, several_lines, shortened
from revtools.reviews import verdict_in
from revtools.schema import SIDES
from revtools.text.quotations import Trace

_ACTIONS = {"add": "added", "delete": "deleted", "modify": "edited"}


class Remark(NamedTuple):
    """A line of a note."""

    kind: str
    """A verdict, `stand`, `source`, `teacher` or `detail`."""
    lead: str
    text: str = ""
    quote: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.lead, self.text, self.quote and f'"{self.quote}"']))


class Change:
    def __init__(
        self, index: int, revision: Revision, sentences: dict[str, list[str]], source: Trace | None, scheme: Scheme
    ) -> None:
        """`index` is among the record's revisions, `revision` has the labels in force, and `sentences` both drafts."""
        self.index, self.revision, self.sentences, self.source, self.scheme = index, revision, sentences, source, scheme
        self.op: str = revision["op"]
        self.side = side_of(revision)
        self.first = self.indices(self.side)[0]
        self.review: dict[str, Any] = revision.get("review", {})
        self.is_moved = bool(revision.get("moved"))
        self.is_aside = not (revision.get("body", True) or "purpose" in self.review or verdict_in(self.review))
        """Whether it lies outside the body, and the teacher has not labelled it even so."""
        labels = {} if self.is_aside else revision
        self.purpose: str | None = labels.get("purpose")
        self.reverses = bool(labels.get("reverses"))
        self.verdict: str | None = labels["verdict"] if labels.get("verdict") in phrases.VERDICT_WORDS else None
        """None when unsure, which takes no room in a report."""
        self.reason: str | None = self.verdict and labels.get("reason", labels.get("rer"))
        self.twin: Change | None = None
        """The deletion that this addition stands in for, or the other way round."""
        self.tag = ""
        """The number of its note, with a letter if that note covers other changes and has a line on this one."""

    def indices(self, side: str) -> list[int]:
        return sorted(self.revision[f"{side}_index"])

    def text(self, side: str) -> str:
        indices = self.indices(side) or (self.twin.indices(side) if self.twin else ())
        return shortened(" ".join(self.sentences[side][index] for index in indices))

    @property
    def is_half(self) -> bool:
        """Whether it is half of one act: a sentence taken out, and another put in for it."""
        return self.op != "modify" and bool(self.twin or self.purpose == "word-usage")

    @property
    def is_counted(self) -> bool:
        """Twins are one change, for which the addition speaks."""
        return not (self.op == "delete" and self.twin and not self.remarks)

    @property
    def action(self) -> str:
        sizes = [len(self.indices(side)) for side in SIDES]
        if self.is_moved:
            return "moved"
        if all(sizes) and sizes[0] != sizes[1]:
            return "split" if sizes[0] < sizes[1] else "joined"
        if self.is_half:
            return "reworded" if self.revision.get("type") == "surface" else "replaced"
        return _ACTIONS[self.op]

    @cached_property
    def remarks(self) -> list[Remark]:
        remarks = [Remark("stand", "A change of stand.", phrases.STAND)] if self.reverses else []
        if self.verdict:
            remarks += self._verdict_remarks(self.verdict)
        if self.scheme != DEFAULT_SCHEME and "quality" in self.revision and self.verdict:
            remarks.append(Remark("detail", "", f"Under the {self.scheme} scheme it is {self.revision['quality']}."))
        if self.source:
            remarks.append(Remark("source", *phrases.SOURCE_USE[self.source.status]))
        if self.source and self.source.sentence:
            caption = "The source:" if self.source.status in ("quoted", "copied") else "Closest in the source:"
            remarks.append(Remark("detail", "", caption, shortened(one_line(self.source.sentence))))
        if note := several_lines(self.review.get("note", "")):
            remarks.append(Remark("teacher", "Your teacher:", note))
        return remarks

    def _verdict_remarks(self, verdict: str) -> list[Remark]:
        revision, draft = self.revision, self.sentences[self.side]
        whose = ", says your teacher" if verdict_in(self.review) else ""
        lead = f"{phrases.VERDICT_WORDS[verdict].capitalize()}{whose}."
        said = [phrases.reason(self.reason or "", self.op), shortened(one_line(revision.get("explanation", "")))]
        remarks = [Remark(verdict, lead, " ".join(filter(None, said)))]
        if self.reason == "repetitive" and "repeats" in revision:
            remarks.append(Remark("detail", "", "Already said:", shortened(draft[revision["repeats"]])))
        elif "serves" in revision and self.reason not in ("repetitive", "corrects", "errors"):
            remarks.append(Remark("detail", "", "The point:", shortened(draft[revision["serves"]])))
        return remarks


class ChangeCounts:
    def __init__(self, changes: Iterable[Change]) -> None:
        changes = [change for change in changes if change.is_counted]
        self.total = len(changes)
        self.aside = sum(change.is_aside for change in changes)
        self.actions = Counter(change.action for change in changes)
        purposes = Counter(change.purpose for change in changes)
        self.purposes = {purpose: purposes[purpose] for purpose in PURPOSES if purposes[purpose]}
        types = Counter("surface" if change.is_aside else change.revision.get("type") for change in changes)
        self.types = {name: types[name] for name in TYPES}
        self.verdicts = Counter(change.verdict for change in changes if change.verdict)
        self.added = Counter(change.purpose for change in changes if change.action == "added")
        self.deleted = Counter(change.purpose for change in changes if change.action == "deleted")
        self.failed_additions = sum(change.op == "add" and change.verdict == "did-not-help" for change in changes)
        self.reversals = sum(change.reverses for change in changes)
        self.copied = sum(bool(change.source and change.source.status == "copied") for change in changes)

    @property
    def only_surface(self) -> bool:
        return self.aside < self.total == self.types["surface"]
