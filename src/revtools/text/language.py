"""Whether a text is English, the one language that the bundled models know."""

import re
from functools import cache
from typing import Any

from revtools.text.normalise import encodable

# Common in English, and in no neighbouring language, as `is`, `we`, `to` and `for` are.
_COMMON = frozenset(
    """the and that it with this they not have you would can their because should from more if there about when what
    people our were she his which its than been could some them these""".split()
)
_PLAINLY_ENGLISH = 0.06  # Their share of the letters. Most essays have twice that.
_PIECES, _PIECE = 5, 1000
_LEAST_BYTES = 20
_ODDS = 50


def is_english(text: str) -> bool:
    """True unless another language is far likelier: a few words, or a learner's spelling, prove nothing."""
    if len(text) > _PIECES * _PIECE:  # From all over, so that an abstract or a reference list cannot decide.
        text = " ".join(text[start : start + _PIECE] for start in range(0, len(text), len(text) // _PIECES))
    words = re.findall(r"[^\W\d_]+", text.lower())
    # The identifier takes half a second to load, which no English essay should pay.
    common = sum(len(word) for word in words if word in _COMMON)
    size = len("".join(words).encode())
    if size < _LEAST_BYTES or common >= _PLAINLY_ENGLISH * size:
        return True
    ranked = dict(_identifier().rank(encodable(text.lower())))
    ranked.pop("zxx", None)  # Its code for figures and formulas.
    return bool(max(ranked.values()) < _ODDS * ranked["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
