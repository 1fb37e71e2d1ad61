"""How every command reads and writes, so that all of them behave alike."""

import errno
import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, get_args

import typer

from revtools.atomic import whole_file
from revtools.cli import messages
from revtools.errors import RevtoolsError, UsageError, progress
from revtools.export import summary
from revtools.export.destinations import Form, first_record, form_named_by, require_destination
from revtools.readers import jsonl
from revtools.records import Record, Row
from revtools.streams import error_of

Stage = Callable[[Iterable[Record]], Iterable[Any]]

_input_fault = ""
"""Why the input that the command has read must not replace an earlier result, if it must not."""

# A pipe ends in the same way whether its writer finished or failed, so a writer that fails says so in a last record.
_STOPPED = {"error": {"stage": "pipe", "message": "an earlier command stopped part-way, so records are missing."}}


class Incoming(NamedTuple):
    record: Record
    origin: str = ""
    """The file and line, if it came from one."""
    reported: bool = False
    """It came with an error, which an earlier command has reported."""


def incoming(files: Sequence[Path] | None, stage: str) -> Iterator[Incoming]:
    """The records of JSONL files, or of stdin. A wrong call is refused at once, before anything is read."""
    files = files or [Path("-")]
    for path in files:
        if str(path) == "-":
            if os.isatty(0):
                raise UsageError(
                    f"waiting for JSONL on a terminal. Name a file or pipe records in; see `rev {stage} --help`."
                )
        elif not path.exists() or path.is_dir():
            raise UsageError(f"{path} is not a file. Name a JSONL file, such as `rev align` writes.")
    return (item for path in files for item in _read(path, stage))


def _read(path: Path, stage: str) -> Iterator[Incoming]:
    global _input_fault
    name = "stdin" if str(path) == "-" else str(path)
    # Not sys.stdin: Python aborts at exit if a thread is still waiting on that object.
    with os.fdopen(0, "rb", closefd=False) if str(path) == "-" else path.open("rb") as stream:
        for number, parsed in jsonl.numbered(stream):
            origin = f"{name}, line {number}"
            if parsed == _STOPPED and _is_pipe(stream):
                raise RevtoolsError(f"{error_of(parsed)} Mend what stopped it, and run the pipe again.")
            if isinstance(parsed, dict):
                yield Incoming(parsed, origin, reported=bool(error_of(parsed)))
                continue
            if parsed.line and not parsed.line.endswith(b"\n") and _is_pipe(stream):
                _input_fault = "broke off within a line"
            yield Incoming(parsed.as_record(origin, stage), origin)


def _is_pipe(stream: BinaryIO) -> bool:
    return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)


def read(files: Sequence[Path] | None, stage: str) -> Iterator[Record]:
    """The records for a command that sums up, trains or reports."""
    return _counted(item.record for item in incoming(files, stage))


def _counted(records: Iterable[Record]) -> Iterator[Record]:
    global _input_fault
    any_good = False
    for count, record in enumerate(records, 1):
        progress.info(f"{count:,} pairs")
        any_good = any_good or not error_of(record)
        yield record
    if not any_good:
        _input_fault = "held no good record"


@contextmanager
def watched(stage: Stage, source: Iterable[Incoming]) -> Iterator[Iterator[Record]]:
    """Run a stage that yields one record for each. Bad ones are named on stderr, and make the exit status 1."""
    waiting: deque[Incoming] = deque()
    failures = 0

    def records() -> Iterator[Record]:
        for item in source:
            waiting.append(item)
            yield item.record

    def run() -> Generator[Record, None, None]:
        yield from stage(records())

    def reported(results: Iterable[Record]) -> Iterator[Record]:
        nonlocal failures
        for record in _counted(results):
            item = waiting.popleft()
            if (message := error_of(record)) and not item.reported:
                failures += 1
                place = dict.fromkeys(str(part)[:200] for part in (item.origin, record.get("id")) if part or part == 0)
                messages.say(": ".join([*place, message]))
            yield record

    with closing(run()) as results:  # However the command ends, an LLM's requests must not outlast it.
        yield reported(results)
    if failures:
        raise typer.Exit(1)


def run_stage(stage: Stage, source: Iterable[Incoming], output: Path | None, dry_run: bool = False) -> None:
    """A dry run writes no records."""
    with watched(stage, source) as records:
        if dry_run:
            deque(records, 0)
        else:
            write_output(records, output)


@contextmanager
def destination(output: Path | None, form: Form) -> Iterator[BinaryIO]:
    if output is None or str(output) in ("-", "/dev/stdout"):
        messages.clear_progress()
        with closed_pipe_as_broken():
            yield sys.stdout.buffer
        return
    require_destination(output, form)
    with whole_file(output) as stream:
        yield stream
        if _input_fault and output.is_file() and output.stat().st_size:
            raise RevtoolsError(f"the input {_input_fault}, so {output} is left as it was. Check what feeds it.")


@contextmanager
def closed_pipe_as_broken() -> Iterator[None]:
    """Windows reports a write to a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            raise BrokenPipeError from error
        raise


def to_terminal(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty()


def write_output(records: Iterable[Any], output: Path | None) -> None:
    def shown() -> Iterator[Record]:
        # Pairs that are not aligned may be the only copy of their essays, so only their own results replace them.
        raw = first_record(output) if output else {}
        at_risk = "old" in raw and raw.keys().isdisjoint(("revisions", "error", "table"))
        for record in records:
            at_risk = at_risk and record.get("old") != raw["old"]
            if to_terminal(output):
                messages.clear_progress()
            yield record
        if at_risk and not _input_fault:
            raise UsageError(f"{output} holds other essays. Write to another file, or remove it first.")

    with destination(output, "records") as stream:
        jsonl.write(_telling_of_failure(shown(), stream), stream)


def _telling_of_failure(records: Iterator[Record], stream: BinaryIO) -> Iterator[Record]:
    started = False
    try:
        for record in records:
            started = True
            yield record
    except (Exception, SystemExit):  # Ctrl-C stops the whole pipe by itself.
        if started and _is_pipe(stream):
            yield _STOPPED
        raise


def write_rows(rows: Iterable[Row], format: summary.Format | None, output: Path | None) -> None:
    named: summary.Format = next((each for each in get_args(summary.Format) if each == form_named_by(output)), "jsonl")
    chosen: summary.Format = format or ("table" if to_terminal(output) else named)
    with destination(output, chosen) as stream:
        stream.write(summary.render(rows, chosen).encode())
