"""The record: one pair of drafts. The one place that resolves gold and clears stale fields."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, Protocol, TypeVar, runtime_checkable

from revtools import labels as names
from revtools.errors import RecordError, UsageError, require_choice
from revtools.hashes import digest
from revtools.labels import DEFAULT_SCHEME, Labels, Scheme, quality_of, require_options, type_of
from revtools.schema import SIDES
from revtools.version import __version__

Record = dict[str, Any]
Revision = dict[str, Any]
Row = dict[str, Any]
Group = tuple[tuple[int, ...], tuple[int, ...]]
_Item = TypeVar("_Item")
_Key = TypeVar("_Key")


@runtime_checkable
class Frame(Protocol):
    """A pandas DataFrame, known without importing pandas."""

    @property
    def iloc(self) -> Any: ...
    @property
    def columns(self) -> Any: ...


Records = Iterable[Mapping[str, Any]] | Mapping[str, Any] | Frame
"""What the public functions take."""

_REVISION_FIELDS = {
    "label": ("purpose", "type", "reverses", "twin"),
    "context": ("context", "context_index"),
    "predict": ("quality", "rer", "repeats", "serves", "verdict", "reason", "explanation"),
}
READINGS = ("effect", "function", "code", "points-to")
"""The `probabilities` that the bundled `label` leaves for `predict`, which then need not read the text again."""
# What each stage writes into the objects of a revision that stages share.
_SHARED_FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "label": {"probability": ("purpose",), "probabilities": ("purpose", *READINGS), "features": ("purpose",)},
    "predict": {
        "probability": ("successful", "helped"),
        "probabilities": ("rer", "quality"),
        "features": ("rer", "quality", "verdict"),
    },
}
_RECORD_FIELDS = {"align": ("revisions", "unchanged", "uptake"), "label": ("thesis",), "roles": ("roles",)}
_DERIVED = {
    "align": ("label", "context", "predict", "roles", "tags"),
    "label": ("predict", "roles"),
    "context": ("predict",),
}
STAGE_OF_TARGET = {"purpose": "label", "rer": "predict", "quality": "predict"}


def stage_of(target: str) -> str:
    """The stage that writes a label set. Each tag is a stage of its own, so that one never clears another."""
    return STAGE_OF_TARGET.get(target, f"tags.{target}")


def _tag_of(stage: str) -> str:
    return stage.removeprefix("tags.") if stage.startswith("tags.") else ""


def tags_in(record: Record) -> list[tuple[str, str]]:
    """The user's own labels in a record, gold and then predicted, each after the name of its label set."""
    revisions = [*record.get("gold", {}).get("revisions", ()), *record.get("revisions", ())]
    return [tag for revision in revisions for tag in revision.get("tags", {}).items()]


def tag_names(record: Record) -> list[str]:
    return list(dict(tags_in(record)))


def label_stages(record: Record) -> list[str]:
    """Those that may have labelled its revisions."""
    return ["label", "predict", *map(stage_of, tag_names(record))]


def require_tag_name(option: str, name: str, fix: str = "Use another") -> None:
    taken = name in (*REVISION_CHOICES, *SIDES, "id", "writer", "alignment", "tags")
    if taken or not re.fullmatch(r"\w([\w -]{0,62}\w)?", name):
        why = "records use that name" if taken else "a name has only letters, digits, spaces, - and _"
        raise UsageError(f"{option} cannot be {name[:80]!r}: {why}. {fix}.")


def label_of(revision: Revision, target: str) -> str | None:
    label: str | None = (revision if target in REVISION_CHOICES else revision.get("tags", {})).get(target)
    return label


def pair_id(old: str, new: str) -> str:
    return digest(f"{len(old)}:{old}{new}", 12)


def fingerprints(record: Record) -> set[str]:
    """One hash a draft, blind to spacing and punctuation. Model cards list them to recognise their training data."""
    return {digest(letters, 12) for side in SIDES if (letters := re.sub(r"[\W_]+", "", record[side].lower()))}


