"""The sheet that annotators fill in."""

import re

from revtools.corpora.sheet_layout import CHOICES, TAG_COLUMN, keys_of
from revtools.export.spreadsheets import Sheet
from revtools.labels import Labels
from revtools.records import Record, Revision, label_source, label_stages, own_indices, sentences, side_of, tags_in
from revtools.schema import SIDES

_COLUMNS = ("id", "op", "old", "new", *CHOICES, "note", "context", "key")
_ORDER = ("id", "writer", *_COLUMNS[1:-2], "shown_purpose", "shown_rer", "shown_source", "context", "error", "key")
_GUIDE = {
    "purpose": {
        "grammar": "Spelling, punctuation and conventions.",
        "word-usage": "The same idea in other words.",
        "organization": "Order and flow.",
        "claim": "The thesis, or a main point.",
        "reasoning": "Why the evidence supports a claim.",
        "evidence": "A fact, figure, quotation or example.",
        "rebuttal": "An opposing view, or the answer to one.",
        "precision": "More exact, so that the meaning shifts.",
        "general": "Any other content.",
    },
    "rer": {
        "relevant": "Evidence that supports its claim and is new to the essay.",
        "irrelevant": "Evidence beside the point of its claim.",
        "repeated": "Evidence that the draft gives elsewhere.",
        "non-text-based": "Evidence from outside the source text, such as an anecdote.",
        "lce": "Reasoning that links claim and evidence: it explains how the one supports the other.",
        "not-lce": "Reasoning that makes no such link.",
        "paraphrase": "Reasoning that only says the evidence again.",
        "generic": "Reasoning that could follow any evidence.",
        "commentary": "An opinion or aside that is unrelated to the claim.",
        "minimal": "Evidence or reasoning that leaves the argument as it was.",
    },
    "quality": {
        "successful": "The change to evidence or reasoning improves the essay. Not needed if you give a code.",
        "unsuccessful": "It does not.",
    },
}


def indices_cell(indices: list[int]) -> int | str | None:
    """Excel would read "3,4" as a number and "3-4" as a date."""
    return indices[0] if len(indices) == 1 else " ".join(map(str, indices)) or None


def blank_sheets() -> list[Sheet]:
    """The rows to fill in, the whole drafts to look things up in, and what the labels mean."""
    rows, guide = Sheet("annotate", _COLUMNS, _ORDER), Sheet("guide", ("column", "label", "meaning"))
    rows.choices = CHOICES
    for column, meanings in _GUIDE.items():
        for label, meaning in meanings.items():
            guide.add({"column": column, "label": label, "meaning": meaning})
    return [rows, Sheet("drafts", ("id", "draft", "text")), guide]


def add_rows(sheets: list[Sheet], record: Record, revisions: list[Revision], shown: Labels | None) -> None:
    """The cells to fill in always start empty, so that whatever comes back is a person's own."""
    rows, drafts, guide = sheets
    stages = label_stages(record)
    for name, tag in tags_in(record):
        if tag not in rows.suggestions.get(TAG_COLUMN + name, ()):
            rows.suggest(TAG_COLUMN + name, tag, before="note")
            guide.add({"column": TAG_COLUMN + name, "label": tag})
    for revision, key in zip(revisions, keys_of(record, revisions), strict=True):
        row = {"id": record.get("id"), "writer": record.get("writer"), "key": key}
        row |= {field: revision[field] for field in ("op", *SIDES)} | {"context": _surroundings(record, revision)}
        if shown:
            sources = dict.fromkeys(filter(None, (label_source(record, stage, shown) for stage in stages)))
            row |= {f"shown_{TAG_COLUMN}{name}": tag for name, tag in revision.get("tags", {}).items()}
            row |= {f"shown_{field}": revision.get(field) for field in ("purpose", "rer")}
            row["shown_source"] = ", ".join(sources) or None
        rows.add(row)
    for side in SIDES if revisions else ():
        # A row a paragraph: a cell that is taller than the window cannot be scrolled through.
        for paragraph in filter(str.strip, re.split(r"\n\s*\n", record[side])):
            drafts.add({"id": record.get("id"), "draft": side, "text": paragraph.strip()})


def _surroundings(record: Record, revision: Revision) -> str:
    side, own = side_of(revision), own_indices(revision)
    every = range(len(record[f"{side}_sentences"]))
    before, after = every[: min(own)][-1:], every[max(own) + 1 :][:1]
    return " ".join([*sentences(record, side, before), "[…]", *sentences(record, side, after)])
