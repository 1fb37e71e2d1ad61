"""The text and comments of one draft, whatever program saved it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from revtools.errors import RecordError, log
from revtools.readers.content import Content, anchored
from revtools.readers.files import OLD_OFFICE_START, ZIP_START, File, decode, naming, require_draft_length
from revtools.readers.google_text import without_notes

_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_OTHER_EDITORS = (".doc", ".odt", ".rtf", ".pages", ".gdoc", ".wps", ".wpd")
SUFFIXES = (".txt", ".text", ".docx", ".pdf", *_MARKDOWN, *_HTML, *_OTHER_EDITORS)
"""Files that hold essays, whether or not they can be read."""

_SAVE_AGAIN = "Open it and save it as .docx."
_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_WEB_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)


class Document(NamedTuple):
    text: str
    comments: list[dict[str, Any]]
    """As `given.comments` has them, with offsets in the text."""


def read_draft(file: File, encoding: str | None = None) -> Document:
    """Paragraphs are parted by a blank line where the format knows them. Tracked changes count as accepted."""
    with naming(file.name):
        content = _content(file.read(), file.path.suffix.lower(), encoding)
        return _document(content, file)


def read_tracked_drafts(file: File) -> tuple[Document, Document]:
    """A Word file with every change rejected, and with every change accepted."""
    from revtools.readers.word import word_content

    with naming(file.name):
        data = _modern(file.read())
        old, new = word_content(data, accepted=False), word_content(data)
        unread = sorted({*old.unread, *new.unread})
        return _document(old._replace(unread=()), file), _document(new._replace(unread=unread), file)


def _document(content: Content | str, file: File) -> Document:
    text, comments = (content, ()) if isinstance(content, str) else (_joined(content.paragraphs), content.comments)
    require_draft_length(len(text))
    if isinstance(content, str) or (file.path.suffix.lower() in _MARKDOWN and not comments):
        text, comments = without_notes(text)
    elif content.unread:
        kinds = "; ".join(content.unread)
        log.warning(f"{file.name}: some text cannot be read ({kinds}). Look at those places in the file itself.")
    return Document(text, anchored(text, comments))


def _modern(data: bytes) -> bytes:
    if data.startswith(OLD_OFFICE_START):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise RecordError("it is locked with a password. Open it, and save a copy without the password.")
        raise RecordError(
            f"it is an old .doc file, or is locked with a password. {_SAVE_AGAIN[:-1]}, with no password."
        )
    return data


def _content(data: bytes, suffix: str, encoding: str | None) -> Content | str:
    """Plain text comes back as it was typed."""
    # The content decides where it can: a pipe has no suffix, and people rename files to convert them.
    if _modern(data).startswith(ZIP_START) and suffix not in (".odt", ".pages"):
        from revtools.readers.word import word_content

        return word_content(data)
    if data.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from revtools.readers.pdf import pdf_content

        return pdf_content(data)
    if data.startswith(b"{\\rtf") or suffix in _OTHER_EDITORS:
        raise RecordError(f"{suffix if suffix in _OTHER_EDITORS else '.rtf'} files cannot be read. {_SAVE_AGAIN}")
    if data.startswith(_PICTURE_STARTS):
        raise RecordError("it is a picture. Use the file that the essay was typed in, or run OCR on it first.")
    if suffix in (".docx", ".pdf"):
        raise RecordError(f"it is damaged, or not a {suffix} file. Save or download it again.")
    if suffix not in _HTML:
        require_draft_length(len(data) // 4)  # No character takes more bytes.
    text = decode(data, encoding)
    if suffix in _MARKDOWN:
        from revtools.readers.markup import markdown_content

        require_draft_length(len(text))
        return markdown_content(text)
    if suffix in _HTML or _WEB_PAGE.match(text):
        from revtools.readers.markup import html_content

        return html_content(text)
    return text


def _joined(paragraphs: Sequence[str]) -> str:
    # Hard-wrapped text that was pasted into an editor has a paragraph a line. It is left as lines, to be unwrapped.
    lines = [paragraph.strip() for paragraph in paragraphs]
    broken = sum(len(one) > 30 and one[-1].isalpha() and other[:1].islower() for one, other in pairwise(lines))
    if broken > max(1, sum(map(bool, lines)) / 4):
        return "\n".join(paragraphs).strip()
    return "\n\n".join(filter(None, lines))