def writer_of(record: Record) -> str:
    """A pair that names no writer is taken to have one of its own."""
    for field in ("writer", "id"):
        if record.get(field) not in (None, ""):
            return str(record[field])
    return pair_id(record["old"], record["new"])


def draft_numbers(record: Record) -> tuple[int, int] | None:
    """Which of a writer's drafts the pair holds, if its `drafts` says so, as "2-3" does."""
    numbers = re.fullmatch(r"(\d{1,9})-(\d{1,9})", str(record.get("drafts")))
    return (int(numbers[1]), int(numbers[2])) if numbers else None


def sentences(record: Record, side: str, indices: Iterable[int] | None = None) -> list[str]:
    """Those at the indices, or else all."""
    spans = record[f"{side}_sentences"]
    chosen = spans if indices is None else (spans[index] for index in indices)
    return [record[side][span["start"] : span["end"]] for span in chosen]


def paragraph_numbers(record: Record, side: str) -> list[int]:
    return [span["paragraph"] for span in record[f"{side}_sentences"]]


def paragraphs(record: Record, side: str) -> list[list[int]]:
    """The indices of each paragraph's sentences."""
    numbers = paragraph_numbers(record, side)
    return [list(indices) for _, indices in groupby(range(len(numbers)), numbers.__getitem__)]


def side_of(revision: Revision) -> str:
    """The draft in which a revision is judged."""
    return "old" if revision["op"] == "delete" else "new"


def own_indices(revision: Revision) -> list[int]:
    indices: list[int] = revision[f"{side_of(revision)}_index"]
    return indices


def judged_text(revision: Revision) -> str:
    """The revised sentence: the old one for a deletion."""
    text: str = revision[side_of(revision)]
    return text


def group_of(revision: Revision) -> Group:
    return tuple(sorted(revision["old_index"])), tuple(sorted(revision["new_index"]))


def commented_passages(record: Record) -> tuple[int, int]:
    """How many comments have a change in or next to their passage, and how many are on a passage at all."""
    statuses = [each["status"] for each in record.get("uptake", ()) if each["status"] != "general"]
    return len(statuses) - statuses.count("untouched"), len(statuses)


def note_of(record: Record, stage: str) -> dict[str, Any]:
    notes, tag = record.get("provenance", {}), _tag_of(stage)
    note: dict[str, Any] = notes.get("tags", {}).get(tag, {}) if tag else notes.get(stage, {})
    return note


def note(record: Record, stage: str, **facts: Any) -> None:
    """Say what made a stage's output. Facts that are None are left out."""
    known = {"version": __version__} | {name: value for name, value in facts.items() if value is not None}
    notes, tag = record.get("provenance", {}), _tag_of(stage)
    record["provenance"] = notes | ({"tags": notes.get("tags", {}) | {tag: known}} if tag else {stage: known})


def has_run(record: Record, stage: str) -> bool:
    if stage == "align":
        return "revisions" in record
    if tag := _tag_of(stage):
        return bool(note_of(record, stage)) or any(tag in each.get("tags", ()) for each in record.get("revisions", ()))
    if stage in record.get("provenance", {}) or any(field in record for field in _RECORD_FIELDS.get(stage, ())):
        return True
    return any(
        field in revision for revision in record.get("revisions", ()) for field in _REVISION_FIELDS.get(stage, ())
    )


def require_alignment(record: Record) -> None:
    if not has_run(record, "align"):
        raise RecordError("the drafts are not aligned. Run `rev align` first.")


