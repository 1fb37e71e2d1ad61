"""A table of a researcher's own: a row an edit, with its labels."""

import re
from collections.abc import Iterable, Iterator, Mapping

from revtools.alignment.assemble import assemble
from revtools.corpora.annotated import with_gold
from revtools.corpora.sheet_layout import CHOICES, choice_typed, tag_typed
from revtools.errors import RecordError, RevtoolsError, UsageError, log
from revtools.readers.files import File
from revtools.readers.tables import is_blank, key_of, number_in, read_columns
from revtools.records import Record, Revision, require_tag_name
from revtools.schema import ALIGNMENT_FIELDS, SIDES, validate

_KNOWN = ("id", "writer", "topic", "question")
_NUMBERS = ("training_weight", "old_score", "new_score")
_RECORD_FIELDS = (
    *SIDES, *ALIGNMENT_FIELDS, "excerpt", "given", "uptake", "gold", "provenance", "roles", "review", "thesis", "error",
    "revtools_format",
)  # fmt: skip
_SUMMARY = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|count|average|mean)([:=\s][\W\d]*(edits|rows)?\)?)?")
"""A closing row with a word such as "Total", and otherwise only figures."""


def read_edit_table(
    file: File, tags: Iterable[str], columns: Mapping[str, str] | Iterable[str], labelled_by: str
) -> Iterator[Record]:
    """Each row as an aligned excerpt with gold. `columns` gives the headings that are not our names."""
    names = list(dict.fromkeys(tags))
    for name in names:
        if name not in CHOICES:
            require_tag_name(
                "--tag", name, f"Use another, as in --tag my_{key_of(name)} --column my_{key_of(name)}={name}"
            )
    headings = {name: name for name in (*SIDES, *names)} | _headings(columns, names)
    table = read_columns(file, *headings.values())
    rows = list(table.sound_rows())
    while rows and _SUMMARY.fullmatch(" ".join(cell for cell in rows[-1].cells.values() if not is_blank(cell))):
        log.info(f"{table.place(rows.pop())} is left out, since it sums up the table and is no edit.")
    taken = set(map(key_of, headings.values()))
    keys = {f"table_{key}" if key in _RECORD_FIELDS else key: key for key in table.columns if key not in taken}
    keys |= {name: key_of(heading) for name, heading in headings.items()}
    for field in CHOICES.keys() & keys.keys() - set(names):
        # Unasked, a column is ours only if its values are: another corpus may mean something else by `quality`.
        typed = (row.cells[keys[field]] for row in rows)
        names += [field] * (field in headings or all(is_blank(cell) or choice_typed(field, cell) for cell in typed))
    spellings: dict[tuple[str, str], str] = {}
    for row in rows:
        cells = {name: row.cells[key] for name, key in keys.items()}
        try:
            labels = _labels({name: cells.pop(name) for name in names}, spellings)
            record = _record({"id": f"{file.path.stem}:{row.number}"}, cells)
        except RecordError as error:
            raise RevtoolsError(f"{table.place(row)}: {error}") from None
        gold = {f"{side}_index": record["revisions"][0][f"{side}_index"] for side in SIDES} | labels
        yield with_gold(record, {"revisions": [gold], "source": dict.fromkeys(names, labelled_by)})
    if not rows:
        raise RevtoolsError(f"{file.name} has no rows under its header. Add a row for each edit.")


def _headings(columns: Mapping[str, str] | Iterable[str], tags: list[str]) -> dict[str, str]:
    given = columns.items() if isinstance(columns, Mapping) else (each.partition("=")[::2] for each in columns)
    headings, fields = {name.strip(): heading for name, heading in given}, [*SIDES, *tags, *_KNOWN, *_NUMBERS, *CHOICES]
    for name, heading in headings.items():
        if name not in fields or not key_of(heading):
            raise UsageError(
                f"--column takes NAME=HEADING, such as old=before. NAME is one of: {', '.join(dict.fromkeys(fields))}."
            )
    return headings


def _labels(cells: Mapping[str, str], spellings: dict[tuple[str, str], str]) -> Revision:
    labels: Revision = {}
    for name, cell in cells.items():
        if name not in CHOICES:
            if tag := tag_typed(name, cell, spellings):
                labels.setdefault("tags", {})[name] = tag
        elif choice := choice_typed(name, cell):
            labels[name] = choice
        elif not is_blank(cell):
            raise RecordError(
                f"{name} cannot be {cell[:40]!r}. Choose from: {', '.join(CHOICES[name])}. For labels of your own, "
                f"pass --tag my_{name} --column my_{name}={name}."
            )
    return labels


def _record(record: Record, cells: Mapping[str, str]) -> Record:
    """A cell is one side of one revision, however many sentences it holds."""
    texts = {side: "" if re.fullmatch(r"NA|N/A|nan|NaN|NULL|null|-", cells[side]) else cells[side] for side in SIDES}
    if not any(texts.values()):
        raise RecordError("both `old` and `new` are empty. Fill one in, or remove the row.")
    for name, cell in cells.items():
        if name == "question" and cell:
            record["given"] = {"question": cell}
        elif name not in SIDES and not is_blank(cell):
            record[name] = number_in(cell) if name in _NUMBERS else cell
    record |= {"excerpt": True, **texts}
    for side, text in texts.items():
        record[f"{side}_sentences"] = [{"start": 0, "end": len(text), "paragraph": 0}] * bool(text)
    validate(record)
    return assemble(record, [], [((0,) * bool(texts["old"]), (0,) * bool(texts["new"]))])
