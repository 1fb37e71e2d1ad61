"""Reading a model's reply, and refusing one that is not what was asked for."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from revtools.llm.replies import InvalidReply

Schema = dict[str, Any]

CHANCE = {"type": "number", "minimum": 0, "maximum": 1}
TEXT = {"type": "string"}
# An explanation is in the essay's language, and has that language's marks. A mark after a digit means inches.
_QUOTED = re.compile(
    r"“([^“”]+)”|«([^«»]+)»|»([^«»]+)[«»]|[「『](.+?)[」』]"
    r'|(?<!\d)["“”„]([^"“”]+)["“”]'
    r"|(?<!\w)['‘](\w.*?)['’](?!\w)"
)
_ELLIPSIS = re.compile(r"…|\. ?\. ?\.|\[[^\]]*\]")


def fields(required: Schema, **optional: Schema) -> Schema:
    return {"type": "object", "properties": required | optional, "required": list(required)}


def numbered_list(required: Schema, **optional: Schema) -> Schema:
    return {"type": "array", "items": fields({"n": {"type": "integer"}} | required, **optional)}


def one_of(labels: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(labels)}


def chance_map(labels: Iterable[str]) -> Schema:
    return {"type": "object", "properties": dict.fromkeys(labels, CHANCE), "additionalProperties": False}


def parsed(reply: str, schema: Schema) -> dict[str, Any]:
    """The reply's JSON object. Servers that ignore the schema let a model put a code fence or a greeting around it."""
    decoder = json.JSONDecoder(object_hook=_without_nulls, parse_constant=str)
    try:
        content: dict[str, Any] = decoder.raw_decode(reply, reply.index("{"))[0]
    except (ValueError, RecursionError):
        raise InvalidReply(f"it is no JSON object, and begins {reply[:60]!r}") from None
    if error := best_match(Draft202012Validator(schema).iter_errors(content)):
        message = error.message
        if error.validator == "additionalProperties":
            known = list(error.schema["properties"])
            message = f"{min(set(error.instance) - set(known))!r} is not one of {known}"
        raise InvalidReply(f"{error.json_path.removeprefix('$').lstrip('.') or 'the object'}: {message}"[:400])
    return content


def _without_nulls(found: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in found.items() if value is not None}


def by_number(entries: Sequence[dict[str, Any]], asked: Collection[int], noun: str) -> dict[int, dict[str, Any]]:
    counts = Counter(int(entry["n"]) for entry in entries)
    for fault, numbers in {
        "skips": [number for number in asked if number not in counts],
        "invents": [number for number in counts if number not in asked],
        "repeats": [number for number in counts if counts[number] > 1],
    }.items():
        if numbers:
            raise InvalidReply(f"it {fault} {noun} {', '.join(map(str, numbers[:10]))}")
    return {int(entry["n"]): entry for entry in entries}


def distribution(given: dict[str, float], labels: Iterable[str], number: int) -> dict[str, float]:
    """Over all the labels, and summing to 1."""
    if not (total := sum(given.get(label, 0) for label in labels)):
        raise InvalidReply(f"revision {number} needs a probability for at least one of {list(labels)}")
    return {label: given.get(label, 0) / total for label in labels}


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def require_true_quotations(explanation: str, known: str, number: int) -> None:
    """`known` is the `letters` of all that may be quoted."""
    for match in _QUOTED.finditer(explanation):
        if any(letters(piece) not in known for piece in _ELLIPSIS.split(match[match.lastindex or 0])):
            raise InvalidReply(f"the explanation of revision {number} quotes {match[0][:80]}, which is not in the text")
