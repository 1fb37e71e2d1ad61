"""How records flow through library functions: what a filter does with a bad one, and what a summary does."""

import json
import math
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from os import PathLike
from typing import Any, cast

from revtools.errors import RecordError, RevtoolsError, UsageError, counted, log
from revtools.labels import Labels
from revtools.records import Frame, Record, Records, require_alignment, stray_gold
from revtools.schema import validate

_ROWS_AT_ONCE = 1000


def failed(record: Any, stage: str, message: str) -> Record:
    kept = record if isinstance(record, dict) else {"input": record}
    return {**kept, "error": {"stage": stage, "message": message}}


def error_of(record: Any) -> str | None:
    """Why an earlier stage failed on this record, if one did."""
    error = record.get("error") if isinstance(record, dict) else None
    if not error:
        return None
    return str(error.get("message", error)) if isinstance(error, dict) else str(error)


def as_stream(records: Records) -> Iterable[Record]:
    """A lone record is a stream of one, and a DataFrame one of its rows, where iterating would give their keys."""
    if isinstance(records, str | PathLike):
        raise UsageError("this takes records, not text or a path. Get them with `read_records` or `read_drafts`.")
    if isinstance(records, Frame):
        return _rows_of(with_named_index(records))
    return cast(Iterable[Record], [records] if isinstance(records, dict) else records)


def with_named_index(frame: Any) -> Any:
    """An index that has a name, as after `set_index("id")`, is a column like the others."""
    if frame.columns.has_duplicates:
        raise UsageError(f"the DataFrame has two columns `{frame.columns[frame.columns.duplicated()][0]}`. Rename one.")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def _rows_of(frame: Any) -> Iterator[Record]:
    """Through JSON, which turns pandas' own numbers, dates and arrays into plain ones. A blank cell is no field."""
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        text = frame.iloc[start : start + _ROWS_AT_ONCE].to_json(
            orient="records", date_format="iso", double_precision=15
        )
        yield from ({name: value for name, value in row.items() if value is not None} for row in json.loads(text))


def tidied(record: Any) -> Any:
    """pandas writes a blank as NaN, and makes floats of the other numbers in its column, so writer 7 arrives as 7.0."""
    if not isinstance(record, dict):
        return record
    floats = {field: value for field, value in record.items() if isinstance(value, float)}
    whole = {field: int(floats[field]) for field in ("id", "writer") if field in floats and floats[field].is_integer()}
    changes = whole | {field: None for field, value in floats.items() if math.isnan(value)}
    return record | changes if changes else record


def run_filter(
    stage: str,
    records: Records,
    step: Callable[[Record], Record],
    *,
    workers: int = 1,
    check: Callable[[Any], None] = validate,
) -> Iterator[Record]:
    """Yield one record for each, in order. `step` gets a valid record, and returns a new one or raises RecordError."""

    def guarded(record: Record) -> Record:
        if error_of(record):
            return record
        try:
            check(record)
            return step(record)
        except RecordError as error:
            return failed(record, stage, str(error))

    stream = map(tidied, as_stream(records))
    return (guarded(record) for record in stream) if workers == 1 else _in_threads(guarded, stream, workers)


class _Screened(dict[str, Any]):
    """A record that is known to be valid. A changed copy is a plain dict again."""


def screened(stage: str, records: Records, check: Callable[[Record], object] = require_alignment) -> Iterator[Record]:
    """The records to show or export, with an `error` on each bad one.

    A command screens its input to name the bad lines, and the library then need not validate the rest again.
    """

    def validate_once(record: Any) -> None:
        if not isinstance(record, _Screened):
            validate(record)
        check(record)

    return run_filter(stage, records, _Screened, check=validate_once)


def _in_threads(step: Callable[[Record], Record], records: Iterable[Record], workers: int) -> Iterator[Record]:
    """Read in a thread of its own, so that a finished record goes out while the producer is idle."""
    pending: queue.Queue[Future[Record] | BaseException | None] = queue.Queue(2 * workers)
    pool = ThreadPoolExecutor(workers)

    def feed() -> None:
        try:
            for record in records:
                pending.put(pool.submit(step, record))
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while (item := pending.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        while not pending.empty():  # Frees the feeder, whose next submit then fails.
            pending.get_nowait()


def naming_stray_gold(records: Iterable[Record], labels: Labels | None) -> Iterator[Record]:
    """Pass checked records on, and at their end warn of the gold that no revision can carry."""
    count, pairs, first = 0, 0, None
    for number, record in enumerate(records, 1):
        if not error_of(record) and (stray := stray_gold(record, labels)):
            count, pairs, first = count + stray, pairs + 1, first or record.get("id") or f"record {number}"
        yield record
    if count:
        log.warning(
            f"gold points at no revision {counted(count, 'time')} in {counted(pairs, 'pair')}, "
            f"first in {first}. Those labels go unused, and `eval` counts them only as missed. Give each the "
            "`old_index` and `new_index` of a revision, counting from 0, or use the records as they were imported."
        )


def sound(
    records: Records,
    *,
    skip_errors: bool = False,
    check: Callable[[Record], object] = require_alignment,
    labels: Labels | None = None,
) -> Iterator[Record]:
    """The records for a summary or for training. A bad one stops it, since a figure from part of the data misleads."""
    return naming_stray_gold(_checked(records, skip_errors, check), labels)


def _checked(records: Records, skip_errors: bool, check: Callable[[Record], object]) -> Iterator[Record]:
    skipped = 0
    for number, record in enumerate(map(tidied, as_stream(records)), 1):
        try:
            if message := error_of(record):
                raise RecordError(message)
            validate(record)
            check(record)
        except RecordError as error:
            if not skip_errors:
                name = f" ({record['id']})" if isinstance(record, dict) and record.get("id") not in (None, "") else ""
                raise RevtoolsError(
                    f"record {number}{name}: {error} To leave bad records out, pass --skip-errors."
                ) from None
            skipped += 1
        else:
            yield record
    if skipped:
        log.warning(f"left out {counted(skipped, 'bad record')}.")
