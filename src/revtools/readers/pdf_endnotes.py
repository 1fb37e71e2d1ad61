"""The endnotes of a PDF, which stand pages away from their marks."""

import re
from itertools import pairwise
from statistics import median

from revtools.readers.pdf_page import LOWER, RAISED, PdfLine
from revtools.text.lines import is_closed, is_references_heading, is_short

_HEADING = re.compile(r"(?i)(end ?)?notes:?")
_OPENING = re.compile(r"\d{1,4}(?!\d)|[ivxl]{1,8}(?![a-z])")


def without_endnotes(lines: list[PdfLine]) -> list[PdfLine]:
    """Notes open with the raised numbers above them, from 1 or i, and are in smaller type or under their heading."""
    # A number after punctuation is taken first, since one after a letter may be a power, as in "km²".
    marks: dict[str, tuple[int, re.Match[str]]] = {}
    found = [(place, mark) for place, line in enumerate(lines) for mark in RAISED.finditer(line.text)]
    for place, mark in sorted(found, key=lambda each: each[1].string[: each[1].start()][-1:].isalnum()):
        marks.setdefault(re.split("[,–-]", mark[1].translate(LOWER))[0], (place, mark))
    kept = [line._replace(text=line.text.translate(LOWER)) for line in lines]
    notes, numbers = _notes(kept, {number: place for number, (place, _) in marks.items()})
    for place, mark in sorted(map(marks.__getitem__, numbers), key=lambda each: -each[1].start()):
        kept[place] = kept[place]._replace(text=kept[place].text[: mark.start()] + kept[place].text[mark.end() :])
    return [line for place, line in enumerate(kept) if place not in notes and line.text]


def _notes(lines: list[PdfLine], marked: dict[str, int]) -> tuple[set[int], set[str]]:
    """The places of the notes' lines, and the notes' numbers. `marked` has the place of each raised number."""
    places, numbers = set[int](), set[str]()
    small = 0.95 * median(lines[place].size for place in marked.values()) if marked else 0
    for place, (above, line) in enumerate(pairwise(lines), 1):
        number = opening[0] if (opening := _OPENING.match(line.text)) else ""
        opens = marked.get(number, place) < place and number not in numbers
        if numbers:
            if not opens and _starts_section(above, line, small):
                break
        elif not (opens and number in ("1", "i")):
            continue
        elif _HEADING.fullmatch(above.text):
            places.add(place - 1)
        elif line.size > small or is_references_heading(above.text):
            continue
        places.add(place)
        numbers |= {number} if opens else set()
    return places, numbers


def _starts_section(above: PdfLine, line: PdfLine, small: float) -> bool:
    """An appendix or a bibliography may follow the notes, in larger type, on a new page or under a heading."""
    if is_references_heading(line.text) or above.size <= small < line.size:
        return True
    heading = is_short(line.text, 4) and line.text[0].isupper() and line.text[-1].isalpha()
    return line.size > small and is_closed(above.text) and (heading or line.page > above.page)
