"""The lines of a PDF's pages, without their watermarks, line numbers and footnotes."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_uint
from itertools import pairwise
from math import atan2, hypot, sin
from statistics import median_low
from typing import Any, NamedTuple

from pypdfium2 import raw

from revtools.readers.symbols import UNREADABLE

# PDFium's marks for a hyphen that ends a line.
_LINE_END_HYPHENS = "\x02\ufffe"
_GONE = "\0"
"""Stands for a character that is left out, so that the others keep their numbers."""
_NO_CHARACTER = re.compile("[\0\x01\x03-\x08\x0b\x0c\x0e-\x1f]")
_ACCENTS = dict(
    zip(
        "´`¨ˆ^˜~¸ˇ˘˚˝¯˙˛",
        "\u0301\u0300\u0308\u0302\u0302\u0303\u0303\u0327\u030c\u0306\u030a\u030b\u0304\u0307\u0328",
        strict=True,
    )
)
_WORD = re.compile(f"[^\\s{_GONE}]+")
_LINE = re.compile(f"[^\\s{_GONE}][^\r\n{_LINE_END_HYPHENS}]*[{_LINE_END_HYPHENS}]?")
_PAGE_NUMBER = re.compile(r"\d+ *(?:\r|\Z)")
_MARGIN = 72
"""Points. Headers and footers stand within an inch of the edge."""
_NUMERALS = "0123456789ivxl,–-"
_STAND_INS = "".join(chr(0x100000 + ord(sign)) for sign in _NUMERALS)
_RAISE, LOWER = str.maketrans(_NUMERALS, _STAND_INS), str.maketrans(_STAND_INS, _NUMERALS)
RAISED = re.compile(f" ?([{_STAND_INS}]+)")
"""A raised number that has no footnote is in private characters, until it is known whether it has an endnote."""


class PdfLine(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    baseline: float
    height: float
    size: float
    first_word: float
    """The width of its first word."""
    in_margin: bool


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom


class PageReader:
    """Reads pages in order, since line numbers and a long footnote carry on from one to the next."""

    def __init__(self) -> None:
        self.numbered = False
        self.open_note_size = 0.0

    def lines(self, page: Any, number: int, page_height: float) -> list[PdfLine]:
        """`page` is PDFium's text page."""
        self.page = page.raw
        codes = (raw.FPDFText_GetUnicode(self.page, index) for index in range(page.count_chars()))
        text = _NO_CHARACTER.sub(UNREADABLE, "".join(chr(code) if code < 0x110000 else UNREADABLE for code in codes))
        text = _without(text, self._watermarks(text))
        text = _without(text, self._line_numbers(text))
        raised = list(self._raised_numbers(text))
        text = self._with_accents(_without(text, self._footnotes(text, raised)))
        text = _changed(text, (each[:2] for each in raised), lambda number: number.translate(_RAISE))
        lines: list[PdfLine] = []
        for match in _LINE.finditer(text):
            words = match[0].rstrip(f" \t\xa0{_GONE}")
            size = max(self._size(match.start()), self._size(match.start() + len(words) - 1))
            first, word_end, last = (
                self._box(match.start() + offset)
                for offset in (0, len(re.split(r"\s|(?<=\w[-–—/])", words, maxsplit=1)[0]) - 1, len(words) - 1)
            )
            words = re.sub(f"[{_LINE_END_HYPHENS}]", "-", re.sub(f"(?<= ){_GONE}+ ", "", words)).replace(_GONE, "")
            words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            in_margin = not _MARGIN < first.bottom + first.height / 2 < page_height - _MARGIN
            first_word = word_end.right - first.left
            line = PdfLine(
                words, number, first.left, last.right, first.bottom, first.height, size, first_word, in_margin
            )
            # A raised or lowered character makes PDFium start a new line.
            if (
                lines
                and abs(line.baseline - lines[-1].baseline) < 0.6 * lines[-1].height
                and line.left > lines[-1].left
            ):
                before = lines.pop()
                space = " " * (line.left - before.right > 0.15 * before.height and words[0] not in ".,;:)")
                line = before._replace(
                    text=before.text + space + line.text, right=line.right, size=max(before.size, size)
                )
            lines.append(line)
        return lines

    def _box(self, index: int) -> _Box:
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self.page, index, box)
        return _Box(box.left, box.bottom, box.right, box.top)

    def _size(self, index: int) -> float:
        """Of the type. A box's height also varies with its glyph."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self.page, index, matrix)
        return float(raw.FPDFText_GetFontSize(self.page, index) * hypot(matrix.a, matrix.b))

    def _watermarks(self, text: str) -> Iterator[tuple[int, int]]:
        """Words that run diagonally, and large ones that are pale or lie across others."""
        words = {word.span(): self._box(word.start()) for word in _WORD.finditer(text)}
        usual = median_low(box.height for box in words.values()) if words else 0
        matrix, colour = raw.FS_MATRIX(), [c_uint() for _ in "RGBA"]
        for (start, end), box in words.items():
            # Not PDFium's own angle, which also counts the slant of italics.
            if raw.FPDFText_GetMatrix(self.page, start, matrix) and abs(sin(2 * atan2(matrix.b, matrix.a))) > 0.3:
                yield start, end
            elif box.height > 2.5 * usual and end - start > 1:
                right = self._box(end - 1).right
                raw.FPDFText_GetFillColor(self.page, start, *colour)
                pale = min(each.value for each in colour[:3]) > 150 or 0 < colour[3].value < 160
                small = (other for other in words.values() if other.height < box.height / 2)
                if pale or any(box.left < o.left < right and box.bottom < o.bottom < o.top < box.top for o in small):
                    yield start, end

    def _line_numbers(self, text: str) -> list[tuple[int, int]]:
        """Numbers that rise in even steps, and stand to the left or the right of all the page's words."""
        words = list(_WORD.finditer(text))
        numbers = [word for word in words if word[0].isdecimal() and len(word[0]) <= 3 + 2 * self.numbered]
        if len(numbers) + self.numbered < 2 or not (others := [word for word in words if not word[0].isdecimal()]):
            return []
        left = min(self._box(word.start()).left for word in others)
        right = max(self._box(word.end() - 1).right for word in others)
        for column in (
            [word for word in numbers if self._box(word.end() - 1).right < left],
            [word for word in numbers if self._box(word.start()).left > right],
        ):
            steps = {after - before for before, after in pairwise(sorted(int(word[0]) for word in column))}
            even = 0 < len(steps) <= 1 + len(column) // 5 and min(steps) in (1, 2, 5, 10)
            if even or (column and self.numbered):
                self.numbered = True
                return [word.span() for word in column]
        return []

    def _footnotes(self, text: str, raised: list[tuple[int, int, float]]) -> Iterator[tuple[int, int]]:
        """A footnote opens with a number that stands raised above. Body text may too: "2 million" after "km²"."""
        lines = [match.start() for match in re.finditer(r"[^\s\0][^\r\n]*", text)]
        end = len(text)
        for start, stop, body in raised:
            number = re.split("[,–-]", text[start:stop].strip())[0]
            below = [first for first in lines if first > start and text.startswith(number, first)]
            # Note 1 may open with "12019 saw", but "12 Ruiz" is another note.
            below.sort(key=lambda first: text[first + len(number) : first + len(number) + 1].isdecimal())
            openings = [
                first for first in below if self._size(first) < 0.95 * body or text[first + len(number) :][:1].isupper()
            ]
            if openings and number.isdecimal():
                end = min(end, openings[0])
                yield start, stop
        if self.open_note_size:  # The rest of the last page's note is in the same small type, below this page's body.
            above = [first for first in lines if first < end and not _PAGE_NUMBER.match(text, first)]
            body_lines = [place for place, first in enumerate(above) if self._size(first) > 1.02 * self.open_note_size]
            end = above[body_lines[-1] + 1] if body_lines and body_lines[-1] + 1 < len(above) else end
        unfinished = re.search(r"[a-z,][\s\d]*\Z", text[end:][-200:])
        self.open_note_size = self._size(len(text) - len(unfinished[0])) if unfinished else 0
        yield end, len(text)

    def _raised_numbers(self, text: str) -> Iterator[tuple[int, int, float]]:
        """Each with the space before it, and the size of the type that it follows."""
        for run in re.finditer(r"(?<=[^\s\0])\s{0,3}(\d[\d,–-]{0,20}|[ivxl]{1,8}(?![a-z]))", text):
            base = self._box(run.start() - 1)
            boxes = [self._box(index) for index in range(*run.span(1))]
            if boxes[0].top < base.bottom:  # It starts a line.
                base = boxes[0]
            raised = [
                index
                for index, box in enumerate(boxes, run.start(1))
                if box.height < 0.8 * base.height and base.bottom < box.bottom < base.top
            ]
            if raised and text[raised[0]].isalnum():
                start = run.start() if raised[0] == run.start(1) else raised[0]
                yield start, raised[-1] + 1, self._size(start - 1)

    def _with_accents(self, text: str) -> str:
        """TeX draws an accent and its letter as two characters in one place."""
        characters = list(text)
        for accent in re.finditer(rf"(?=(\s{{0,2}}([{re.escape(''.join(_ACCENTS))}])\s{{0,2}}))(?<!\s)", text):
            box = self._box(accent.start(2))
            for letter, gone in (
                (accent.end(1), range(accent.start(2), accent.end(1))),
                (accent.start(1) - 1, range(accent.start(1), accent.end(2))),
            ):
                if 0 <= letter < len(text) and text[letter].isalpha():
                    under = self._box(letter)
                    if (
                        under.left < (box.left + box.right) / 2 < under.right
                        and abs(under.bottom - box.bottom) < under.height
                    ):
                        whole = text[letter].replace("ı", "i") + _ACCENTS[accent[2]]
                        characters[letter] = unicodedata.normalize("NFC", whole)[0]
                        characters[gone.start : gone.stop] = _GONE * len(gone)
                        break
        return "".join(characters)


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return _changed(text, spans, lambda gone: _GONE * len(gone))


def _changed(text: str, spans: Iterable[tuple[int, int]], change: Callable[[str], str]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = change(text[start:end])
    return "".join(characters)