def cleared(record: Record, stage: str) -> Record:
    """A copy without the stage's output or anything derived from it. Its revisions are the caller's to change."""
    stale = {stage, *_DERIVED.get(stage, ())}
    if stage == "align" or stage_of(note_of(record, "train").get("target", "")) in stale:
        stale.add("train")
    if "predict" in stale and note_of(record, "roles").get("vocabulary") == "verdict":
        stale.add("roles")
    copy = without(record, (field for name in stale for field in _RECORD_FIELDS.get(name, ())))
    if "provenance" in copy:
        copy["provenance"] = without(copy["provenance"], stale)
    if "predict" in stale and "uptake" in copy:
        copy["uptake"] = [without(each, ["addressed"]) for each in copy["uptake"]]
    if "revisions" in copy:
        copy["revisions"] = [_cleared_revision(revision, stale) for revision in copy["revisions"]]
    return copy


def _cleared_revision(revision: Revision, stages: Iterable[str]) -> Revision:
    copy = dict(revision)
    for stage in stages:
        for field in _REVISION_FIELDS.get(stage, ()):
            copy.pop(field, None)
        shared = _SHARED_FIELDS.get(stage) or dict.fromkeys(("tags", "probabilities", "features"), (_tag_of(stage),))
        for field, keys in shared.items():
            if field in copy and (rest := without(copy.pop(field), keys)):
                copy[field] = rest
    return copy


