"""Records as JSON Lines."""

import codecs
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import jsonlines

from revtools import limits
from revtools.atomic import whole_file
from revtools.errors import RecordError
from revtools.records import Record, Records
from revtools.streams import as_stream, failed

SUFFIXES = (".jsonl", ".ndjson", ".json")

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"the line nests deeper than {limits.NESTING} levels. Flatten it."


def read_records(path: Path | str) -> Iterator[Record]:
    """The records of a JSONL file. A line that cannot be read becomes a record with an `error`."""
    with Path(path).open("rb") as stream:
        for number, parsed in numbered(stream):
            yield parsed if isinstance(parsed, dict) else parsed.as_record(f"{path}:{number}", "read")


def holds_records(path: Path) -> bool:
    """Whether a file is JSONL, by its suffix or by how it opens."""
    if path.suffix.lower() in SUFFIXES or not path.is_file():
        return path.suffix.lower() in SUFFIXES
    with path.open("rb") as stream:
        start = stream.read(400).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith(b'{"') and b'":' in start


def write_records(records: Records, path: Path | str) -> None:
    """Write a JSONL file, whole or not at all."""
    with whole_file(path) as stream:
        write(as_stream(records), stream)


def write(records: Iterable[Record], stream: BinaryIO) -> None:
    jsonlines.Writer(stream, dumps=dumps, flush=True).write_all(records)


def dumps(value: Any) -> str:
    """ASCII alone, which survives PowerShell's pipes, and holds nothing that a terminal or an editor acts on."""
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


class BadLine(RecordError):
    def __init__(self, message: str, line: bytes = b"") -> None:
        super().__init__(message)
        self.line = line

    def as_record(self, name: str, stage: str) -> Record:
        text = self.line.decode(errors="backslashreplace").strip()
        return failed({"id": name, "input": text} if text else {"id": name}, stage, str(self))


def numbered(stream: io.BufferedReader) -> Iterator[tuple[int, Record | BadLine]]:
    """Each line that is not blank, with its number."""
    for number, line in enumerate(_lines(stream), 1):
        if len(line) > limits.LINE_BYTES:
            yield number, BadLine(f"the line is longer than {limits.LINE_BYTES // 2**20} MiB. Put one pair on a line.")
        elif line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                yield number, _parse(line)
            except RecordError as error:
                yield number, BadLine(str(error), line)


def _lines(stream: io.BufferedReader) -> Iterator[bytes]:
    """In UTF-8, each cut off just past the limit."""
    read: Callable[[int], bytes] = stream.readline
    if stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # What `>` writes in PowerShell 5.1.
        text = io.TextIOWrapper(stream, "utf-16", "replace")

        def read(size: int) -> bytes:
            return text.readline(size).encode()

    while line := read(limits.LINE_BYTES + 1):
        rest = line
        while len(line) > limits.LINE_BYTES and rest and not rest.endswith(b"\n"):
            rest = read(2**20)
        yield line


def _parse(line: bytes) -> Record:
    try:
        record: Record = jsonlines.Reader([line], loads=_loads).read(type=dict)
    except jsonlines.InvalidLineError as error:
        raise RecordError(_explain(error.__cause__)) from None
    except RecursionError:
        raise RecordError(_TOO_DEEP) from None
    _check_nesting(record)
    return record


def _loads(line: str | bytes) -> Any:
    value = json.loads(line, parse_float=_finite, parse_constant=_finite)
    if _ESCAPED_SURROGATE.search(str(line)):
        json.dumps(value, ensure_ascii=False).encode()
    return value


def _explain(cause: BaseException | None) -> str:
    if cause is None:
        return "the line is not a JSON object. Put one object, with `old` and `new`, on each line."
    if isinstance(cause, UnicodeDecodeError):
        return "the line is not UTF-8. Save the file as UTF-8."
    if isinstance(cause, UnicodeEncodeError):
        return "the line holds half of a surrogate pair. Remove the broken \\u escape."
    fault = str(cause)
    if isinstance(cause, json.JSONDecodeError):
        fault = f"{cause.msg.removesuffix(' at')} at column {cause.pos + 1}"
    return f"the line is not JSON ({fault}). Put one whole JSON object on each line."


def _finite(spelling: str) -> float:
    if not math.isfinite(number := float(spelling)):
        raise RecordError(f"the line holds {spelling[:20]}, which is no finite number. Write null, or leave it out.")
    return number


def _check_nesting(record: Record) -> None:
    level: list[Any] = [record]
    for _ in range(limits.NESTING):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return
    raise RecordError(_TOO_DEEP)
