"""Tables of drafts: wide, with a column a draft, or long, with a row a draft."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_high
from typing import Any

from revtools.classroom.draft_names import draft_ranks, in_draft_order, is_draft_name, numbered_drafts
from revtools.classroom.gradebook import DRAFT_COLUMNS
from revtools.classroom.scores import SCORE_WORDS, CellScore, score_fields, score_in
from revtools.classroom.strangers import without_strangers
from revtools.classroom.writers import NAME_COLUMNS, Claim, folded, name_in, name_writers
from revtools.errors import RecordError, log
from revtools.readers.given import given_in, is_given_column
from revtools.readers.students import names_student
from revtools.readers.tables import Table, TableRow, first_of, is_blank, read_table
from revtools.records import REVISION_CHOICES, Record, pair_id
from revtools.schema import ALIGNMENT_FIELDS
from revtools.streams import failed

_TEXT_COLUMNS = ("text", "essay", "essay_text", "draft_text", "full_text", "content", "body", "response", "submission")
_SERIES_COLUMNS = ("assignment", "prompt", "topic", "task", "essay_id", "question")
_RESERVED = {
    *ALIGNMENT_FIELDS, *REVISION_CHOICES, "old", "new", "old_score", "new_score", "gold", "roles", "provenance",
    "error", "excerpt", "revtools_format", "score_range", "old_score_range", "new_score_range", "given", "uptake",
    "review", "thesis",
}  # fmt: skip
_NEEDS = "a column for each draft (old and new, or draft 1, draft 2...), or the columns writer, draft and text"


def read_draft_tables(paths: Sequence[Path], encoding: str | None, trust_names: bool) -> Iterator[Record]:
    """The tables are read together, since a name in one may have a namesake in another."""
    layouts: list[_Wide | _Long] = []
    for path in paths:
        table = read_table(path, lambda keys: bool(_draft_columns(keys) or _is_long(keys)), _NEEDS, encoding=encoding)
        layouts.append(_Long(table) if _is_long(list(table.columns)) else _Wide(table))
    _follow_chains([layout for layout in layouts if isinstance(layout, _Wide)])
    name_writers(claim for layout in layouts for claim in layout.claims)
    seen: set[str] = set()
    for layout in layouts:
        if_none = f"{layout.table.name} holds no pair of drafts. Give each writer at least two."
        yield from without_strangers(layout.pairs(seen), trust_names, if_none)


def _draft_columns(keys: list[str]) -> list[str]:
    if "old" in keys and "new" in keys:
        return ["old", "new"]
    # Without a column for the student, a row of dates or of scores like 6.5 is more likely data than a header.
    for dated in (False, any(map(names_student, keys))):
        named = [key for key in keys if is_draft_name(key, "text", "essay", dated=dated) and not key.isdecimal()]
        if len(named) > 1 and (ordered := in_draft_order(named)):
            return ordered
    return []


def _is_long(keys: list[str]) -> bool:
    found = any(map(names_student, keys)) and first_of(keys, DRAFT_COLUMNS) and first_of(keys, _TEXT_COLUMNS)
    return bool(found) and not {"old", "new"} <= set(keys)


def _others(row: TableRow, used: set[str]) -> dict[str, Any]:
    """The cells that pass through as fields, under names that mean nothing else in a record."""
    return {
        f"table_{key}" if key in _RESERVED else key: cell for key, cell in row.cells.items() if cell and key not in used
    }


def _about_writer(row: TableRow, used: set[str]) -> dict[str, str]:
    """The cells that might tell namesakes apart, and that stay as they are when the essays are marked."""
    return {
        key: cell
        for key, cell in row.cells.items()
        if key == "id" or not (key in used or is_given_column(key) or any(word in key for word in SCORE_WORDS))
    }


def _score(table: Table, row: TableRow, column: str) -> CellScore | None:
    try:
        return score_in(row.cells.get(column, ""))
    except RecordError as error:
        log.warning(f"{table.place(row)}: the score is left out: {error}")
        return None


class _Wide:
    def __init__(self, table: Table) -> None:
        keys = list(table.columns)
        self.table, self.drafts = table, _draft_columns(keys)
        scored = [key for key in keys if key not in self.drafts and is_draft_name(key, *SCORE_WORDS, dated=True)]
        self.scores = _score_columns(self.drafts, scored)
        self.used = {*self.drafts, *self.scores.values(), "id", "writer", "drafts"}
        series = first_of(keys, _SERIES_COLUMNS)
        self.claims = []
        for row in table.rows:
            claimed = row.cells.get(series, ""), row.cells.get("drafts") or "1-2"
            about, first_draft = _about_writer(row, self.used), row.cells[self.drafts[0]]
            self.claims.append(Claim(table, row, claimed, about, name_in(row.cells), first_draft))

    def pairs(self, seen: set[str]) -> Iterator[tuple[Record, bool]]:
        for claim in self.claims:
            for number, (old, new) in enumerate(pairwise(self.drafts), 1):
                if record := self._pair(claim, number, old, new, seen):
                    yield record, True

    def _pair(self, claim: Claim, number: int, old: str, new: str, seen: set[str]) -> Record | None:
        row, place, alone = claim.row, self.table.place(claim.row), len(self.drafts) == 2
        own_id = row.cells.get("id", "")
        texts = {"old": row.cells[old], "new": row.cells[new]}
        first_two = (row.cells[key] for key in self.drafts[:2])
        writer = claim.writer or ("" if alone else own_id or f"writer-{pair_id(*first_two)[:6]}")
        numbers = (alone and row.cells.get("drafts")) or f"{number}-{number + 1}"
        name = own_id if own_id and alone else (own_id or writer) and f"{own_id or writer}:{numbers}"
        name = name or pair_id(**texts)
        name = f"{name} (row {row.number})" if name in seen else name
        seen.add(name)
        record = {"id": name} | ({"writer": writer} if writer else {}) | _others(row, self.used) | {"drafts": numbers}
        if row.fault or any(re.search(r"[^\W\d][.!?]$", row.cells[key]) for key in self.scores.values()):
            fault = row.fault or "a score holds a sentence. Put double quotes around text that holds a separator."
            return failed(record | texts, "read", f"{place}: {fault}")
        if empty := [self.table.columns[key] for key in (old, new) if is_blank(row.cells[key])]:
            log.warning(f"{place}: {name} is left out, since it has no {empty[0]!r} draft.")
            return None
        if all(re.fullmatch(r"[\d.,/%]{1,9}", text) for text in texts.values()):
            message = "its drafts are numbers, not essays. Name a gradebook after --scores."
            return failed(record | texts, "read", f"{place}: {message}")
        marks = (_score(self.table, row, self.scores.get(key, "")) for key in (old, new))
        return record | texts | score_fields(*marks) | given_in(row.cells, texts["old"], number)


def _follow_chains(layouts: list[_Wide]) -> None:
    """A row that starts from the very text with which an earlier one ends is the next round."""
    rounds: dict[tuple[str, str], Any] = {}
    for layout in layouts:
        for claim in layout.claims:
            first, last = (claim.row.cells[layout.drafts[end]] for end in (0, -1))
            if (claim.writer, first) in rounds:
                claim.round = (claim.round, rounds.pop((claim.writer, first)))
            if first != last and not is_blank(last):
                rounds[claim.writer, last] = claim.round


def _score_columns(drafts: list[str], scored: list[str]) -> dict[str, str]:
    """The score column of each draft that has one."""
    if len(scored) == len(drafts) and (ordered := in_draft_order(scored)):
        return dict(zip(drafts, ordered, strict=True))
    return {
        draft: key
        for draft in drafts
        for key in scored
        if (ranks := draft_ranks([draft, key])) and ranks[draft] == ranks[key]
    }


class _Long:
    def __init__(self, table: Table) -> None:
        keys = list(table.columns)
        self.table = table
        self.draft, self.text = first_of(keys, DRAFT_COLUMNS), first_of(keys, _TEXT_COLUMNS)
        self.score = first_of(keys, ("score", "points", "mark", "total", "total_score"))
        self.by_id = list(filter(names_student, keys)) == ["id"]
        named_by = first_of(keys, (*NAME_COLUMNS, "name"))
        self.used = {named_by, self.draft, self.text, self.score, "writer", "id", "drafts"}
        self.faults: list[Record] = []
        rows = [row for row in table.rows if self._is_usable(row)]
        self.numbers = numbered_drafts(table, [(folded(self._name(row)), row.cells[self.draft]) for row in rows])
        # A column such as `assignment` parts a writer's essays, unless it merely differs from draft to draft.
        self.series = first_of(keys, _SERIES_COLUMNS)
        # A title that is typed once, or stands in merged cells, holds for the writer's rows below it.
        titles: dict[str, str] = {}
        for row in rows if self.series else ():
            name = folded(self._name(row))
            row.cells[self.series] = titles[name] = row.cells[self.series] or titles.get(name, "")
        uses = set(map(self._round, rows))
        self.series = "" if len(uses) == len(dict(uses)) else self.series
        self.claims = [
            Claim(table, row, self._round(row), _about_writer(row, self.used), self._name(row)) for row in rows
        ]

    def _round(self, row: TableRow) -> tuple[str, int]:
        return row.cells.get(self.series, ""), self._number(row)

    def _name(self, row: TableRow) -> str:
        return row.cells["id"] if self.by_id else name_in(row.cells)

    def _number(self, row: TableRow) -> int:
        return self.numbers[folded(self._name(row)), row.cells[self.draft]]

    def _is_usable(self, row: TableRow) -> bool:
        if row.fault or not self._name(row) or not row.cells[self.draft]:
            fault = row.fault or f"the row needs a writer and a {self.draft}. Fill in both on every row."
            self.faults.append(failed({"id": f"row {row.number}"}, "read", f"{self.table.place(row)}: {fault}"))
            return False
        if is_blank(row.cells[self.text]):
            log.warning(f"{self.table.place(row)}: {self._name(row)}'s draft is left out, since it has no text.")
        return not is_blank(row.cells[self.text])

    def pairs(self, seen: set[str]) -> Iterator[tuple[Record, bool]]:
        yield from ((fault, True) for fault in self.faults)
        essays: dict[str, dict[str, list[Claim]]] = {}
        for claim in self.claims:
            essays.setdefault(claim.writer, {}).setdefault(claim.row.cells.get(self.series, ""), []).append(claim)
        ends: dict[str, list[int]] = {}
        for own in essays.values():
            for title, claims in own.items():
                claims.sort(key=lambda claim: self._number(claim.row))
                ends.setdefault(title, []).append(self._number(claims[-1].row))
        usual_end = {title: median_high(numbers) for title, numbers in ends.items()}
        for writer, own in essays.items():
            for title, claims in own.items():
                name = f"{writer}:{title}" if title and len(own) > 1 else writer
                if len(claims) == 1:
                    log.warning(f"{self.table.place(claims[0].row)} is left out, since {name} has no other draft.")
                elif self._number(claims[-1].row) < usual_end[title]:
                    log.warning(f"{self.table.name}: {name} has no draft {usual_end[title]}.")
                for record in self._essay(writer, name, [claim.row for claim in claims]):
                    yield record, claims[0].vouched

    def _essay(self, writer: str, name: str, rows: list[TableRow]) -> Iterator[Record]:
        for old, new in pairwise(rows):
            if self._number(old) == self._number(new):
                message = (
                    f"{self.table.name}, rows {old.number} and {new.number}: both are draft {new.cells[self.draft]} of "
                    f"{writer}. Remove one, or add a column that tells the two writers apart."
                )
                yield failed({"id": name, "writer": writer}, "read", message)
                return
        scored = [(row, _score(self.table, row, self.score)) for row in rows]
        for (old, old_score), (new, new_score) in pairwise(scored):
            drafts = f"{self._number(old)}-{self._number(new)}"
            record = {"id": f"{name}:{drafts}", "writer": writer, **_others(old, self.used), **_others(new, self.used)}
            record |= {"drafts": drafts, "old": old.cells[self.text], "new": new.cells[self.text]}
            given = given_in(rows[0].cells, "", 0).get("given", {})  # A question may stand on the first row alone.
            given |= given_in(old.cells, record["old"]).get("given", {})
            yield record | score_fields(old_score, new_score) | ({"given": given} if given else {})
