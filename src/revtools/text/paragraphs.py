"""Which line breaks end a paragraph, and which are hard wraps."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from revtools.text.hidden_breaks import Stop, hidden_breaks
from revtools.text.lines import is_closed, is_greeting, is_references_heading, is_title_case
from revtools.text.normalise import LINE_BREAKS, plain

Span = tuple[int, int]

_LINE = re.compile(f"([^{LINE_BREAKS}]*)(?:\r{{0,2}}\n|[{LINE_BREAKS}]|\\Z)")
_LIST_ITEM = re.compile(r"[•◦▪●‣]|(?:[-*]|#+|\d{1,2}[.)]|\[\d+\]) ")
_SPACE_AFTER_STOP = re.compile(r"[.!?]['\])]?\s+")
_NEARBY = 100
_NARROWEST_PAGE, _WIDEST_PAGE = 30, 200
_RAGGEDNESS = 0.02
# Rough advances in a proportional face, in which a PDF's lines are equally long though their characters are not.
_ADVANCES = {" ijl.,:;'!|": 0.27, "frtI()-": 0.34, "cszk": 0.45, "mwMW%—": 0.8, "ABCDEFGHKNOPQRSTUVXYZ": 0.67}
_ADVANCE = {character: advance for characters, advance in _ADVANCES.items() for character in characters}


class Line(NamedTuple):
    span: Span
    text: str
    """As typed, with its indent."""
    words: str
    """Plain and trimmed."""
    blanks_before: int

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def visible_lines(text: str) -> list[Line]:
    lines, blanks = [], 0
    for match in _LINE.finditer(text):
        if words := plain(match[1]).strip():
            lines.append(Line(match.span(1), match[1].rstrip(), words, blanks))
        blanks = 0 if words else blanks + 1
    return lines


def paragraph_spans(text: str, other: str = "") -> list[Span]:
    """`other` is another draft of the essay, which settles some breaks that this one's wrapping hides."""
    lines = visible_lines(text)
    wraps, hides_breaks = _wraps(lines)
    if hides_breaks:
        runs = [[line.words for line in run] for run in _runs(lines, wraps)]
        wraps -= hidden_breaks(runs, _plain_stops(other))
    return [(run[0].span[0], run[-1].span[1]) for run in _runs(lines, wraps)]


def _runs(lines: Sequence[Line], wraps: set[int]) -> list[Sequence[Line]]:
    starts = [number for number in range(len(lines)) if number not in wraps]
    return [lines[first:end] for first, end in pairwise([*starts, len(lines)])]


def _wraps(lines: Sequence[Line]) -> tuple[set[int], bool]:
    """The lines that carry on the paragraph of the line before, and whether some may only seem to."""
    wraps = _stray_breaks(lines)
    if not (page := _Page.of(lines)):
        return wraps, False
    first = 0
    for number in range(1, len(lines)):
        if page.carries_on(lines[first], lines[number - 1], lines[number]):
            wraps.add(number)
        else:
            first = number
    return wraps, not page.marks_paragraphs


def _plain_stops(text: str) -> Iterator[Stop]:
    """The stops that plainly do, or plainly do not, end a paragraph."""
    lines = visible_lines(text)
    wraps, hides_breaks = _wraps(lines)
    runs = ["\n".join(line.words for line in run) for run in _runs(lines, wraps)]
    yield from (Stop(before[-_NEARBY:], after[:_NEARBY], True) for before, after in pairwise(runs))
    for run in runs:
        for stop in _SPACE_AFTER_STOP.finditer(run):
            if not (hides_breaks and "\n" in stop[0]):
                place = stop.end()
                yield Stop(run[max(0, place - _NEARBY) : place], run[place : place + _NEARBY], False)


def _stray_breaks(lines: Sequence[Line]) -> set[int]:
    """Where blank lines part the paragraphs, a single break in mid-sentence is a wrap whatever the lines' lengths."""
    if not any(line.blanks_before for line in lines[1:]):
        return set()
    return {
        number
        for number, (line, following) in enumerate(pairwise(lines), 1)
        if not following.blanks_before
        and _is_cut(line, following)
        and not _is_salutation(line)
        and (len(line.words) >= _NARROWEST_PAGE or line.words.endswith("-"))
    }


def _is_salutation(line: Line) -> bool:
    return is_greeting(line.words) and line.words[-1] in ",:" and len(line.words.split()) < 7


def _is_cut(line: Line, following: Line) -> bool:
    return not is_closed(line.words) and following.words[0].islower()


def _reach(line: Line, following: Line) -> str:
    """The line as it would have been with one more word."""
    return f"{line.text} {following.text.split(maxsplit=1)[0]}"


def _proportional(text: str) -> float:
    return sum(_ADVANCE.get(character, 0.5) for character in text)