def without(mapping: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    unwanted = set(keys)
    return {key: value for key, value in mapping.items() if key not in unwanted}


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """The items that share each key, all in the order in which they came."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def scheme_of(record: Record, scheme: Scheme | None = None) -> Scheme:
    """The scheme in force: the one asked for, else the one that the predictions used, else the default."""
    require_options(scheme=scheme)
    return scheme or note_of(record, "predict").get("scheme") or DEFAULT_SCHEME


def fold_of(record: Record, number: int) -> int | None:
    """The cross-validation fold that held out a record's revision, if any did."""
    train = note_of(record, "train")
    folds = train.get("revision_folds", ())
    fold: int | None = folds[number] if number < len(folds) else train.get("fold")
    return fold


def gold_revisions(record: Record, scheme: Scheme | None = None) -> list[Revision]:
    """Every gold revision, with its `op`, and the `type` and `quality` that follow from its labels.

    Indices are those of the record's own sentences. If the drafts were split again since the import, a gold sentence
    that the record lacks gets a negative index, which matches nothing.
    """
    gold = record.get("gold", {})
    scheme = scheme_of(record, scheme)
    numbers = {side: _renumbering(record, side) for side in SIDES}
    revisions = []
    for given in gold.get("revisions", ()):
        revision = dict(given)
        for side in SIDES:
            revision[f"{side}_index"] = [numbers[side].get(index, index) for index in given[f"{side}_index"]]
        revision["op"] = operation(given["old_index"], given["new_index"])
        if "purpose" in given:
            revision["type"] = type_of(given["purpose"])
        if "rer" in given:
            revision["quality"] = quality_of(given["rer"], revision["op"], scheme)
        revisions.append(revision)
    return revisions


def gold_spans(record: Record) -> dict[str, list[list[int]]]:
    """These tie the labels to the text, should `align --resplit` number the sentences differently."""
    return {f"{side}_spans": [[each["start"], each["end"]] for each in record[f"{side}_sentences"]] for side in SIDES}


def _renumbering(record: Record, side: str) -> dict[int, int]:
    spans = record.get("gold", {}).get(f"{side}_spans", ())
    own = {(each["start"], each["end"]): index for index, each in enumerate(record.get(f"{side}_sentences", ()))}
    return {index: own.get(tuple(span), -1 - index) for index, span in enumerate(spans)}


def operation(old_index: Sequence[int], new_index: Sequence[int]) -> str:
    return "add" if not old_index else "delete" if not new_index else "modify"


def is_realigned(record: Record) -> bool:
    """Whether its revisions come from an aligner, and so need not be those of its gold."""
    return "align" in record.get("provenance", {})


def stray_gold(record: Record, labels: Labels | None = None) -> int:
    """How many labelled gold revisions are none of the record's. After an aligner, only labels in force count."""
    if "gold" not in record or "revisions" not in record:
        return 0
    targets = [*STAGE_OF_TARGET, *tag_names(record)]
    targets = [each for each in targets if not is_realigned(record) or uses_gold(record, stage_of(each), labels)]
    groups = set(map(group_of, record["revisions"]))
    stray = (revision for revision in gold_revisions(record) if group_of(revision) not in groups)
    return sum(any(label_of(revision, target) for target in targets) for revision in stray)


def uses_gold(record: Record, stage: str, labels: Labels | None) -> bool:
    require_options(labels)
    return labels == "gold" or (labels is None and not has_run(record, stage))


def declined(record: Record, stage: str) -> bool:
    """Whether a warning stands in place of any model's labels, as for another language. No labels is not zero."""
    own = note_of(record, stage)
    if "model" in own:
        return False
    return "warnings" in own or (stage == "predict" and declined(record, "label"))


def label_source(record: Record, stage: str, labels: Labels | None = None) -> str | None:
    """Where `resolve` takes a stage's labels from: "predicted", "gold (human)", "gold (model)", or None for nowhere."""
    if not uses_gold(record, stage, labels):
        return "predicted" if has_run(record, stage) and not declined(record, stage) else None
    gold = record.get("gold", {})
    for field in {"label": ["purpose"], "predict": ["rer", "quality", "verdict"]}.get(stage, [_tag_of(stage)]):
        if field in gold.get("source", {}):
            return f"gold ({gold['source'][field]})"
        if any(label_of(revision, field) for revision in gold.get("revisions", ())):
            return "gold"
    return None


def require_purposes(record: Record, labels: Labels | None = None) -> None:
    """Raise unless the record is aligned and has purposes to go on. Gold that leaves revisions unlabelled will do."""
    require_alignment(record)
    # Gold that names its sources, and none for purposes, is gold of another kind.
    may_have_gold = "gold" in record and not (record["gold"].get("source") and record["revisions"])
    stands_in = may_have_gold if uses_gold(record, "label", labels) else declined(record, "label")
    if stands_in or label_source(record, "label", labels):
        return
    if labels == "gold":
        raise RecordError("the record has no gold purposes. Get them with `rev import`, or leave out `--labels gold`.")
    raise RecordError("the revisions have no purposes. Run `rev label` first.")


def resolve(record: Record, labels: Labels | None = None, scheme: Scheme | None = None) -> list[Revision]:
    """Copies of the record's revisions that carry the labels in force, each stage's from one source alone."""
    from_gold = [stage for stage in label_stages(record) if uses_gold(record, stage, labels)]
    fields = [field for stage in from_gold for field in _REVISION_FIELDS.get(stage, ())]
    in_force = scheme_of(record, scheme)
    gold = {group_of(revision): revision for revision in gold_revisions(record, in_force)} if from_gold else {}
    rescored = in_force != scheme_of(record)
    resolved = []
    for predicted in record["revisions"]:
        revision = _cleared_revision(predicted, from_gold)
        given = gold.get(group_of(revision), {})
        revision |= {field: given[field] for field in fields if field in given}
        if tags := {name: tag for name, tag in given.get("tags", {}).items() if stage_of(name) in from_gold}:
            revision["tags"] = revision.get("tags", {}) | tags
        if "purpose" in revision:
            revision["type"] = type_of(revision["purpose"])
        if rescored and "rer" in revision:
            # The probability holds for its own scheme alone, but a close call stays one.
            revision["unsure"] = is_close_call(record, revision)
            revision["quality"] = quality_of(revision["rer"], revision["op"], in_force)
            revision["probability"] = without(revision.get("probability", {}), ["successful"])
        elif "rer" in revision:
            revision.setdefault("quality", quality_of(revision["rer"], revision["op"], in_force))
        if "verdict" not in revision and "quality" in revision and revision.get("body", True):
            revision |= _verdict_from_quality(
                record, revision, DEFAULT_SCHEME if "predict" in from_gold else scheme_of(record)
            )
        resolved.append(revision)
    return resolved


def is_close_call(record: Record, revision: Revision) -> bool:
    """Whether a resolved revision's predicted `quality` could as well have gone the other way."""
    low, high = note_of(record, "predict").get("unsure", (0, 0))
    chance = revision.get("probability", {}).get("successful")
    return bool(revision.get("unsure") if chance is None else low < chance < high)


def _verdict_from_quality(record: Record, revision: Revision, scheme: Scheme) -> dict[str, str]:
    """For gold, and for models and records that have only the paper's labels."""
    code, deleted = revision.get("rer"), revision["op"] == "delete"
    # The paper's schemes score a deleted sentence, which does not tell whether deleting it helped.
    if is_close_call(record, revision) or (deleted and not code and scheme != DEFAULT_SCHEME):
        return {"verdict": "unsure"}
    helped = (quality_of(code, revision["op"], DEFAULT_SCHEME) if code else revision["quality"]) == "successful"
    reason = names.REASON_OF_CODE.get(code or "")
    if deleted and code != "minimal":
        reason = "trims" if helped else "weakens"
    return {"verdict": "helped" if helped else "did-not-help"} | ({"reason": reason} if reason else {})


REVISION_CHOICES = {
    "op": names.OPERATIONS,
    "position": names.POSITIONS,
    "type": names.TYPES,
    "purpose": names.PURPOSES,
    "rer": names.CODES,
    "quality": names.QUALITIES,
    "moved": ("true", "false"),
    "body": ("true", "false"),
    "verdict": names.VERDICTS,
    "reason": tuple(names.VERDICT_OF_REASON),
}


def field_value(record: Record, revision: Revision, field: str) -> Any:
    """A field of the revision, or else of its record. Dots reach inside objects, and a tag's name is enough."""
    first, *rest = field.split(".")
    if field in revision.get("tags", ()) and field not in revision:
        return revision["tags"][field]
    value = revision.get(first) if first in revision or first in REVISION_CHOICES else record.get(first)
    for key in rest:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class Where:
    """`--where FIELD=VALUE` conditions. Each field must match; commas or repeats give it several values."""

    def __init__(self, conditions: Iterable[str] | str | None = None) -> None:
        self.conditions = [conditions] if isinstance(conditions, str) else list(conditions or ())
        self.wanted: dict[str, set[str]] = {}
        for condition in self.conditions:
            field, equals, text = (part.strip() for part in condition.partition("="))
            if not field or not equals:
                raise UsageError(f"--where takes FIELD=VALUE, such as purpose=reasoning, not {condition!r}.")
            values = {value.strip() for value in text.split(",")}
            if field in REVISION_CHOICES:
                for value in values:
                    require_choice(f"--where {field}", value, REVISION_CHOICES[field])
            self.wanted.setdefault(field, set()).update(values, [text])

    def keeps(self, record: Record, revision: Revision) -> bool:
        return all(_spelled(field_value(record, revision, field)) in values for field, values in self.wanted.items())

    def keeps_pair(self, record: Record) -> bool:
        """Whether the record meets the conditions that are not about single revisions."""
        of_revisions = {*REVISION_CHOICES, "tags", *tag_names(record)}
        own = {field: values for field, values in self.wanted.items() if field.split(".")[0] not in of_revisions}
        return all(_spelled(field_value(record, {}, field)) in values for field, values in own.items())


def unknown_field(option: str, field: str) -> UsageError:
    return UsageError(
        f"{option} names `{field}`, which no record or revision has. "
        f"Try one of: {', '.join(REVISION_CHOICES)}, writer, id."
    )


def field_names(by: Iterable[str] | str | None) -> list[str]:
    """The distinct fields of `--by`, given as a list or with commas."""
    given = by.split(",") if isinstance(by, str) else by or ()
    return list(dict.fromkeys(field.strip() for field in given if field.strip()))


def _spelled(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
