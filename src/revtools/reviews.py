"""A teacher's corrections: how they override predictions, and how they stay with their sentences."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from revtools.errors import log
from revtools.labels import VERDICT_OF_REASON, Labels, Scheme, type_of
from revtools.records import Record, Revision, resolve, sentences, without
from revtools.schema import SIDES

SavedCorrection = dict[str, Any]
"""A revision's `review`, beside the `address` of the revision that it was made on."""

_BEHIND_A_VERDICT = ("reason", "explanation", "repeats", "quality", "rer", "unsure", "probability")
_LABELS = ("purpose", "type", "reverses", "twin", "verdict", "serves", *_BEHIND_A_VERDICT)


def reviewed(record: Record, labels: Labels | None = None, scheme: Scheme | None = None) -> list[Revision]:
    """The revisions as a reader is shown them: the labels in force, under the teacher's. Gold on request stays gold."""
    revisions = resolve(record, labels, scheme)
    return [without(each, ["review"]) if labels == "gold" else _corrected(each) for each in revisions]


def unlabelled(revision: Revision) -> Revision:
    """The revision with its teacher's words, and with no label from anyone."""
    return without(revision, _LABELS) | {"review": without(revision.get("review", {}), _LABELS)}


def _corrected(revision: Revision) -> Revision:
    review = revision.get("review", {})
    if review.get("hidden"):
        return unlabelled(revision)
    if purpose := review.get("purpose"):
        stands = revision.get("reverses") and type_of(purpose) == "content"
        revision = revision | {"purpose": purpose, "type": type_of(purpose), "reverses": bool(stands)}
        revision["probability"] = without(revision.get("probability", {}), ["purpose"])
    if verdict := verdict_in(review):
        agrees = verdict == revision.get("verdict") and review.get("reason") in (None, revision.get("reason"))
        revision = without(revision, () if agrees else _BEHIND_A_VERDICT) | {"verdict": verdict}
        if VERDICT_OF_REASON.get(review.get("reason")) == verdict:
            revision["reason"] = review["reason"]
    return revision | ({"reverses": review["reverses"]} if "reverses" in review else {})


def verdict_in(review: dict[str, Any]) -> str | None:
    return review.get("verdict") or VERDICT_OF_REASON.get(review.get("reason", ""))


def addresses(revisions: Iterable[Revision]) -> list[dict[str, Any]]:
    """Each revision by its words, since sentence numbers shift when a draft changes. Copies are "1 of 2" and so on."""
    texts = [tuple(" ".join(revision[side].split()) for side in SIDES) for revision in revisions]
    copies = Counter(texts)
    seen: Counter[tuple[str, ...]] = Counter()
    found = []
    for pair in texts:
        seen[pair] += 1
        copy = {"copy": f"{seen[pair]} of {copies[pair]}"} if copies[pair] > 1 else {}
        found.append(dict(zip(SIDES, pair, strict=True)) | copy)
    return found


def placed(record: Record, corrections: Iterable[SavedCorrection]) -> tuple[Record, list[SavedCorrection]]:
    """A copy whose revisions have these corrections and no others, and the corrections that fit none."""

    def key(address: dict[str, Any]) -> tuple[str, ...]:
        return tuple(str(address.get(field)) for field in (*SIDES, "copy"))

    revisions = [without(revision, ["review"]) for revision in record["revisions"]]
    by_address = dict(zip(map(key, addresses(revisions)), revisions, strict=True))
    unplaced = []
    for correction in corrections:
        if key(correction) in by_address:
            by_address[key(correction)]["review"] = correction["review"]
        else:
            unplaced.append(correction)
    return record | {"revisions": revisions}, unplaced


def carried_over(before: Record, realigned: Record) -> Record:
    """Put a record's corrections on its new revisions. Those that fit none wait in `review.unplaced`."""
    review, corrections = realigned.get("review", {}), _corrections(before)
    if not corrections and not review.get("unplaced"):
        return realigned
    record, unplaced = placed(realigned, [*review.get("unplaced", ()), *corrections])
    for correction in unplaced:
        log.warning(f"{record['id']}: {unplaced_message(correction)}")
    return record | {"review": without(review, ["unplaced"]) | ({"unplaced": unplaced} if unplaced else {})}


def _corrections(record: Record) -> list[SavedCorrection]:
    try:
        pairs = zip(addresses(record["revisions"]), record["revisions"], strict=True)
        return [address | {"review": revision["review"]} for address, revision in pairs if revision.get("review")]
    except (KeyError, TypeError, AttributeError):  # Aligning again is also how broken revisions are mended.
        return []


def find_quote(record: Record, step: dict[str, Any]) -> int | None:
    """The index of the sentence that a corrected next step is about, if it still stands."""
    texts = [" ".join(text.split()) for text in sentences(record, step.get("side", "new"))]
    return texts.index(step["quote"]) if step["quote"] in texts else None


def unplaced_message(correction: SavedCorrection) -> str:
    said = ", ".join(f"{field}: {value}" for field, value in correction["review"].items())
    sentence = (correction["new"] or correction["old"])[:200]
    return f'a correction was not applied, because its sentences have changed: "{sentence}" ({said}). Make it again.'