class _Page(NamedTuple):
    """How a wrapped draft is laid out, judged from the lines that stop in mid-sentence."""

    measure: Callable[[str], float]
    margin: float
    """A line is full if the next word would have reached this."""
    widest: float
    spacing: int
    """Blank lines between the lines of a paragraph."""
    indent: int
    marks_paragraphs: bool
    """With blank lines or indents."""
    throughout: bool
    """Wrapped all over, and not just in a pasted passage."""

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "_Page | None":
        unclosed = [pair for pair in pairwise(lines) if not is_closed(pair[0].words)]
        if not unclosed:
            return None
        spacing = Counter(after.blanks_before for _, after in unclosed).most_common(1)[0][0]
        unclosed = [pair for pair in unclosed if pair[1].blanks_before == spacing]
        usual = _weighted_median([len(line.text) for line, _ in unclosed])
        slack = min(usual / 4, 25)
        full = [
            pair for pair in unclosed if len(_reach(*pair)) >= usual - slack and len(pair[0].text) <= usual + slack + 8
        ]
        cut = sum(_is_cut(*pair) for pair in full)
        share = sum(len(line.text) for line, _ in full) / sum(len(line.text) for line in lines[:-1])
        if spacing or cut < 1 + (usual > _WIDEST_PAGE):
            # Students leave out full stops and capitals, so here it takes a run of lines of one length.
            if len(full) < 3 or share < 0.5 or usual < 10 or (spacing and cut < 3):
                return None
        elif share < 0.25 and (cut < 2 or not _NARROWEST_PAGE <= usual <= _WIDEST_PAGE):
            return None
        sure = [pair for pair in full if _is_cut(*pair)] or full
        measure, margin, widest = max((_margins(sure[:400], each) for each in (len, _proportional)), key=_tightness)
        indent = Counter(after.indent for _, after in sure).most_common(1)[0][0]
        starts = (after for line, after in pairwise(lines) if is_closed(line.words))
        marked = any(line.blanks_before > spacing or line.indent > indent for line in starts)
        return cls(measure, margin, widest, spacing, indent, marked, share >= 0.25)

    def carries_on(self, first: Line, line: Line, following: Line) -> bool:
        """`first` began the paragraph that `line` is in."""
        closed, length = is_closed(line.words), self.measure(line.text)
        full = self.measure(_reach(line, following)) >= self.margin
        overlong = length > 1.15 * self.widest and " " in line.words
        if following.blanks_before > self.spacing:  # A page may end in mid-sentence.
            return self.throughout and full and _is_cut(line, following) and not self.marks_paragraphs
        if _LIST_ITEM.match(following.words) and (closed or not full or _LIST_ITEM.match(first.words)):
            return False
        if line is first and _is_salutation(line):
            return False
        if is_references_heading(line.words) or is_references_heading(following.words):
            return following.words[0].islower()
        if _is_cut(line, following):
            # A line may be out of shape because it was edited after wrapping.
            return (full and not overlong) or (self.throughout and (line is not first or length > 0.7 * self.widest))
        if (
            following.indent > max(self.indent, first.indent if line is first else 0)
            and not following.words[0].islower()
        ):
            return False
        # Where paragraphs are marked, a line may end a little early: `fmt` evens lines out, and stops take two spaces.
        if not full and not (self.marks_paragraphs and self.throughout and length > 0.85 * self.widest):
            return False
        if overlong or not self.throughout:
            return line is not first and (self.marks_paragraphs if overlong else True)
        return not (line is first and not self.marks_paragraphs and not closed and _is_heading(line, following))


def _is_heading(line: Line, following: Line) -> bool:
    words = line.words.split()
    whole = (
        words[-1][0].isupper() and words[-1][-1].isalnum() and line.words.count(" '") == 0 and ". " not in line.words
    )
    return whole and is_title_case(line.words) and not is_title_case(following.words)


def _weighted_median(lengths: list[int]) -> int:
    """Short lines count for less, so that a heading does not set the width; endless ones count no more than a page."""
    lengths = sorted(lengths)
    totals = list(accumulate(min(length, _WIDEST_PAGE) for length in lengths))
    return next(length for length, total in zip(lengths, totals, strict=True) if 2 * total >= totals[-1])


def _margins(
    wraps: Sequence[tuple[Line, Line]], measure: Callable[[str], float]
) -> tuple[Callable[[str], float], float, float]:
    reaches = sorted(measure(_reach(*pair)) for pair in wraps)
    lengths = sorted(measure(line.text) for line, _ in wraps)
    odd = len(wraps) // 12
    widest = lengths[-1 - odd]
    if measure is len and reaches[odd] > widest:  # One margin explains every wrap.
        return measure, max(length for length in lengths if length < reaches[odd]) + 0.01, widest
    return measure, min(reaches[odd], widest) * (1 - _RAGGEDNESS), widest


def _tightness(margins: tuple[Callable[[str], float], float, float]) -> float:
    return min(margins[1] / margins[2], 1)
