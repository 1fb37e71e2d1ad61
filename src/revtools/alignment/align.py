"""The `align` stage."""

from collections.abc import Iterable, Iterator
from typing import Any

from revtools import limits
from revtools.alignment.assemble import assemble
from revtools.alignment.search import search
from revtools.alignment.sentences import split
from revtools.errors import RecordError
from revtools.records import Record, cleared, has_run, note, pair_id, sentences
from revtools.schema import ALIGNMENT_FIELDS, SIDES, validate
from revtools.streams import run_filter


def align(
    records: Iterable[Record], *, lines: bool = False, redo: bool = False, resplit: bool = False
) -> Iterator[Record]:
    """Split and align each pair of drafts. With `lines`, each line is a sentence.

    An aligned record passes through, unless `redo` aligns its sentences afresh or `resplit` starts from its text.
    """
    stale = ALIGNMENT_FIELDS if resplit else ("revisions", "unchanged") if redo else ()

    def fresh(record: Any) -> Any:
        return {key: value for key, value in record.items() if key not in stale} if isinstance(record, dict) else record

    def step(record: Record) -> Record:
        record = fresh(record)
        if record.get("id") in (None, ""):
            record = {"id": None, **record} | {"id": pair_id(record["old"], record["new"])}
        return record if has_run(record, "align") else _aligned(cleared(record, "align"), lines)

    return run_filter("align", records, step, check=lambda record: validate(fresh(record)))


def _aligned(record: Record, lines: bool) -> Record:
    for side in SIDES:
        if f"{side}_sentences" not in record:
            record[f"{side}_sentences"] = split(record[side], lines)
        if len(record[f"{side}_sentences"]) > limits.DRAFT_SENTENCES:
            raise RecordError(
                f"`{side}` has over {limits.DRAFT_SENTENCES:,} sentences. Compare the document a chapter at a time."
            )
    old, new = (sentences(record, side) for side in SIDES)
    old_paragraphs, new_paragraphs = ([each["paragraph"] for each in record[f"{side}_sentences"]] for side in SIDES)
    record = assemble(record, *search(old, new, old_paragraphs, new_paragraphs))
    note(record, "align")
    return record
