"""What a writer was given: the question, sources and comments, from options, files and a record's own fields."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from revtools.errors import RecordError, UsageError, log
from revtools.readers import documents, files, jsonl, tables
from revtools.readers.students import ListedStudent, Students, names_student
from revtools.records import Record, cleared, draft_numbers, without
from revtools.text.overlap import are_copies

AnyPath = str | os.PathLike[str]
GivenComment = dict[str, Any]
Comments = AnyPath | Iterable[str | GivenComment]

_QUESTION = re.compile(r"(essay_|assignment_)?(question|prompt)(_text)?")
_SOURCE = re.compile(r"sources?(_?texts?)?(_?\d+)?")
_COMMENT = re.compile(
    r"((teachers?|teacher_s|instructor|peer|my|feedback|old|draft_?(\d+))_)?(comments?|feedback)((_on)?(_draft)?_?(\d+))?"
)
_QUOTE_COLUMNS = ("quote", "passage", "quoted_text", "highlighted_text", "anchor", "sentence")
_QUOTED = re.compile(r"[\"“](?P<quote>[^\"“”]+)[\"”]\s*(?::|->|[-–—→]+)\s*(?P<text>\S.*)", re.DOTALL)
_BULLET = re.compile(r"(?m)^[ \t]*([-*•]|\d{1,3}[.)])[ \t]+")
_WORDS_OF_A_TEXT = 4
"""With fewer, a cell under `prompt` or `source` is a label, such as "Prompt A"."""


def is_given_column(key: str) -> bool:
    return any(pattern.fullmatch(key) for pattern in (_QUESTION, _SOURCE, _COMMENT))


def given_in(fields: Mapping[str, Any], old: str, draft: int | None = None) -> Record:
    """`given`, from the cells of a row or the fields of a record. In a row of many drafts, `old` is that `draft`."""
    given: dict[str, Any] = {}
    for key, value in fields.items():
        if not is_given_column(key):
            continue
        items = value if isinstance(value, list) else [value]
        texts = [each for each in items if isinstance(each, str) and not tables.is_blank(each.strip())]
        long = [text for text in texts if len(text.split(maxsplit=_WORDS_OF_A_TEXT)) >= _WORDS_OF_A_TEXT]
        if _QUESTION.fullmatch(key) and (found := long or [text for text in texts if text.endswith(("?", "？"))]):
            given = {"question": found[0], **given} if "question" not in key else given | {"question": found[0]}
        elif _SOURCE.fullmatch(key) and (found := texts if "text" in key else long):
            given["sources"] = [*given.get("sources", ()), *found]
        elif (named := _COMMENT.fullmatch(key)) and draft in (None, int(named[3] or named[8] or 1)):
            written = [comment for text in texts for comment in _comments_in(text)]
            written += [each for each in items if _is_comment(each, old)]
            if written:
                given["comments"] = [*given.get("comments", ()), *(_placed(each, old) for each in written)]
    return {"given": given} if given else {}


def _is_comment(value: Any, old: str) -> bool:
    """A field called `comments` may be the user's own, with another meaning."""
    if not (isinstance(value, dict) and isinstance(value.get("text"), str)):
        return False
    start, end = value.get("start", 0), value.get("end", len(old))
    return type(start) is type(end) is int and 0 <= start <= end <= len(old)


def _comments_in(text: str) -> list[GivenComment]:
    """One for each bullet, paragraph or line. One that opens with a quotation and a colon is on those words."""
    text = text.strip()
    if _BULLET.search(text):
        pieces = re.split(r"\n\s*\n", _BULLET.sub("\n\n", text))
    else:
        pieces = re.split(r"\n\s*\n|\n(?=\s*[\"“])" if re.search(r"\n\s*\n", text) else r"\n(?![ \t]*[a-z])", text)
    lines = filter(None, (" ".join(piece.split()) for piece in pieces))
    return [quoted.groupdict() if (quoted := _QUOTED.fullmatch(line)) else {"text": line} for line in lines]


def _placed(comment: GivenComment, old: str) -> GivenComment:
    """A comment with offsets in place of its `quote`. If the words cannot be found, it keeps them in its text."""
    if not isinstance(quote := comment.get("quote"), str):
        return comment
    if span := _span_of(quote, old, comment.get("start")):
        return without(comment, ["quote"]) | {"start": span[0], "end": span[1]}
    return without(comment, ["quote", "start", "end"]) | {"text": f"“{quote}”: {comment['text']}"}


