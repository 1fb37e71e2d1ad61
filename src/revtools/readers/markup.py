"""The paragraphs of HTML and Markdown, as a reader of the page would see them, and the comments of Google Docs."""

import re
from collections import Counter
from html.parser import HTMLParser

from revtools.readers.content import Content, MarginComment, visible
from revtools.readers.files import parsing, require_few_tags

_BLOCKS = re.compile(
    "p|div|h[1-6]|li|[uod]l|d[dt]|blockquote|pre|table|t[rdh]|caption|hr|body|main|section|article|aside|header|footer"
    "|address|center|figure|figcaption"
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_UNSEEN = frozenset("script style title template noscript svg xml nav del rt rp iframe select annotation".split())
# Elements whose end tag may be left out, and the start tags that then close them.
_CLOSED_BY = {"p": _BLOCKS, "li": re.compile("li"), **dict.fromkeys(("dt", "dd"), re.compile("d[dt]"))}
_CLOSED_BY |= {"tr": re.compile("tr"), **dict.fromkeys(("td", "th"), re.compile("t[rdh]"))}
# How LibreOffice, Word and Markdown's converters mark page headers, footers, footnotes and comments.
_APART = re.compile(
    r"title=(header|footer)|id=(sdfootnote|sdendnote|ftn|edn)\d+|role=doc-(noteref|footnote|endnotes?)"
    r"|class=(sd(foot|end)noteanc|Mso(Foot|End)noteReference|msocomanchor|footnotes|footnote-ref)"
)
_HIDING = re.compile(
    r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden|opacity\s*:\s*0(\.0*)?(?![.\d])|mso-hide\s*:\s*all"
    r"|font-size\s*:\s*0(px|pt|em)?(?![.\d])|mso-element\s*:\s*(comment|footnote|endnote)-list)",
    re.IGNORECASE,
)
_STYLE_TOKEN = re.compile(r"([^{}]*)([{}]|\Z)")
# Google Docs links each mark to its note below the essay, and the note back to its mark.
_NOTE_LINK = re.compile(r"#(cmnt|ftnt)(_ref)?(\d+)")
_SPACES = re.compile(r"[ \t\n\f]+")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+?---\n")


def markdown_content(text: str) -> Content:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    # People indent paragraphs, and part them with one line break as they do in plain text.
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable("code").use(footnote_plugin)
    front = _FRONT_MATTER.match(text)
    return html_content(markdown.render(text[front.end() :] if front else text))


def html_content(markup: str) -> Content:
    require_few_tags(markup.count("<"))
    page = _Page()
    with parsing("HTML"):
        # A last tag flushes the text. close() would too, but takes quadratic time over unclosed tags.
        page.feed(f"{markup}<p>")
    page.end_paragraph()
    comments = [
        MarginComment("\n".join(lines), None, page.marks.get(note))
        for note, lines in page.notes.items()
        if note[0] == "cmnt"
    ]
    return Content(page.paragraphs, comments)


def _hiding_selectors(sheet: str) -> set[str]:
    """Those of the rules that always hold: one inside `@media` is for print, or for some screens."""
    selectors, found = list[str](), set[str]()
    for text, brace in _STYLE_TOKEN.findall(re.sub(r"/\*[^*]*(?:\*/|\Z)|<!--|-->", "", sheet)):
        if brace == "{":
            selectors.append(text.rpartition(";")[2])
        elif selectors and (selector := selectors.pop()) and not selectors and _HIDING.search(text):
            found.update(each.strip() for each in selector.split(","))
    return found


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self.pieces: list[str] = []
        self.open: list[tuple[str, bool]] = [("", False)]
        """The open elements, each with whether its text is unseen."""
        self.counts: Counter[str] = Counter()
        self.hiding: set[str] = set()
        self.notes: dict[tuple[str, str], list[str]] = {}
        self.note: list[str] | None = None
        self.marks: dict[tuple[str, str], int] = {}
        self.visible = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while (closers := _CLOSED_BY.get(self.open[-1][0])) and closers.fullmatch(tag):
            self.handle_endtag(self.open[-1][0])
        attributes = {name: value or "" for name, value in attrs}
        unseen = self.open[-1][1] or tag in _UNSEEN or (bool(attrs) and self.is_apart(tag, attributes))
        if not unseen and (link := _NOTE_LINK.fullmatch(attributes.get("href", ""))):
            unseen = True
            if link[2]:
                self.end_paragraph()
                self.note = self.notes.setdefault((link[1], link[3]), [])
            elif self.note is None:
                self.marks[link[1], link[3]] = self.visible
        if tag == "br" and not unseen:
            self.pieces.append("\n")
        elif _BLOCKS.fullmatch(tag) and not unseen:
            self.end_paragraph()
        if tag not in _VOID:
            self.open.append((tag, unseen))
            self.counts[tag] += 1

    def is_apart(self, tag: str, attributes: dict[str, str]) -> bool:
        classes = attributes.get("class", "").split()
        names = [f".{name}" for name in classes] + [f"#{attributes.get('id')}"]
        pairs = [*attributes.items(), *(("class", name) for name in classes)]
        hidden = "hidden" in attributes or bool(_HIDING.search(attributes.get("style", "")))
        hidden = hidden or any(name in self.hiding or tag + name in self.hiding for name in names)
        # A script shows a page that starts out hidden.
        return tag not in ("html", "body") and bool(hidden or any(_APART.fullmatch("=".join(pair)) for pair in pairs))

    def handle_endtag(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag) and not self.open[-1][1]:
            self.end_paragraph()
            if tag == "div" or not self.counts["div"]:
                self.note = None
        while self.counts[tag]:
            closed, _ = self.open.pop()
            self.counts[closed] -= 1
            if closed == tag:
                break

    def handle_data(self, data: str) -> None:
        tag, unseen = self.open[-1]
        if tag == "style":
            self.hiding |= _hiding_selectors(data)
        elif not unseen:
            self.pieces.append(data if self.counts["pre"] else _SPACES.sub(" ", data))
            self.visible += visible(data) if self.note is None else 0

    def end_paragraph(self) -> None:
        text = "".join(self.pieces)
        if text.strip(" "):
            trimmed = text if self.counts["pre"] else "\n".join(line.strip(" ") for line in text.split("\n"))
            (self.paragraphs if self.note is None else self.note).append(trimmed)
        self.pieces.clear()
