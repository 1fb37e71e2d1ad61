"""Purposes, RER codes, and the schemes that turn a code into a quality."""

from typing import Literal, get_args

Scheme = Literal["effect", "liu-college", "liu-elementary"]
Labels = Literal["predicted", "gold"]
Target = Literal["quality", "rer", "purpose"]
Recipe = Literal["fast", "finetune", "liu"]
Split = Literal["writer", "revision", "topic"]

SCHEMES: tuple[Scheme, ...] = get_args(Scheme)
DEFAULT_SCHEME: Scheme = "effect"

OPERATIONS = ("add", "delete", "modify")
POSITIONS = ("beg", "mid", "end")
TYPES = ("surface", "content")
SURFACE = ("grammar", "word-usage", "organization")
CONTENT = ("claim", "reasoning", "evidence", "rebuttal", "precision", "general")
PURPOSES = SURFACE + CONTENT
QUALITIES = ("successful", "unsuccessful")

CODES_BY_PURPOSE = {
    "evidence": ("relevant", "irrelevant", "repeated", "non-text-based", "minimal"),
    "reasoning": ("lce", "not-lce", "paraphrase", "generic", "commentary", "minimal"),
}
JUDGED = tuple(CODES_BY_PURPOSE)
CODES = tuple(dict.fromkeys(code for codes in CODES_BY_PURPOSE.values() for code in codes))

PARTS = (
    "heading", "lead", "position", "claim", "evidence", "reasoning", "counter", "rebuttal", "conclusion", "other",
)  # fmt: skip
"""What a sentence does in its essay's argument."""

_GOOD_CODES = {
    "effect": ("relevant", "lce"),
    "liu-college": ("relevant", "lce"),
    "liu-elementary": ("relevant", "lce", "paraphrase"),
}


def type_of(purpose: str) -> str:
    return "surface" if purpose in SURFACE else "content"


def quality_of(code: str, op: str, scheme: Scheme) -> str:
    successful = code in _GOOD_CODES[scheme]
    if scheme == "effect" and op == "delete":
        successful = not successful and code != "minimal"
    return "successful" if successful else "unsuccessful"
