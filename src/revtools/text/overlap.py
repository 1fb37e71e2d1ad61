"""Whether two texts are versions of one essay."""

import re

# No two writers of ArgRewrite, who all have one topic, share a tenth of their three-word phrases.
_LEAST_SHARED = 0.15
_WORDS_TO_TELL = 20
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


def have_much_in_common(one: str, other: str) -> bool:
    """Texts that are too short to tell get the benefit of the doubt."""
    few, many = sorted(map(_phrases, (one, other)), key=len)
    return len(many) < _WORDS_TO_TELL or len(few & many) >= max(1, _LEAST_SHARED * len(few))


def are_copies(one: str, other: str) -> bool:
    """The same draft, but for a few words or for how it was saved."""
    few, many = sorted(map(_phrases, (one, other)), key=len)
    return len(few & many) >= 0.9 * len(many)


def _phrases(text: str) -> set[tuple[str, str, str]]:
    words = ["", *_WORD.findall(text.casefold()), ""]
    return set(zip(words, words[1:], words[2:], strict=False))
