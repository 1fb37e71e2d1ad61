"""The `align` stage."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from revtools.alignment.assemble import assemble
from revtools.alignment.boundaries import share_boundaries
from revtools.alignment.scorer import bundled
from revtools.alignment.search import search, searchable
from revtools.alignment.uptake import with_uptake
from revtools.errors import RecordError, log
from revtools.readers.given import AnyPath, Assignment, Comments
from revtools.records import Record, cleared, fingerprints, gold_spans, has_run, note, pair_id, sentences, without
from revtools.reviews import carried_over
from revtools.schema import ALIGNMENT_FIELDS, SIDES, validate
from revtools.streams import run_filter
from revtools.text.sentences import split

_LOW_OVERLAP = 0.2
_LOW_OVERLAP_WARNING = (
    "the drafts have little in common (low overlap). Check that they are two versions of the same essay."
)


def align(
    records: Iterable[Record],
    *,
    lines: bool = False,
    redo: bool = False,
    resplit: bool = False,
    question: AnyPath | None = None,
    sources: AnyPath | Iterable[AnyPath] = (),
    comments: Comments | None = None,
) -> Iterator[Record]:
    """Split and align each pair of drafts. With `lines`, each line is a sentence.

    An aligned record passes through, unless `redo` aligns its sentences afresh or `resplit` starts from its text.
    `question` and each of `sources` are text or a file, and `comments` a list or a file. They fill `given`.
    """
    assignment = Assignment(question, sources, comments)
    stale = ALIGNMENT_FIELDS if resplit else ("revisions", "unchanged") if redo else ()

    def step(given: Record) -> Record:
        record = assignment.filled(without(_gold_pinned(given) if resplit else given, stale))
        if record.get("id") in (None, ""):
            record = {"id": pair_id(record["old"], record["new"]), **without(record, ["id"])}
        if has_run(record, "align"):
            return with_uptake(record)
        return with_uptake(carried_over(given, _aligned(_with_sentences(cleared(record, "align"), lines))))

    def check(record: Any) -> None:
        validate(without(record, stale) if isinstance(record, dict) else record)

    return assignment.checking_use(run_filter("align", records, step, check=check))


def _gold_pinned(record: Record) -> Record:
    """Gold that counts in the sentences about to be dropped keeps their spans, lest its labels land on other ones."""
    if record.get("gold", {}).get("revisions") and all(f"{side}_sentences" in record for side in SIDES):
        with suppress(RecordError):  # Broken sentences say nothing of the gold.
            validate(without(record, ("revisions", "unchanged")))
            return {**record, "gold": {**record["gold"], **without(gold_spans(record), record["gold"])}}
    return record


def _with_sentences(record: Record, lines: bool) -> Record:
    found = {
        f"{side}_sentences": split(record[side], lines, record[other])
        for side, other in (SIDES, SIDES[::-1])
        if f"{side}_sentences" not in record
    }
    return share_boundaries(record | found) if len(found) == len(SIDES) and not lines else record | found


def _aligned(record: Record) -> Record:
    record = assemble(record, *search(*searchable(record)))
    low = all(record[f"{side}_sentences"] for side in SIDES) and _overlap(record) < _LOW_OVERLAP
    if low:
        log.warning(f"{str(record['id'])[:200]}: {_LOW_OVERLAP_WARNING}")
    # Only a record with gold can be scored, so only there does it matter what the scorer has seen.
    seen = "gold" in record and not bundled().drafts.isdisjoint(fingerprints(record))
    note(
        record, "align", model=bundled().name, trained_on=seen or None, warnings=[_LOW_OVERLAP_WARNING] if low else None
    )
    return record


def _overlap(record: Record) -> float:
    """The share of a draft that lives on in the other, changed or not, for whichever draft that is more."""
    unlinked = [revision for revision in record["revisions"] if revision["op"] != "modify"]
    return 1 - min(
        sum(len(revision[side]) for revision in unlinked) / sum(map(len, sentences(record, side))) for side in SIDES
    )
