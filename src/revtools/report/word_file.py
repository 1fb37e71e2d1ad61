"""An essay as a Word file: tracked changes from the old draft to the new, and the report's notes in the margin."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from revtools.labels import SURFACE
from revtools.readers.word import OUR_AUTHOR
from revtools.records import grouped
from revtools.report import facts, phrases
from revtools.report.changes import Change, Remark
from revtools.report.comments import comments
from revtools.report.display import several_lines
from revtools.report.notes import PARAGRAPH_TITLES
from revtools.report.pages import environment
from revtools.report.roster import Round
from revtools.report.saving import SEAL
from revtools.report.tracked_changes import BREAK, Piece, tracked
from revtools.schema import SIDES

_PARTS = {
    "[Content_Types].xml": "content-types.xml",
    "_rels/.rels": "package-relationships.xml",
    "word/_rels/document.xml.rels": "document-relationships.xml",
    "word/document.xml": "document.xml",
    "word/comments.xml": "comments.xml",
    "word/styles.xml": "styles.xml",
    "word/settings.xml": "settings.xml",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MODEL, _TEACHER, _EARLIER = OUR_AUTHOR, "Teacher", f"{OUR_AUTHOR}: an earlier comment"


class _Comment(NamedTuple):
    author: str
    lines: list[str]
    sentences: list[tuple[str, int]]
    """By draft and index. A comment on the whole essay has none."""


class _Run(NamedTuple):
    kind: str
    words: list[str]
    opens: list[int]
    closes: list[int]
    """The comments whose passage starts or ends with it."""


def word_file(round: Round) -> bytes:
    pieces = tracked(round.comparison.record) or [Piece("kept", "", None, None)]
    notes = list(_comments(round))
    values = {"paragraphs": list(_paragraphs(pieces, notes)), "comments": notes, "next_id": count(len(notes)).__next__}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, template in _PARTS.items():
            xml = _NOT_IN_XML.sub("", environment().get_template(f"word/{template}").render(values))
            archive.writestr(zipfile.ZipInfo(name), xml, zipfile.ZIP_DEFLATED)
        archive.comment = SEAL.encode()
    return data.getvalue()


def _comments(round: Round) -> Iterator[_Comment]:
    comparison = round.comparison
    if note := several_lines(comparison.review.get("note", "")):
        yield _Comment(_TEACHER, note.splitlines(), [])
    stand = [f"A change of stand. {phrases.STAND}"] * bool(comparison.counts.reversals)
    opening = [*stand, *comparison.warnings, *map(str, facts.facts(comparison)), " ".join(facts.summary(comparison))]
    if comparison.view.verdicts or comparison.warnings:
        yield _Comment(_MODEL, [*opening, *filter(None, [comparison.notice])], [])
    for number, step in enumerate(round.steps, 1):
        place = [] if step.sentence is None else [(step.side, step.sentence)]
        author = _TEACHER if step.is_teachers else _MODEL
        yield _Comment(author, f"Next step {number}: {step.words}".splitlines(), place)
    for comment in comments(comparison):
        if comment.text:
            lines = [*f"On the old draft: {comment.text}".splitlines(), f"({comment.outcome}.)"]
            yield _Comment(_EARLIER, lines, [("old", index) for index in comment.old_indices])
    for each in comparison.notes:
        whole = [remark for part in each.parts if not part.tag for remark in part.remarks]
        # A bare label on a small edit or on background says little, and a full margin hides the other notes.
        small = all(one.purpose in (None, "general", *SURFACE) for one in each.changes)
        notable = any(one.is_moved or "purpose" in one.review for one in each.changes)
        notable |= each.title in PARAGRAPH_TITLES.values()
        told = comparison.view.verdicts and (notable or not small or any(r.kind != "teacher" for r in whole))
        yield from _on(each.changes, [each.heading] if told else [], whole)
        for part in each.parts:
            yield from _on(part.changes, [], part.remarks) if part.tag else ()


def _on(changes: list[Change], heading: list[str], remarks: list[Remark]) -> Iterator[_Comment]:
    shown = [each for each in changes if each.side == "new"] or changes
    sentences = [(each.side, index) for each in shown for index in each.indices(each.side)]
    lines: dict[str, list[str]] = {_MODEL: [], _TEACHER: []}
    for remark in remarks:
        lines[_TEACHER if remark.kind == "teacher" else _MODEL] += str(remark).splitlines()
    lines[_MODEL] += heading  # Last, since a crowded margin shows only a comment's first lines.
    return (_Comment(author, own, sentences) for author, own in lines.items() if own)


def _paragraphs(pieces: list[Piece], notes: Iterable[_Comment]) -> Iterator[tuple[list[_Run], str]]:
    """Each paragraph's runs, and what became of the break at its end."""
    extents: dict[tuple[str, int | None], list[int]] = {}
    for number, piece in enumerate(pieces):
        for key in zip(SIDES, (piece.old, piece.new), strict=True):
            extents.setdefault(key, [number, number])[1] = number
    # A comment goes with its words, and one on the whole essay must outlast accepting the changes.
    opening = next((number for number, piece in enumerate(pieces) if piece.new is not None), 0)
    edges = [[edge for each in note.sentences for edge in extents.get(each, ())] or [opening] for note in notes]
    opens = grouped(range(len(edges)), lambda note: min(edges[note]))
    closes = grouped(range(len(edges)), lambda note: max(edges[note]))
    runs: list[_Run] = []
    for number, piece in enumerate(pieces):
        # One tracked change for a stretch of words, so that one click accepts it.
        if not runs or number in opens or runs[-1].closes or piece.kind != runs[-1].kind:
            runs.append(_Run(piece.kind, [], opens.get(number, []), []))
        runs[-1].closes.extend(closes.get(number, ()))
        if piece.text == BREAK:
            yield runs, piece.kind
            runs = []
        elif piece.text:
            runs[-1].words.append(piece.text)
    yield runs, "kept"
