"""The corrections that a teacher saves from a page made with `--edit`."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath

from revtools import reviews
from revtools.corpora.human_gold import with_human_gold
from revtools.errors import RecordError, RevtoolsError, log
from revtools.labels import JUDGED
from revtools.records import Record, Revision, grouped, note, pair_id, require_alignment, without
from revtools.schema import SIDES, validate_review_file
from revtools.streams import run_filter

Identity = dict[str, str]


def pair_identity(record: Record) -> Identity:
    """What a review file knows a pair by. The drafts are there as hashes alone, which keeps the file small."""
    known = {side: pair_id("", " ".join(record[side].split())) for side in SIDES}
    known["file"] = PurePath(str(record.get("new_file") or "")).name
    known |= {field: str(record[field]) for field in ("writer", "id", "drafts") if record.get(field) is not None}
    return {field: value for field, value in known.items() if value}


def read_review(
    path: Path, records: Iterable[Record], unused: Callable[[str], None], gold: bool = False
) -> Iterator[Record]:
    """Each record with the file's corrections as its `review`. `unused` is told of each that fits nothing."""
    entries = _entries(path)  # Before any record is read, so that a wrong file costs no work.
    by_owner = grouped(range(len(entries)), lambda number: _owner(entries[number]["pair"]))
    used, dropped = set(), 0

    def onto(record: Record) -> Record:
        nonlocal dropped
        require_alignment(record)
        own = pair_identity(record)
        fits = {number: _fit(entries[number]["pair"], own) for number in by_owner.get(_owner(own), ())}
        if not any(map(any, fits.values())):
            return record
        used.add(best := max(fits, key=fits.__getitem__))
        record, unplaced = reviews.placed(without(record, ["review"]), entries[best].get("revisions", ()))
        whole, stale = _still_true(entries[best], own, record)
        _tell(unused, entries[best]["pair"], unplaced, stale)
        record |= {"review": whole} if whole else {}
        if gold and (given := [labels for each in reviews.reviewed(record) if (labels := _gold_labels(each))]):
            record, lost = with_human_gold(record, given)
            dropped += lost
            note(record, "import", format="review")
        return record

    def run() -> Iterator[Record]:
        yield from run_filter("import", records, onto)
        for number, entry in enumerate(entries):
            if number not in used:
                _tell(unused, entry["pair"], entry.get("revisions", ()), entry.get("review", {}))
        if dropped:
            log.warning(f"{dropped:,} earlier gold labels are left out: a pair's labels have one source.")

    return run()


def _entries(path: Path) -> list[Record]:
    try:
        content = json.loads(path.read_bytes())
        validate_review_file(content)
    except (ValueError, RecursionError, RecordError) as error:
        why = f" ({error})" if isinstance(error, RecordError | json.JSONDecodeError) else ""
        raise RevtoolsError(
            f"{path} is not a file of corrections{why}. Save one from a page made with `--html PATH --edit`."
        ) from None
    return list(content["pairs"])


def _tell(
    unused: Callable[[str], None], pair: Identity, unplaced: Iterable[reviews.SavedCorrection], stale: Record
) -> None:
    name = pair.get("writer") or pair.get("file") or pair.get("id", "a pair")
    for correction in unplaced:
        unused(f"{name}: {reviews.unplaced_message(correction)}")
    for words in filter(None, [stale.get("note"), *(step.get("advice") for step in stale.get("next_steps", ()))]):
        unused(f'{name}: your words were not applied, because the essay has changed or is missing: "{words}"')


def _owner(pair: Identity) -> str | None:
    """A writer's name, unless it is a stand-in that was made from the drafts' text."""
    writer = pair.get("writer")
    return None if writer and writer.startswith("writer-") and "file" in pair else writer


def _fit(saved: Identity, own: Identity) -> tuple[int, int]:
    """How surely two pairs of one owner are the same pair. A name is not enough: it comes back in every assignment."""
    drafts = sum(saved.get(side) == own[side] for side in SIDES)
    names = sum(field in own and saved.get(field) == own[field] for field in ("id", "file"))
    same_round = saved.get("drafts") == own.get("drafts")
    if _owner(own):
        return (drafts, names) if drafts == 2 or (same_round and (drafts or names)) else (0, 0)
    # Without a writer, two pairs may be two people's with the same text.
    return (drafts, names) if (drafts and names) or (drafts == 2 and "id" not in own) else (0, 0)


def _still_true(entry: Record, own: Identity, record: Record) -> tuple[Record, Record]:
    """The corrections to the essay as a whole, parted into those that still apply and those that do not."""
    review = entry.get("review", {})
    if not any(entry["pair"].get(side) == own[side] for side in SIDES):
        return {}, review
    steps = review.get("next_steps", ())
    stale = [step for step in steps if "quote" in step and reviews.find_quote(record, step) is None]
    kept = without(review, ["next_steps"]) | {"next_steps": [step for step in steps if step not in stale]}
    return {field: value for field, value in kept.items() if value}, {"next_steps": stale}


def _gold_labels(revision: Revision) -> Revision | None:
    """Only what the teacher chose. A prediction that they left alone is not their label."""
    review = revision.get("review", {})
    labels = {"purpose": review["purpose"]} if "purpose" in review else {}
    if (verdict := reviews.verdict_in(review)) in ("helped", "did-not-help"):
        labels["verdict"] = verdict
        if "reason" in review and review["reason"] == revision.get("reason"):
            labels["reason"] = review["reason"]
        if revision.get("purpose") in JUDGED:
            labels["quality"] = "successful" if verdict == "helped" else "unsuccessful"
    if review.get("hidden") or not labels:
        return None
    return {f"{side}_index": revision[f"{side}_index"] for side in SIDES} | labels