def _span_of(quote: str, text: str, near: object) -> tuple[int, int] | None:
    """Retyped words differ in spacing, case and punctuation, and a long passage perhaps in a letter or two."""
    if not (words := re.findall(r"\w+", quote)):
        return None
    if " " in (quote := quote.strip()) and text.count(quote) == 1:  # The usual case, which needs no pattern.
        return text.index(quote), text.index(quote) + len(quote)
    # Compiling a pattern is slow, and a quotation that names no writer is tried on every essay.
    folded = text.casefold()
    may_match = all(word.casefold() in folded for word in words)
    for pattern in (re.escape(quote), r"\W+".join(words)) if may_match else ():
        if spans := [each.span() for each in re.finditer(rf"(?i)(?<![a-z]){pattern}(?![a-z])", text)]:
            if isinstance(near, int):
                return min(spans, key=lambda span: abs(span[0] - near))
            return spans[0] if len(spans) == 1 else None
    from rapidfuzz import fuzz

    close = fuzz.partial_ratio_alignment(quote, text, score_cutoff=90) if 25 <= len(quote) <= 2000 else None
    return (close.dest_start, close.dest_end) if close else None


@dataclass
class _Note:
    """A comment from `--comments`, and what says which essay it is on."""

    comment: GivenComment
    place: str
    draft: int | None = None
    used: bool = False


