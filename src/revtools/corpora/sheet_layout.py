"""What the writer and the reader of an annotation sheet agree on."""

import json
import unicodedata
from pathlib import Path

from revtools.hashes import digest
from revtools.labels import CODES, PURPOSES, QUALITIES
from revtools.readers.tables import Table, TableRow, is_blank, key_of, read_table
from revtools.records import Record, Revision, pair_id
from revtools.schema import SIDES

CHOICES = {"purpose": PURPOSES, "rer": CODES, "quality": QUALITIES}
TAG_COLUMN = "tags_"
"""With a tag's name after it, the heading of that tag's column."""
_NEEDS = "the columns `key` and `purpose`, as `rev export --annotate` writes them"


def keys_of(record: Record, revisions: list[Revision]) -> list[str]:
    """A key stands for the very sentences of the very drafts. It opens with a letter, so Excel leaves it alone."""
    pair = [str(record.get("id")), pair_id(record["old"], record["new"])]

    def key(revision: Revision) -> str:
        spans = [record[f"{side}_sentences"][index] for side in SIDES for index in revision[f"{side}_index"]]
        facts = json.dumps([pair, len(revision["old_index"]), [(span["start"], span["end"]) for span in spans]])
        return f"k{digest(facts, 16)}"

    return list(map(key, revisions))


def open_sheet(path: Path) -> Table:
    return read_table(path, lambda keys: "key" in keys and any(map(_holds_labels, keys)), _NEEDS)


def has_labels(row: TableRow) -> bool:
    return any(tag_typed(key, cell, {}) for key, cell in row.cells.items() if _holds_labels(key))


def _holds_labels(key: str) -> bool:
    return key in CHOICES or key.startswith(TAG_COLUMN)


def choice_typed(field: str, cell: str) -> str | None:
    """The label that a person meant, whatever its case and hyphens."""
    spellings = {key_of(choice).replace("_", ""): choice for choice in CHOICES[field]}
    return spellings.get(key_of(cell).replace("_", "").replace("isation", "ization"))


def tag_typed(name: str, cell: str, spellings: dict[tuple[str, str], str]) -> str | None:
    """A tag's class. `spellings` keeps the first seen of those that differ only in case and spacing."""
    if is_blank(cell) and (cell.casefold() != "none" or name in CHOICES):  # "none" is a common class.
        return None
    typed = " ".join(unicodedata.normalize("NFKC", cell).split())
    return spellings.setdefault((name, typed.casefold().removesuffix(".")), typed)
