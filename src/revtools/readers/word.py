"""Word files, read from their XML so that tracked changes give both drafts."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from xml.etree.ElementTree import TreeBuilder
from xml.parsers import expat

from revtools import limits
from revtools.errors import RecordError
from revtools.readers.content import Content, MarginComment, visible
from revtools.readers.equations import linear
from revtools.readers.files import decode, open_zip, parsing, read_member, require_draft_length, require_few_tags
from revtools.readers.markup import html_content
from revtools.readers.symbols import UNREADABLE, is_symbol_font, symbol

_KIND = "a .docx file"
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_INSERTED, _DELETED = ("ins", "moveTo"), ("del", "moveFrom")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A second copy of a text box or an emoji for old programs, earlier formatting, and reading aids above the line.
_NOT_TEXT = {"Fallback", "rPrChange", "pPrChange", "rt"}
_UNREAD = {"OLEObject": "an embedded object, such as an old equation", "relIds": "a SmartArt diagram"}
OUR_AUTHOR = "revtools"
_COMMENT_MARKS = ("commentRangeStart", "commentRangeEnd", "commentReference")
_DEPTH = 4 * limits.NESTING

Attributes = dict[str, str]
Mark = tuple[str, str]
"""Its kind, and its comment's id."""


def word_content(data: bytes, *, accepted: bool = True, embedded: bool = False) -> Content:
    """The body with every change accepted, or else rejected. Headers and footnotes are left out."""
    package = _Package(data, embedded)
    body, notes = _Body(package, _DELETED if accepted else _INSERTED), _Body(package, _DELETED)
    package.parse(package.main, body.start, body.end, body.text)
    package.parse("word/comments.xml", notes.start, notes.end, notes.text)
    body.end_paragraph()
    only_pictures = accepted and body.pictures and not body.visible
    if only_pictures and not "".join(word_content(data, accepted=False).paragraphs).strip():
        raise RecordError("it holds pictures and no text. Use the file that the essay was typed in, or run OCR first.")
    comments = []
    for comment, text in notes.comments.items():
        start, end, mark = (body.marks.get((kind, comment)) for kind in _COMMENT_MARKS)
        comments.append(MarginComment(text, start, mark if end is None else end))
    return Content(body.paragraphs, comments, sorted(body.unread))


