"""The plain text that Google Docs saves: marks such as `[a]` and `[1]` in the essay, and their notes below it."""

import re
from collections.abc import Iterator
from itertools import count, product
from string import ascii_lowercase

from revtools.readers.content import MarginComment, visible

_MARK = re.compile(r"\[([a-z]{1,3}|\d{1,3})\]")
_FOOTNOTE_RULE = re.compile(r"^_{16}\s+^(?=\[1\])", re.MULTILINE)


def without_notes(text: str) -> tuple[str, list[MarginComment]]:
    """The essay alone, and its comments. Any other text comes back as it is."""
    essay, comments = text, dict[str, str]()
    start = text.rfind("\n[a]")
    # A lettered list has a space after each letter and no mark above it, and "[a]ll" in a quotation is no mark.
    first_mark = r"\S\[a\]" if text[start + 4 : start + 5] == " " else r"\[a\]"
    if start >= 0 and re.search(rf"{first_mark}(?![a-z])|\w\[a\]", text[:start]):
        essay, comments = text[:start], _notes(text[start + 1 :], _letters())
    footnotes = {}
    rule = max(_FOOTNOTE_RULE.finditer(essay), key=re.Match.start, default=None)
    if rule and "[1]" in essay[: rule.start()]:
        essay, footnotes = essay[: rule.start()], _notes(essay[rule.end() :], map(str, count(1)))
    if not (comments or footnotes):
        return text, []
    marks: dict[str, re.Match[str]] = {}
    for mark in _MARK.finditer(essay):
        # "[t]he" in a quotation is the writer's own, if the letter comes again.
        if (mark[1] in comments or mark[1] in footnotes) and (mark[1] not in marks or _opens_word(marks[mark[1]])):
            marks[mark[1]] = mark
    pieces, ends, done, seen = [], {}, 0, 0
    for mark in sorted(marks.values(), key=re.Match.start):
        pieces.append(essay[done : mark.start()])
        seen = ends[mark[1]] = seen + visible(pieces[-1])
        done = mark.end()
    pieces.append(essay[done:])
    return "".join(pieces), [MarginComment(said, None, ends.get(name)) for name, said in comments.items()]


def _opens_word(mark: re.Match[str]) -> bool:
    return not mark.string[mark.start() - 1].isalnum() and mark.string[mark.end() : mark.end() + 1].isalpha()


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


def _notes(text: str, names: Iterator[str]) -> dict[str, str]:
    """The text starts with the first name in brackets, and each of the others starts a line."""
    notes: dict[str, list[str]] = {}
    name = next(names)
    for line in text.split("\n"):
        if line.startswith(f"[{name}]"):
            lines = notes[name] = [line[len(name) + 2 :]]
            name = next(names)
        else:
            lines.append(line)
    return {name: "\n".join(lines) for name, lines in notes.items()}
