"""The copy in which sentences are compared: blind to white space, quote style and mojibake."""

import re
import unicodedata

QUOTES = "\"'`‘’‚‛“”„‟‹›«»′″´ʼ＂＇"
INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
"""Controls and format characters that `str.isspace` does not count, as the inside of a character class."""
LINE_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"

_TYPOGRAPHY = {"…": "...", "‐": "-", "‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_TYPOGRAPHIC = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
_QUOTE = re.compile(f"[{QUOTES}]+")
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_ORDINARY = re.compile("[\x00-\x7f\xa0‘’“”–—…]*")
# Misread UTF-8 is a run of characters outside ASCII, or a lone lead byte whose no-break space became a plain one.
_SUSPECT = re.compile("[^\x00-\x7f]{2}|[ÂÃ]")
# A short run at a time, since normalising is quadratic in a run of combining marks.
_ACCENTED = re.compile("[A-Za-z]?[\xc0-\u1fff\u2100-\U0010ffff]{1,200}")
_GAP = re.compile(r"([\s-]+)")
_BREAK = re.compile(f"[{LINE_BREAKS}]")
_WORD = re.compile(r"[^ \t\r\n]{1,400}")
_LOST_SPACE = re.compile(r"(?<=[ÂÃ])(?<![A-Z]Ã)(?=[ \t\r\n]|\Z)")


def plain(text: str) -> str:
    """The text with mojibake repaired, one kind of quote, and no invisible characters."""
    if not (text := text.replace('"', "'").replace("`", "'")).isascii():
        text = _ACCENTED.sub(lambda match: unicodedata.normalize("NFC", match[0]), repaired(text))
        text = _TYPOGRAPHIC.sub(lambda match: _TYPOGRAPHY[match[0]], text)
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return text if text.isascii() and "''" not in text else _QUOTE.sub("'", text)


def repaired(text: str) -> str:
    if text.isascii() or _ORDINARY.fullmatch(text) or not _SUSPECT.search(text):
        return text
    from ftfy import fix_encoding

    # Word by word, since pasted text mixes layers, and so that a word reads the same in whatever sentence it stands.
    return _WORD.sub(
        lambda word: word[0] if word[0].isascii() else fix_encoding(word[0]), _LOST_SPACE.sub("\xa0", text)
    )


def encodable(text: str) -> str:
    """With a question mark for each lone surrogate, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def straightened(text: str) -> str:
    """As tokenizers take it: on one line, with straight quotes. Unlike `plain`, it tells double from single."""
    return " ".join(encodable(text.translate(_STRAIGHT_QUOTES)).split())


def skeleton(plain_text: str) -> str:
    """What two sentences that are the `same` have in common."""
    return "".join(plain_text.split()).replace("-", "").replace("'", "")


def same(old: str, new: str) -> bool:
    """Whether two plain texts differ in white space alone.

    A space inside a word is spelling, so "alot" is not "a lot", unless a line ends there: wrapping may cut a word.
    """
    if old == new or old.split() == new.split():
        return True
    if skeleton(old) != skeleton(new):
        return False
    (old_letters, old_gaps), (new_letters, new_gaps) = _gaps(old), _gaps(new)
    if old_letters != new_letters:
        return False
    for place in old_gaps.keys() | new_gaps.keys():
        gaps = old_gaps.get(place, ""), new_gaps.get(place, "")
        hyphens = [gap.count("-") for gap in gaps]
        in_word = place > 0 and old_letters[place - 1].isalpha() and old_letters[place : place + 1].isalpha()
        if in_word and any(
            _BREAK.search(gap) and gap.strip() in ("", "-") and not other for gap, other in (gaps, gaps[::-1])
        ):
            continue
        if hyphens[0] != hyphens[1] or (in_word and not all(gaps)):
            return False
    return True


def _gaps(text: str) -> tuple[str, dict[int, str]]:
    """The text without spaces and hyphens, and the runs of those by where they stood."""
    pieces = _GAP.split(re.sub(r"'(\s+')+", "'", text))
    gaps, place = {}, 0
    for piece, gap in zip(pieces[::2], pieces[1::2], strict=False):
        place += len(piece)
        gaps[place] = gap
    return "".join(pieces[::2]), gaps
