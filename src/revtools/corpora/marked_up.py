"""Our own training corpus: a pair written once, a line a sentence. examples/corpus/README.md gives the format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from revtools.corpora.annotated import as_annotated, join_sentences
from revtools.errors import RevtoolsError, UsageError
from revtools.labels import CODES_BY_PURPOSE, PARTS, PURPOSES
from revtools.records import Record, Revision
from revtools.schema import SIDES

_LINE = re.compile(r"([=+~-])\s+(\S+)(?:\s+([^\s:|]+)(?::(\S+))?)?\s+\|\s+(.+)")
_REMOVED, _ADDED = re.compile(r"\[-(.*?)-\]"), re.compile(r"\{\+(.*?)\+\}")
_HEADER_FIELDS = ("writer", "topic", "level", "genre")


class _Line(NamedTuple):
    paragraph: int
    part: str
    labels: dict[str, str] | None
    """None if the sentence is unchanged."""
    sentences: dict[str, list[str]]


def read_corpus(path: Path) -> Iterator[Record]:
    """Read one file, or every `.txt` file of a folder."""
    files = sorted(path.glob("*.txt")) if path.is_dir() else [path]
    if not files:
        raise UsageError(f"{path} has no .txt files. Name the corpus folder, or one of its files.")
    for file in files:
        yield from _read_file(file)


def _read_file(file: Path) -> Iterator[Record]:
    pairs: list[tuple[dict[str, str], list[_Line]]] = []
    paragraph = 0
    for number, raw in enumerate(file.read_bytes().splitlines(), 1):
        try:
            text = raw.decode("utf-8-sig").strip()
            if text.startswith("@"):
                pairs.append((_header(text), []))
            elif not text:
                paragraph += 1
            elif not pairs:
                raise ValueError("a pair must open with a line like `@ its-id | topic: its topic`")
            else:
                pairs[-1][1].append(_line(text, paragraph))
        except ValueError as error:
            cause = "the file is not UTF-8. Save it as UTF-8" if isinstance(error, UnicodeError) else error
            raise RevtoolsError(f"{file}, line {number}: {cause}.") from None
    return (_pair(header, lines) for header, lines in pairs)


def _header(text: str) -> dict[str, str]:
    name, *others = (part.strip() for part in text[1:].split("|"))
    fields = {key.strip().lower(): value.strip() for key, _, value in (other.partition(":") for other in others)}
    if not name or not fields.keys() <= set(_HEADER_FIELDS):
        raise ValueError(f"a header has an id, then `| field: value` for any of {', '.join(_HEADER_FIELDS)}")
    return {"id": name, "writer": name, **fields}


def _line(text: str, paragraph: int) -> _Line:
    if not (match := _LINE.fullmatch(text)):
        raise ValueError("write a sentence as `CHANGE PART PURPOSE | text`, where CHANGE is one of = + - ~")
    change, part, purpose, code = (word and word.lower() for word in match.groups()[:4])
    if part not in PARTS:
        raise ValueError(f"{part!r} is not a part. Choose from: {', '.join(PARTS)}")
    if change == "=" and purpose:
        raise ValueError("an unchanged sentence has no purpose. Remove it, or mark the change")
    if change != "=" and purpose not in PURPOSES:
        raise ValueError(f"a changed sentence needs a purpose, one of: {', '.join(PURPOSES)}")
    if code and code not in CODES_BY_PURPOSE.get(purpose, ()):
        raise ValueError(
            f"{code!r} is not a code of {purpose}. Its codes: {', '.join(CODES_BY_PURPOSE.get(purpose, ['none']))}"
        )
    old = new = match[5]
    if change == "~":
        old, new = _REMOVED.sub(r"\1", _ADDED.sub("", old)), _ADDED.sub(r"\1", _REMOVED.sub("", new))
    sentences = {"old": _split(old) * (change != "+"), "new": _split(new) * (change != "-")}
    if change == "~" and (sentences["old"] == sentences["new"] or not all(sentences.values())):
        raise ValueError("a modified sentence stands in both drafts, and marks its change as [-old-]{+new+}")
    if not any(sentences.values()):
        raise ValueError("the sentence is empty. Write it, or remove the line")
    labels = None if change == "=" else {"purpose": purpose} | ({"rer": code} if code else {})
    return _Line(paragraph, part, labels, sentences)


def _split(text: str) -> list[str]:
    return [" ".join(piece.split()) for piece in re.split(r"(?<!\S)//(?!\S)", text) if piece.strip()]


def _pair(header: dict[str, str], lines: list[_Line]) -> Record:
    unchanged: list[list[int]] = []
    revisions: list[Revision] = []
    parts: dict[str, list[str]] = {side: [] for side in SIDES}
    for line in lines:
        old, new = (list(range(len(parts[side]), len(parts[side]) + len(line.sentences[side]))) for side in SIDES)
        if line.labels is None:
            unchanged += map(list, zip(old, new, strict=True))
        else:
            revisions.append({"old_index": old, "new_index": new, **line.labels})
        for side in SIDES:
            parts[side] += [line.part] * len(line.sentences[side])
    drafts = (
        join_sentences((line.paragraph, text) for line in lines for text in line.sentences[side]) for side in SIDES
    )
    gold = {"revisions": revisions, "source": dict.fromkeys(("alignment", "purpose", "rer", "parts"), "model")}
    gold |= {f"{side}_parts": parts[side] for side in SIDES}
    return as_annotated(header, next(drafts), next(drafts), unchanged, gold)
