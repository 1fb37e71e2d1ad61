"""A user's own rubric, which may open by naming a tag to fill."""

import re
from pathlib import Path
from typing import NamedTuple

from revtools.errors import RecordError, UsageError
from revtools.readers import documents, files
from revtools.records import field_names, require_tag_name

_LONGEST = 50_000
_LINE = re.compile(r"^[ \t]*(tag|labels)[ \t]*:(.*)(?:\s*\n)?", re.IGNORECASE | re.MULTILINE)
_HEADING = re.compile(f"(?:{_LINE.pattern})+", _LINE.flags)


class Instructions(NamedTuple):
    rubric: str | None = None
    tag: str | None = None
    labels: tuple[str, ...] = ()


def _split(text: str) -> tuple[dict[str, str], str]:
    """The heading and the rubric. Below a title, one such line alone may be the rubric's own words."""
    for found in _HEADING.finditer(text):
        heading = {name.lower(): value.strip() for name, value in _LINE.findall(found[0])}
        before = text[: found.start()]
        if heading.keys() == {"tag", "labels"} or not before.strip():
            return heading, before + text[found.end() :]
    return {}, text


def read_instructions(path: Path) -> Instructions:
    try:
        if path.suffix.lower() in (".docx", ".pdf"):
            text = documents.read_draft(files.file_at(path)).text
        else:
            text = files.decode(files.read_bytes(path))
    except RecordError as error:
        raise UsageError(f"--instructions {path}: {error}") from None
    heading, text = _split(text)
    if not text.strip() or len(text) > _LONGEST:
        raise UsageError(f"--instructions {path} needs a rubric of at most {_LONGEST:,} characters. Say how to judge.")
    if heading:
        if "tag" not in heading:
            raise UsageError(f"{path} lists labels but names no tag. Begin it with a line such as `tag: intent`.")
        require_tag_name(f"the tag in {path}", heading["tag"])
    return Instructions(text.strip(), heading.get("tag"), tuple(field_names(heading.get("labels"))))
