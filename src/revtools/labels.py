"""Purposes, RER codes, and the schemes that turn a code into a quality."""

from typing import Literal, get_args

from revtools.errors import require_choice

Scheme = Literal["effect", "liu-college", "liu-elementary"]
Labels = Literal["predicted", "gold"]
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

VERDICTS = ("helped", "did-not-help", "unsure")
REASONS_BY_VERDICT = {
    "helped": {
        "supports": "adds a fact, quotation or example that backs its point",
        "explains": "says why a point holds, or what the evidence shows",
        "answers": "takes up an opposing view",
        "sharpens": "makes the thesis or a point clearer or more exact",
        "corrects": "fixes errors of spelling, grammar or punctuation",
        "trims": "cuts something that did nothing for the essay",
    },
    "did-not-help": {
        "unrelated": "adds something beside the point",
        "contradicts": "adds something that works against the writer's own point",
        "repetitive": "says again what the essay already says",
        "padding": "adds words that say nothing",
        "errors": "brings in errors of spelling, grammar or punctuation",
        "weakens": "cuts evidence or reasoning that a point needed",
        "blurs": "makes the thesis or a point vaguer",
    },
}
VERDICT_OF_REASON = {reason: verdict for verdict, reasons in REASONS_BY_VERDICT.items() for reason in reasons}
UPTAKE = ("removed", "changed", "nearby", "untouched", "general")
ADDRESSED = ("yes", "partly", "no")

CODES_BY_PURPOSE = {
    "evidence": ("relevant", "irrelevant", "repeated", "non-text-based", "minimal"),
    "reasoning": ("lce", "not-lce", "paraphrase", "generic", "commentary", "minimal"),
}
JUDGED = tuple(CODES_BY_PURPOSE)
CODES = tuple(dict.fromkeys(code for codes in CODES_BY_PURPOSE.values() for code in codes))
REASON_OF_CODE = {
    "relevant": "supports",
    "lce": "explains",
    "irrelevant": "unrelated",
    "commentary": "unrelated",
    "repeated": "repetitive",
    "paraphrase": "repetitive",
    "generic": "padding",
}
"""For an addition or a modification. The other codes have no reason that says the same."""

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


def purposes_of(code: str | None) -> list[str]:
    return [purpose for purpose, codes in CODES_BY_PURPOSE.items() if code in codes]


def quality_of(code: str, op: str, scheme: Scheme) -> str:
    successful = code in _GOOD_CODES[scheme]
    if scheme == "effect" and op == "delete":
        successful = not successful and code != "minimal"
    return "successful" if successful else "unsuccessful"


def require_options(labels: Labels | None = None, scheme: Scheme | None = None) -> None:
    require_choice("--labels", labels, get_args(Labels))
    require_choice("--scheme", scheme, SCHEMES)
