"""The kinds of context."""

from collections.abc import Iterable

from revtools.errors import require_choice

ARGUMENT_KINDS = ("claim", "reasoning", "evidence")
LOCAL_KINDS = ("short", "long", "related", *ARGUMENT_KINDS)
LLM_KINDS = tuple(f"{part}-{prompt}" for prompt in ("single", "cot") for part in ARGUMENT_KINDS)
KINDS = LOCAL_KINDS + LLM_KINDS


def parse_kinds(option: str, given: Iterable[str] | str | None) -> list[str]:
    """Distinct kinds in the order given. Commas may part them too."""
    listed = [given] if isinstance(given, str) else given or ()
    kinds = list(dict.fromkeys(kind.strip() for each in listed for kind in each.split(",")))
    for kind in kinds:
        require_choice(option, kind, KINDS)
    return kinds