class _Package:
    def __init__(self, data: bytes, embedded: bool) -> None:
        self.archive, self.is_embedded = open_zip(data, _KIND), embedded
        self.members = {member.filename: member for member in self.archive.infolist()}
        if not (main := next(filter(_MAIN_PART.fullmatch, self.members), None)):
            raise RecordError("it is not a Word file. Save the essay as .docx.")
        self.main = main

    def parse(
        self,
        part: str,
        start: Callable[[str, Attributes], object],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        if part not in self.members:
            return
        xml = read_member(self.archive, self.members[part])
        require_few_tags(xml.count(b"<"))
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
        parser.StartDoctypeDeclHandler = _refuse_entities
        with parsing(_KIND):
            parser.Parse(xml, True)

    @cached_property
    def targets(self) -> dict[str | None, str]:
        links: list[Attributes] = []
        self.parse(f"word/_rels/{posixpath.basename(self.main)}.rels", lambda _, attributes: links.append(attributes))
        return {link.get("Id"): posixpath.join("/word", link.get("Target", "")) for link in links}

    def embedded(self, link: str) -> list[str]:
        """The paragraphs of a file that a web editor put in whole, for Word to convert when it opens the document."""
        part = posixpath.normpath(self.targets.get(link, "/"))[1:]
        if member := self.members.pop(part, None):  # Each is read once, so the limit on the unpacked size holds.
            data, suffix = read_member(self.archive, member), posixpath.splitext(part)[1].lower()
            if data.startswith(b"PK") and not self.is_embedded:
                return word_content(data, embedded=True).paragraphs
            if suffix in (".mht", ".mhtml"):
                return html_content(_archived_page(data)).paragraphs
            if suffix == ".txt":
                return decode(data).split("\n")
            if suffix in (".html", ".htm", ".xhtml") or re.search(rb"(?i)<(html|body|p)\b", data[:1024]):
                return html_content(decode(data)).paragraphs
        raise RecordError("some of its text is embedded in a form that cannot be read. Open it in Word and save it.")


def _archived_page(data: bytes) -> str:
    from email import message_from_bytes

    page = next(part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html")
    content = page.get_payload(decode=True)
    return decode(content if isinstance(content, bytes) else b"", page.get_content_charset())


def _refuse_entities(*_: object) -> None:
    raise ValueError("Word writes no DOCTYPE, and its entities could expand without bound")


def _local(attributes: Attributes) -> Attributes:
    return {name.rpartition(" ")[2]: value for name, value in attributes.items()}


@dataclass
class _Paragraph:
    pieces: list[str | Mark] = field(default_factory=list)
    runs_on: bool = False
    """Whether this draft lacks the paragraph's closing mark."""


class _Body:
    """One draft's text. `absent` names the tracked changes that are no part of it."""

    def __init__(self, package: _Package, absent: tuple[str, ...]) -> None:
        self.package, self.absent = package, absent
        self.open = [("", True)] * 3
        """The open elements, each with whether its text is in the draft."""
        self.unfinished = [_Paragraph()]  # One for the body, and one more inside each text box.
        self.paragraphs: list[str] = []
        self.marks: dict[Mark, int] = {}
        self.length = self.visible = 0
        self.comments: dict[str, str] = {}
        self.comment = self.font = ""
        self.equation: TreeBuilder | None = None
        self.equation_depth = 0
        self.unread: set[str] = set()
        self.pictures = False

    def start(self, tag: str, attributes: Attributes) -> None:
        name = tag.rpartition(" ")[2]
        (owner, _), (parent, shown) = self.open[-2:]
        if len(self.open) > _DEPTH:
            raise RecordError(f"its XML nests deeper than the limit of {_DEPTH} levels. Save it again.")
        if name == "oMath" and not self.equation:
            self.equation, self.equation_depth = TreeBuilder(), len(self.open)
        if name in _COMMENT_MARKS:
            self.unfinished[-1].pieces.append((name, _local(attributes).get("id", "")))
        hides = name == "vanish" and owner == "r" and not {"0", "false", "off"} & set(attributes.values())
        if self.equation:
            self.equation.start(name, _local(attributes))
        elif name in self.absent and (owner, parent) == ("pPr", "rPr"):
            self.unfinished[-1].runs_on = True
        elif hides or (name in self.absent and parent in ("rPr", "trPr")):
            self.open[-2] = owner, False  # The run or the table row that has this property.
        elif name in self.absent or name in _NOT_TEXT:
            shown = False
        elif shown:
            self._element(name, parent, owner, attributes)
        if name == "txbxContent":
            self.unfinished.append(_Paragraph())
        self.open.append((name, shown))

    def _element(self, name: str, parent: str, owner: str, attributes: Attributes) -> None:
        if name == "r":
            self.font = ""
        elif name == "rFonts" and owner == "r":
            self.font = _local(attributes).get("ascii", "")
        elif name in _CHARACTERS and parent == "r":
            self._add(" " if {"page", "column"} & set(attributes.values()) else _CHARACTERS[name])
        elif name in ("sym", "symEx"):
            sign = _local(attributes)
            self._add(symbol(sign.get("font", ""), int(sign["char"], 16)))
        elif name == "framePr" and _local(attributes).get("dropCap", "none") != "none":
            self.unfinished[-1].runs_on = True  # The large first letter is a paragraph of its own.
        elif name == "altChunk":
            for paragraph in self.package.embedded(_local(attributes).get("id", "")):
                self._add(paragraph)
                self.end_paragraph()
        elif name == "comment":
            # The notes in a file that we returned are not comments from the teacher.
            ours = _local(attributes).get("author", "").startswith(OUR_AUTHOR)
            self.comment = "" if ours else _local(attributes).get("id", "")
        elif name in _UNREAD:
            self.unread.add(_UNREAD[name])
        elif name in ("blip", "imagedata"):
            self.pictures = True

    def end(self, tag: str) -> None:
        name, shown = self.open.pop()
        if self.equation:
            element = self.equation.end(name)
            if len(self.open) == self.equation_depth:
                self.equation = None
                self._add(linear(element, self.absent) if shown else "")
        elif name == "txbxContent":
            self.unfinished.pop()
        elif name == "p":
            self.end_paragraph(shown)
        elif name == "comment":
            if self.comment:
                self.comments[self.comment] = "\n".join(self.paragraphs)
            self.paragraphs.clear()

    def text(self, text: str) -> None:
        name, shown = self.open[-1]
        if self.equation:
            self.equation.data(text)
        elif shown and name in ("t", "delText"):
            self._add("".join(symbol(self.font, ord(sign)) for sign in text) if is_symbol_font(self.font) else text)

    def end_paragraph(self, shown: bool = True) -> None:
        paragraph = self.unfinished[-1]
        if paragraph.runs_on or not shown:
            paragraph.runs_on = False
            return
        self._add("\n")
        for piece in paragraph.pieces:
            if isinstance(piece, str):
                self.visible += visible(piece)
            else:
                self.marks[piece] = self.visible
        self.paragraphs.append("".join(piece for piece in paragraph.pieces[:-1] if isinstance(piece, str)))
        self.unfinished[-1] = _Paragraph()

    def _add(self, text: str) -> None:
        if UNREADABLE in text:
            self.unread.add(f"a symbol, shown as {UNREADABLE}")
        self.unfinished[-1].pieces.append(text)
        self.length += len(text)
        require_draft_length(self.length)