class Assignment:
    """Fills `given` in records. Its files are read at once."""

    def __init__(
        self, question: AnyPath | None, sources: AnyPath | Iterable[AnyPath], comments: Comments | None
    ) -> None:
        self._question = None if question is None else _text_of(question, "--question")
        sources = [sources] if isinstance(sources, str | os.PathLike) else sources
        self._sources = [_text_of(source, "--source") for source in sources]
        self._students = Students([])
        self._notes: dict[ListedStudent | None, list[_Note]] = {}
        self._marked_copy: str | None = None
        """The essay, if the comments stood in its margin."""
        if isinstance(comments, str | os.PathLike):
            self._read_comments(Path(comments))
        elif comments is not None:
            self._add_objects(comments, "comments")

    def filled(self, record: Record) -> Record:
        before = record.get("given", {})
        given = before if "revisions" in record else given_in(record, record["old"]).get("given", {}) | before
        given = given | ({"question": self._question} if self._question else {})
        for part, added in (("sources", self._sources), ("comments", list(self._comments_on(record)))):
            if added:
                given[part] = [*given.get(part, ()), *(each for each in added if each not in given.get(part, ()))]
        # Verdicts rest on what the writer was given.
        return record if given == before else cleared(record, "predict") | {"given": given}

    def checking_use(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records, and after the last a warning for each comment that none of them took."""
        yield from records
        for note in (note for notes in self._notes.values() for note in notes if not note.used):
            log.warning(
                f"{note.place}: the comment {note.comment['text'][:40]!r} is left out, since it fits no one essay. "
                "Check its writer, its draft and the words that it quotes."
            )

    def _comments_on(self, record: Record) -> Iterator[GivenComment]:
        if self._marked_copy is not None and not are_copies(self._marked_copy, record["old"]):
            return
        # Either every comment names its student, or none does.
        writers = self._students.writing(record) if self._students.columns else {None}
        known = self._students.columns or self._marked_copy is not None
        draft = (draft_numbers(record) or (1,))[0]
        for note in self._notes.get(next(iter(writers)), ()) if len(writers) == 1 else ():
            if self._marked_copy is None and draft != (note.draft or 1):
                continue
            comment = _placed(note.comment, record["old"])
            # Words that a comment quotes say whose it is, where no name or marked copy does.
            if known or "quote" not in note.comment or "start" in comment:
                note.used = True
                yield comment

    def _read_comments(self, path: Path) -> None:
        if not path.exists() or path.is_dir():
            raise UsageError(f"{path} is not a file. Check the path after --comments.")
        if path.suffix.lower() in tables.SUFFIXES:
            table = tables.read_table(path, lambda keys: bool(_comment_column(keys)), "a column `comment`")
            self._add_rows((table.place(row), row.cells) for row in table.sound_rows())
        elif jsonl.holds_records(path):
            self._add_objects(_json_objects(path), path)
        elif (document := documents.read_draft(files.file_at(path))).comments:
            self._marked_copy = document.text
            for comment in document.comments:
                quote = {"quote": document.text[comment["start"] : comment["end"]]} if "start" in comment else {}
                self._notes.setdefault(None, []).append(_Note(comment | quote, str(path)))
        else:
            self._notes[None] = [_Note(comment, str(path)) for comment in _comments_in(document.text)]
        if not any(self._notes.values()):
            log.warning(f"{path} holds no comments.")

    def _add_objects(self, objects: Iterable[Any], name: object) -> None:
        def cells(each: Any) -> dict[str, str]:
            fields = each if isinstance(each, dict) else {"text": each}
            return {tables.key_of(key): str(value) for key, value in fields.items() if value is not None}

        self._add_rows((f"{name}, comment {number}", cells(each)) for number, each in enumerate(objects, 1))

    def _add_rows(self, rows: Iterable[tuple[str, dict[str, str]]]) -> None:
        rows = list(rows)
        keys = list(dict.fromkeys(key for _, cells in rows for key in cells))
        # A comment's `author` is the teacher, and beside a name, its `id` is its own.
        who = [key for key in keys if names_student(key) and key not in ("author", "id")]
        self._students = Students(who or {"id"}.intersection(keys))
        for place, sparse in rows:
            cells = dict.fromkeys(keys, "") | sparse
            with files.naming(place):
                if not (column := _comment_column(list(sparse))):
                    raise RecordError("it has no `text`. Add one.")
                if tables.is_blank(cells[column]):
                    continue
                anchor: GivenComment = {edge: _whole(cells[edge]) for edge in ("start", "end") if cells.get(edge)}
                anchor |= {"quote": quote} if (quote := cells.get(tables.first_of(keys, _QUOTE_COLUMNS))) else {}
                draft = _draft_in(cells.get("draft") or cells.get("drafts") or "1")
            anchor = {name: value for name, value in anchor.items() if value is not None}
            # Where rows name students, one that names none reaches no one: it is hardly meant for the whole class.
            student = self._students.add(cells, once=True) if self._students.columns else None
            notes = self._notes.setdefault(student, [])
            comments = [{"text": cells[column], **anchor}] if anchor else _comments_in(cells[column])
            notes += [_Note(comment, place, draft) for comment in comments]


def _comment_column(keys: list[str]) -> str:
    return next(filter(_COMMENT.fullmatch, keys), "") or tables.first_of(keys, ("comment_text", "text", "note"))


def _draft_in(cell: str) -> int | None:
    """A comment on the pair "2-3" is on its earlier draft."""
    cell = re.sub(r"(?i)^draft ?", "", cell)
    return numbers[0] if (numbers := draft_numbers({"drafts": cell})) else _whole(cell)


def _whole(cell: str) -> int | None:
    number = tables.number_in(cell)
    if number is not None and (number < 0 or number % 1):
        raise RecordError(f"{cell!r} is not a whole number. Correct it.")
    return None if number is None else int(number)


def _json_objects(path: Path) -> Iterator[Any]:
    """From a list, from an object with the list `comments`, or from an object a line."""
    with files.naming(path):
        text = files.decode(files.read_bytes(path))
        with files.parsing("JSON"):
            lines = text.strip().split("\n")
            by_line = len(lines) > 1 and lines[0].rstrip().endswith("}") and lines[0].startswith("{")
            values = [json.loads(each) for each in (filter(str.strip, lines) if by_line else [text])]
    for value in values:
        if isinstance(value, dict) and isinstance(value.get("comments"), list):
            shared = without(value, ["comments"])
            yield from (shared | (each if isinstance(each, dict) else {"text": each}) for each in value["comments"])
        else:
            yield from value if isinstance(value, list) else [value]


def _text_of(given: AnyPath, option: str) -> str:
    """A file's text, or the argument itself if it is words that name no file."""
    if os.path.exists(given):  # noqa: PTH110 (`Path.exists` raises on a text that is too long to be a name.)
        text = documents.read_draft(files.file_at(Path(given))).text
    elif (
        not isinstance(given, str)
        or given.lower().endswith(documents.SUFFIXES)
        or re.fullmatch(r"[\w./\\-]+", given, re.A)
    ):
        raise UsageError(f"{given} does not exist. Check the path after {option}.")
    else:
        text = given
    if not text.strip():
        raise UsageError(f"{option} is empty. Give it text, or leave it out.")
    return text.strip()
