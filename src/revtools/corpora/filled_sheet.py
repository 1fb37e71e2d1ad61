"""A filled-in sheet, read back onto the records that it came from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from revtools.corpora.human_gold import with_human_gold
from revtools.corpora.sheet_layout import CHOICES, TAG_COLUMN, choice_typed, has_labels, keys_of, open_sheet, tag_typed
from revtools.errors import RevtoolsError, log
from revtools.labels import JUDGED, purposes_of
from revtools.readers.tables import TableRow, is_blank
from revtools.records import (
    Record,
    Revision,
    gold_revisions,
    group_of,
    note,
    require_alignment,
    require_tag_name,
    tags_in,
)
from revtools.schema import SIDES
from revtools.streams import run_filter


def read_sheet(path: Path, records: Iterable[Record], unused: Callable[[str], None], by: str) -> Iterator[Record]:
    """Each record, with the sheet's labels for it as gold. `unused` is told of each label that cannot be used."""
    sheet = _FilledSheet(path, unused, by)
    yield from run_filter("import", records, sheet.onto)
    sheet.finish()


class _Answer(NamedTuple):
    row: TableRow
    labels: dict[str, str]


class _FilledSheet:
    def __init__(self, path: Path, unused: Callable[[str], None], by: str) -> None:
        self.table, self.unused, self.by = open_sheet(path), unused, by
        self.tags = {
            key: heading[len(TAG_COLUMN) :] for key, heading in self.table.columns.items() if key.startswith(TAG_COLUMN)
        }
        for name in self.tags.values():
            require_tag_name(f"{path}: a tag", name, "Rename its column")
        self.spellings: dict[tuple[str, str], str] = {}
        self.answers: dict[str, list[_Answer]] = {}
        self.found: set[str] = set()
        self.counts: Counter[str] = Counter()
        rows = [row for row in self.table.rows if row.fault or has_labels(row)]
        if not rows:
            log.warning(f"{path} has no labels yet. Fill in the column `purpose`, and save it.")
        for row in rows:
            if row.fault:
                self._refuse(row, row.fault)
            elif labels := self._labels(row):
                self.answers.setdefault(row.cells["key"].lower(), []).append(_Answer(row, labels))

    def onto(self, record: Record) -> Record:
        """A copy of an aligned record with the sheet's labels as gold; the record itself if the sheet has none."""
        require_alignment(record)
        given = []
        for name, tag in tags_in(record):
            tag_typed(name, tag, self.spellings)
        keys = keys_of(record, record["revisions"])
        self.found.update(key for key in keys if key in self.answers)
        for revision, key in zip(record["revisions"], keys, strict=True):
            if labels := self._agreed(self.answers.get(key, []), revision):
                typed = {name: labels.pop(key) for key, name in self.tags.items() if key in labels}
                tags = {"tags": {name: tag_typed(name, tag, self.spellings) for name, tag in typed.items()}}
                indices = {f"{side}_index": revision[f"{side}_index"] for side in SIDES}
                given.append(indices | labels | (tags if typed else {}))
        if given:
            record, dropped = with_human_gold(record, given, self.by)
            note(record, "import", format="sheet", sheet=Path(self.table.name).name)
            self.counts.update(labelled=len(given), dropped=dropped)
        groups = set(map(group_of, given))
        others = (each for each in gold_revisions(record) if group_of(each) not in groups)
        self.counts["kept"] += sum(any(field in each for field in (*CHOICES, "tags")) for each in others)
        return record

    def finish(self) -> None:
        lost = [answer.row for key, answers in self.answers.items() if key not in self.found for answer in answers]
        if lost and not self.found:
            raise RevtoolsError(
                f"no row of {self.table.name} is about these records (the first is row {lost[0].number}). Give --onto "
                "the file that the sheet was exported from."
            )
        for row in lost:
            self._refuse(row, "no revision in the records has its key. Restore the key, or check the --onto file.")
        log.info(f"{self.counts['labelled']:,} revisions got labels from the sheet.")
        if kept := self.counts["kept"]:
            log.info(f"{kept:,} others keep the gold that they had, which `eval --agreement` counts too.")
        if self.counts["dropped"]:
            log.warning(
                f"{self.counts['dropped']:,} earlier gold labels are left out: a pair's labels of one kind have one "
                "source and one alignment, which are now the sheet's."
            )

    def _refuse(self, row: TableRow, why: str) -> None:
        self.unused(f"{self.table.place(row)}: {why}")

    def _labels(self, row: TableRow) -> dict[str, str]:
        labels = {key: row.cells[key] for key, name in self.tags.items() if tag_typed(name, row.cells[key], {})}
        for field, choices in CHOICES.items():
            if label := choice_typed(field, typed := row.cells.get(field, "")):
                labels[field] = label
            elif not is_blank(typed):
                self._refuse(row, f"{field} cannot be {typed[:40]!r}. Choose from: {', '.join(choices)}.")
                if field == "purpose":
                    return {}
        owners = purposes_of(labels.get("rer"))
        if len(owners) == 1:
            labels.setdefault("purpose", owners[0])
        for field, purposes in (("rer", owners), ("quality", JUDGED)):
            if field in labels and labels.get("purpose") not in (None, *purposes):
                why = f"it goes with {' or '.join(purposes)}, not with {labels['purpose']}"
                self._refuse(row, f"{field} {labels.pop(field)!r} is left out: {why}. Change one of the two.")
        if "rer" in labels:
            labels.pop("quality", None)  # A scheme makes it from the code.
        return labels

    def _agreed(self, answers: list[_Answer], revision: Revision) -> dict[str, str]:
        fitting = []
        for answer in answers:
            if all(_alike(answer.row.cells[side], revision[side]) for side in SIDES if side in answer.row.cells):
                fitting.append(answer)
            else:
                self._refuse(answer.row, "its sentences are not those of its key. Sort whole rows, not single columns.")
        labels = {field: label for answer in fitting for field, label in answer.labels.items()}
        if all(answer.labels.items() <= labels.items() for answer in fitting):
            return labels
        numbers = ", ".join(str(answer.row.number) for answer in fitting[:10])
        for answer in fitting:
            self._refuse(answer.row, f"rows {numbers} give one revision different labels. Keep one of them.")
        return {}


def _alike(cell: str, sentence: str) -> bool:
    """Whether a cell still holds a sentence, after a spreadsheet's changes to signs and a person's to a few letters."""
    typed, own = (re.sub("[^a-z]", "", text[:1000].lower())[:300] for text in (cell, sentence))
    return len(own) < 4 > len(typed) or ratio(typed, own) >= 75
