"""Opening a PDF within the limits on size."""

import re
import zlib
from contextlib import closing, suppress

import pypdfium2

from revtools import limits
from revtools.errors import RecordError
from revtools.readers.content import Content
from revtools.readers.files import parsing, require_draft_length
from revtools.readers.ligatures import spelled_out
from revtools.readers.pdf_layout import paragraphs_of
from revtools.readers.pdf_page import PageReader, PdfLine
from revtools.readers.symbols import UNREADABLE


def pdf_content(data: bytes) -> Content:
    _require_small_streams(data)
    pages, scans = _pages(data)
    if not (paragraphs := spelled_out(paragraphs_of(pages))):
        raise RecordError(
            "it has no text, so it is probably a scan. Use the file that the essay was typed in, or run OCR on it "
            "first (ocrmypdf does that)."
        )
    unread = [f"page {number + 1}, which is a picture" for number in scans]
    if count := sum(paragraph.count(UNREADABLE) for paragraph in paragraphs):
        unread.append(f"{count:,} of its characters, shown as {UNREADABLE}")
    return Content(paragraphs, (), unread)


def _require_small_streams(data: bytes) -> None:
    """PDFium inflates a stream whole, so the sizes are taken first, a piece at a time."""
    total = 0
    for piece in re.split(rb"(?<!end)stream\r?\n", data)[1:]:
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            while total <= limits.UNPACKED_BYTES and (size := len(inflater.decompress(piece, 2**22))):
                total, piece = total + size, inflater.unconsumed_tail
    if total > limits.UNPACKED_BYTES:
        raise RecordError(
            f"unpacked, it is over the limit of {limits.UNPACKED_BYTES // 2**20} MiB. Save it without its pictures."
        )


def _pages(data: bytes) -> tuple[list[list[PdfLine]], list[int]]:
    """The lines of each page, and the numbers of those that have a picture and no text."""
    pages, scans, length, reader = [], [], 0, PageReader()
    with parsing("a PDF"):
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" not in str(error):
                raise
            raise RecordError("it is locked with a password. Open it, and save a copy without the password.") from None
        with closing(document):
            if len(document) > limits.PDF_PAGES:
                raise RecordError(f"it is over the limit of {limits.PDF_PAGES:,} pages. Compare a chapter at a time.")
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    length += text.count_chars()
                    require_draft_length(length)
                    pages.append(reader.lines(text, number, page.get_height()))
                    if not pages[-1] and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                        scans.append(number)
    return pages, scans
