"""What a well-formed record is. Unknown fields are allowed at every level."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Required, get_args, get_origin, is_typeddict

from pydantic_core import SchemaValidator, ValidationError
from pydantic_core import core_schema as core

from revtools.errors import RecordError
from revtools.record_types import Check, Record, ReviewFile

FORMAT = 1
SIDES = ("old", "new")
ALIGNMENT_FIELDS = ("old_sentences", "new_sentences", "revisions", "unchanged")
_REALIGN = "Run `rev align --resplit` to align the drafts again."


def validate(record: Any) -> None:
    """Raise RecordError unless every stage can rely on the fields that the record has."""
    if not isinstance(record, dict):
        raise RecordError(f"a record is an object with `old` and `new`, not {type(record).__name__}.")
    version = record.get("revtools_format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise RecordError(f"the record has format {version}, and this release reads {FORMAT}. Upgrade revtools.")
    try:
        _validator(Record).validate_python(record, strict=True)
    except ValidationError as error:
        raise RecordError(_explain(error)) from None
    present = [field for field in ALIGNMENT_FIELDS if field in record]
    if "revisions" in present:
        if missing := [field for field in ALIGNMENT_FIELDS if field not in present]:
            raise RecordError(f"the record has `revisions` but no `{missing[0]}`. {_REALIGN}")
        _check_groups(record)
    for side in SIDES:
        if f"{side}_sentences" in record:
            _check_cover(record[side], record[f"{side}_sentences"], side)


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        hint = "A record needs the text of both drafts, as `old` and `new`." if field in SIDES else "Add it."
        return f"`{field}` is missing. {hint}"
    if first["type"] in ("string_too_long", "too_long") and field.startswith(SIDES):
        return f"`{field}` is past the limit: {first['msg'].lower()}. Compare the document a chapter at a time."
    return f"`{field}` is wrong: {first['msg'][0].lower()}{first['msg'][1:]}. Correct that field."


def _check_cover(text: str, sentences: list[dict[str, int]], side: str) -> None:
    end = paragraph = 0
    for sentence in sentences:
        in_order = end <= sentence["start"] < sentence["end"] <= len(text) and paragraph <= sentence["paragraph"]
        if not in_order or text[end : sentence["start"]].strip():
            break
        end, paragraph = sentence["end"], sentence["paragraph"]
    else:
        if not text[end:].strip():
            return
    raise RecordError(f"`{side}_sentences` do not fit the text of `{side}`. {_REALIGN}")


def _check_groups(record: dict[str, Any]) -> None:
    for column, side in enumerate(SIDES):
        used = [pair[column] for pair in record["unchanged"]]
        used += [index for revision in record["revisions"] for index in revision[f"{side}_index"]]
        if sorted(used) != list(range(len(record[f"{side}_sentences"]))):
            raise RecordError(f"each {side} sentence must stand once in `revisions` or `unchanged`. {_REALIGN}")
    for number, revision in enumerate(record["revisions"]):
        has = (bool(revision["old_index"]), bool(revision["new_index"]))
        if has != (revision["op"] != "add", revision["op"] != "delete"):
            raise RecordError(f"the indices of revision {number} do not fit its `op`. {_REALIGN}")
        count = len(record["new_sentences" if has[1] else "old_sentences"])
        if any(revision.get(field, 0) >= count for field in ("repeats", "serves")):
            raise RecordError(f"revision {number} points at a sentence that its draft lacks. {_REALIGN}")


def validate_review_file(content: Any) -> None:
    try:
        _validator(ReviewFile).validate_python(content, strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise RecordError(f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}".lstrip(": ")) from None


@cache
def _validator(kind: type) -> SchemaValidator:
    # pydantic's core alone: its model layer would add a third to the start of every command.
    return SchemaValidator(_schema(kind))


def _schema(kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if is_typeddict(kind):
        fields = kind.__annotations__.items()
        return core.typed_dict_schema(
            {
                name: core.typed_dict_field(_schema(each), required=name in kind.__required_keys__)
                for name, each in fields
            }
        )
    if origin is Annotated:
        return _schema(parts[0]) | parts[1].constraints if isinstance(parts[1], Check) else _schema(parts[1])
    if origin is Literal:
        return core.literal_schema(list(parts))
    if origin is Required:
        return _schema(parts[0])
    if NoneType in parts:
        return core.nullable_schema(_schema(parts[0]))
    if origin is UnionType:
        return core.union_schema(list(map(_schema, parts)))
    # The others are named after their types, as `str_schema()` and `list_schema(items)` are.
    return getattr(core, f"{(origin or kind).__name__.lower()}_schema")(*map(_schema, parts))
