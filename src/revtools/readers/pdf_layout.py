"""The paragraphs of a PDF, recovered from where its lines stand."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from revtools.readers.pdf_endnotes import without_endnotes
from revtools.readers.pdf_page import PdfLine

_PAGE_NUMBER = re.compile(r"\W*(page\s*)?\d{1,4}(\s*(of|/)\s*\d{1,4})?[\s\]–—-]*", re.IGNORECASE)
_CLOSED = re.compile(r"[.!?…:][\"'”’)\]]*$")
_ENDING = re.compile(r"ings?|a?[st]ions?|ments?|ness|i?ty|ous|(al)?ly|ble|tive|e[dr]|ies")
"""The last syllables of a word, which stand in no compound."""
_BULLET = re.compile(r"\A[•◦▪●○■‣\uf0a7\uf0b7]\s*")
"""The last two are Word's, from symbol fonts."""


def paragraphs_of(pages: list[list[PdfLine]]) -> list[str]:
    if not (lines := without_endnotes(_without_headers_and_footers(pages))):
        return []
    layout = _Layout(lines)
    paragraphs = [[lines[0]]]
    for below, following in zip(lines[1:], [*lines[2:], None], strict=False):
        if _BULLET.match(below.text) or layout.ends(paragraphs[-1], below, following):
            paragraphs.append([])
        paragraphs[-1].append(below)
    words = Counter(re.findall(r"\w+(?:-\w+)*", " ".join(line.text for line in lines).lower()))
    texts = [[line.text for line in paragraph] for paragraph in paragraphs]
    return [_BULLET.sub("", paragraph) for paragraph in _unwrapped(texts, words)]


def _without_headers_and_footers(pages: list[list[PdfLine]]) -> list[PdfLine]:
    """Leave out page numbers, and the headers and footers that pages repeat."""

    def outermost(page: list[PdfLine]) -> list[PdfLine]:
        ordered = sorted(page, key=lambda line: line.baseline)
        return ordered[:1] + ordered[-1:]

    def shape(line: PdfLine) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.baseline)

    seen = defaultdict(set)
    edges = {line for page in pages for line in [*outermost(page), *(line for line in page if line.in_margin)]}
    for line in edges:
        seen[shape(line)].add(line.page)

    def is_header_or_footer(line: PdfLine) -> bool:
        if line not in edges:
            return False
        if _PAGE_NUMBER.fullmatch(line.text):
            return True
        if len(seen[shape(line)]) > max(1, len(pages) / 3) and (line.in_margin or not _CLOSED.search(line.text)):
            return True
        return line.in_margin and bool(re.fullmatch(rf"\D{{1,40}} {line.page + 1}", line.text))  # MLA's "Ruiz 1".

    return [line for page in pages for line in page if not is_header_or_footer(line)]


class _Layout:
    def __init__(self, lines: list[PdfLine]) -> None:
        self.right = max(line.right for line in lines)
        self.left = min(line.left for line in lines)
        self.height = median(line.height for line in lines)
        steps = [(above, step) for above, below in pairwise(lines) if (step := self._step(above, below))]
        running = [step for above, step in steps if self._is_full(above) and not _CLOSED.search(above.text)]
        self.leading = median(running) if running else min([1.2 * self.height, *(step for _, step in steps)])
        if not running:  # No line was wrapped, so the longest says nothing about the margin.
            self.right = float("inf")
        # Where space parts the paragraphs, a line that merely ends short does not.
        ends = [step for above, step in steps if not self._is_full(above) and _CLOSED.search(above.text)]
        self.spaced = bool(ends) and all(map(self._is_gap, ends))
        self.indented = any(
            above.left - below.left > 0.8 * self.height and self._is_full(above) and not _CLOSED.search(above.text)
            for above, below in pairwise(lines)
        )
        """Whether paragraphs have their first lines set in."""

    def ends(self, paragraph: list[PdfLine], below: PdfLine, following: PdfLine | None) -> bool:
        """Whether a paragraph ends before the line below it."""
        above = paragraph[-1]
        step = self._step(above, below)
        closed = bool(_CLOSED.search(above.text))
        if not closed and below.text[0].islower() and not (step and step > 1.8 * self.leading):
            return False
        if step and self._is_gap(step):
            return True
        if (step or above.page < below.page) and self._indent_starts_paragraph(paragraph, below, following, closed):
            return True
        if step and self.spaced and closed:
            return False
        word_would_fit = above.right + below.first_word + 0.45 * above.height < self.right
        return word_would_fit and (closed or not self._is_full(above))

    def _indent_starts_paragraph(
        self, paragraph: list[PdfLine], below: PdfLine, following: PdfLine | None, closed: bool
    ) -> bool:
        first, above, least = paragraph[0], paragraph[-1], 0.8 * self.height
        shift = below.left - above.left
        if len(paragraph) > 1:
            # The lines after the first share one edge, in a block quotation and under a hanging indent too.
            return shift > least or (shift < -least and (closed or first.left < above.left - least))
        if abs(shift) > least:  # A second line may hang, but not as far in as a centred heading.
            return closed and shift > 5 * self.height
        runs_back = following is not None and following.left < below.left - least and self._is_full(below)
        return self.indented and above.left > self.left + least and (closed or runs_back)

    def _is_full(self, line: PdfLine) -> bool:
        return line.right - self.left > 0.8 * (self.right - self.left)

    def _is_gap(self, step: float) -> bool:
        return step > self.leading + 0.2 * self.height

    @staticmethod
    def _step(above: PdfLine, below: PdfLine) -> float:
        """How far down the next line is; 0 if it starts another page or column."""
        return max(0, above.baseline - below.baseline) if above.page == below.page else 0


def _unwrapped(paragraphs: list[list[str]], words: Counter[str]) -> list[str]:
    """A hyphen that ends a line is the writer's own, unless the program was breaking words to fit."""

    def halves(above: str, below: str) -> tuple[str, str] | None:
        head, tail = re.search(r"([^\W\d]+)-$", above[-60:]), re.match(r"[a-z]+", below)
        return (head[1].lower(), tail[0]) if head and tail else None

    def evidence(head: str, tail: str) -> int:
        """Above 0 if the draft has the word whole elsewhere, below 0 if it has it with the hyphen."""
        return bool(words[head + tail] or _ENDING.fullmatch(tail)) - bool(words[f"{head}-{tail}"])

    broken = [pair for lines in paragraphs for above, below in pairwise(lines) if (pair := halves(above, below))]
    fragments = Counter(half for pair in broken for half in pair)
    breaks_words = any(evidence(*pair) > 0 for pair in broken)

    def ending(above: str, below: str) -> str:
        if pair := halves(above, below):
            both_are_words = all(words[half] > fragments[half] and len(half) > 2 for half in pair)
            whole = evidence(*pair) > 0 or (evidence(*pair) == 0 and breaks_words and not both_are_words)
            return above[:-1] if whole else above
        if above.endswith("\xad"):
            return above[:-1]
        return above if re.search(r"[^\s-](--?|[–—/])$", above[-3:]) or re.match(r"—\S", below) else f"{above} "

    return ["".join(ending(*pair) for pair in pairwise(lines)) + lines[-1] for lines in paragraphs]
