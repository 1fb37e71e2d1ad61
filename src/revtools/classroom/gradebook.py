"""Scores from a gradebook, joined to pairs by student."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from revtools.classroom.draft_names import (
    draft_rank,
    in_draft_order,
    is_draft_name,
    numbered_drafts,
    without_draft_words,
)
from revtools.classroom.scores import SCORE_WORDS, CellScore, score_fields, score_in
from revtools.errors import RecordError, UsageError, log
from revtools.readers.students import ListedStudent, Students, names_student, words_in
from revtools.readers.tables import TableRow, first_of, key_of, number_in, read_table
from revtools.records import Record, draft_numbers

DRAFT_COLUMNS = ("draft", "draft_number", "draft_no", "draft_num", "version", "revision", "attempt", "stage")
_NO_SCORE = re.compile(
    r"section|class|period|group|year|age|grade_level|institution|department|integration_id|root_account"
    r"|course_total.*|last_downloaded.*|(.*_)?(current|unposted)(_.*)?|last_access|availability|.*_feedback"
)
# Blackboard's, as in "Essay [Total Pts: 50 Score] |1234", and Brightspace's "<Numeric MaxPoints:50>".
_TOTAL = re.compile(r"\[Total Pts: (?:up to )?([\d.,]+)(?! Percentage)[ \]]|MaxPoints:([\d.]+)")
_LIKE_A_SCORE = re.compile(r"[-+'.]?\d|[A-F][-+*]?$")


class Gradebook:
    """A row a student and a column a draft, as learning platforms export it, or a row a draft."""

    def __init__(
        self, path: Path, columns: Sequence[str] = (), *, drafts: int | None = None, encoding: str | None = None
    ) -> None:
        needs = "a column that names the student (student, name, writer or id), and the scores"
        self.table = read_table(
            path,
            lambda keys: any(map(names_student, keys)) and sum(map(bool, keys)) > 1,
            needs,
            encoding=encoding,
            repeats=True,
        )
        self.who = list(filter(names_student, self.table.columns))
        totals = {key: _TOTAL.search(heading) for key, heading in self.table.columns.items()}
        self.possible = {key: total[1] or total[2] for key, total in totals.items() if total}
        rows = []
        for row in self.table.sound_rows():
            if any(key_of(row.cells[key]) in ("points_possible", "max_points", "out_of") for key in self.who):
                self.possible = row.cells
            elif any(row.cells[key] for key in self.who):
                rows.append(row)
        in_canvas = "id" in self.who and "student" in self.who and bool(self.possible or "sis_login_id" in self.who)
        self.students = Students(self.who, in_canvas)
        self.cells: defaultdict[ListedStudent, list[tuple[int, TableRow, str]]] = defaultdict(list)
        """The draft, row and column of each score."""
        self._warn = cache(log.warning)  # Each message once, though a student has several pairs.
        draft_column = first_of(list(self.table.columns), DRAFT_COLUMNS)
        if draft_column and not any(is_draft_name(key) for key in self.table.columns if key != draft_column):
            self._add_long(rows, draft_column, columns)
        else:
            chosen = self._choose(rows, columns, drafts)
            for row in rows:
                self.cells[self.students.add(row.cells)] += [(draft, row, key) for draft, key in enumerate(chosen, 1)]

    def joined(self, record: Record) -> Record:
        """The record with its student's scores. One that cannot be told from another's gets none."""
        name = str(record.get("writer") or record.get("id") or "")
        found = self.students.writing(record)
        if len(found) != 1:
            self._warn(f"{self.table.name} has {'several rows' if found else 'no row'} for {name}, who gets no scores.")
            return record
        (student,) = found
        fields = score_fields(*(self._score(student, draft) for draft in draft_numbers(record) or (1, 2)))
        # Ranges that came with the record's earlier scores do not fit these.
        return {key: value for key, value in record.items() if not (fields and key.endswith("score_range"))} | fields

    def _score(self, student: ListedStudent, draft: int) -> CellScore | None:
        cells = [(row, key) for number, row, key in self.cells[student] if number == draft]
        if not cells:
            return None
        row, key = cells[-1]
        try:
            if len({row.cells[key] for row, key in cells}) > 1:
                raise RecordError(f"row {cells[0][0].number} has another score for the same draft. Remove one.")
            return score_in(row.cells[key], number_in(self.possible.get(key, "")) if self._graded(key) else None)
        except RecordError as error:
            self._warn(f"{self.table.place(row)}: the score is left out: {error}")
            return None

    def _graded(self, key: str) -> bool:
        return "read only" not in self.possible.get(key, "")

    def _add_long(self, rows: list[TableRow], draft_column: str, columns: Sequence[str]) -> None:
        (key,) = self._choose(rows, columns, 1, draft_column)
        rows = [row for row in rows if row.cells[draft_column]]
        labels = [("\t".join(row.cells[column] for column in self.who), row.cells[draft_column]) for row in rows]
        numbers = numbered_drafts(self.table, labels)
        for row, label in zip(rows, labels, strict=True):
            self.cells[self.students.add(row.cells, once=True)].append((numbers[label], row, key))

    def _choose(self, rows: list[TableRow], asked: Sequence[str], count: int | None, skip: str = "") -> list[str]:
        """The score columns, oldest draft first."""
        headings = self.table.columns
        keys = [key for key in headings if key not in (*self.who, skip)]
        if asked:
            if len(asked) != (count or max(2, len(asked))):
                raise UsageError(f"--score-columns needs {count or 'at least 2'} here, not {len(asked)}: one a draft.")
            return [self._column(name, keys) for name in asked]
        scores = [
            key
            for key in keys
            if self._graded(key)
            and not _NO_SCORE.fullmatch(key)
            and "#" not in key
            and re.sub("_(percentage|letter)$", "_real", key) not in headings.keys() - {key}  # Moodle's, three times.
            and (is_draft_name(key, *SCORE_WORDS) or any(_LIKE_A_SCORE.match(row.cells[key]) for row in rows))
        ]
        if count == 1:
            choices = [[key for key in scores if key in names] for names in (SCORE_WORDS, ("avg_total",), scores)]
        else:
            scores = [key for key in scores if _title(key) != "total"]
            choices = [
                [key for key in ("old_score", "new_score") if key in scores],
                _oldest_first({key: _title(key) for key in scores if is_draft_name(_title(key), *SCORE_WORDS)}),
                in_draft_order([key for key in scores if _is_named_by_date(key)]) or [],
                _drafts_of_one_assignment(scores),
            ]
        for chosen in choices:
            if len(chosen) == (count or max(2, len(chosen))) and not any(f"{key}#2" in headings for key in chosen):
                log.info(f"scores are from {', then '.join(repr(headings[key]) for key in chosen)}.")
                return chosen
        offered = [headings[key] for key in keys if not scores or key.partition("#")[0] in scores]
        raise UsageError(
            f"{self.table.name}: it is not clear which columns hold the drafts' scores. Name them, oldest first, with "
            f"--score-columns. It has: {', '.join(offered[:30])}."
        )

    def _column(self, name: str, keys: list[str]) -> str:
        """`Essay #2` is the second column called Essay, and `Essay #1` the first."""
        wanted, place = key_of(name), ""
        if (numbered := re.fullmatch(r"(.+) #(\d+)", name)) and not any(wanted == _title(key) for key in keys):
            wanted, place = key_of(numbered[1]), numbered[2]
        found = [key for key in keys if wanted in (key.partition("#")[0], _title(key))]
        found = found or [key for key in keys if wanted in key]
        found = [key for key in found if not place or place == (key.partition("#")[2] or "1")]
        found = [key for key in found if "_real" in key] or found
        if len(found) != 1:
            choices = ", ".join(self.table.columns[key] for key in (found or keys)[:30])
            raise UsageError(
                f"--score-columns: {name!r} is not one column of {self.table.name}. Choose from: {choices}."
            )
        return found[0]


def _is_named_by_date(key: str) -> bool:
    return is_draft_name(key, *SCORE_WORDS, "essay", dated=True) and not is_draft_name(key, *SCORE_WORDS, "essay")


def _title(key: str) -> str:
    """A heading without what Canvas, Moodle, Blackboard and Brightspace add to an assignment's name."""
    added = r"^assignment_(?=\D)|_(\d{3,}|real|percentage|letter|total_pts_.*|points_grade_.*)$"
    return re.sub(added, "", key.partition("#")[0])


def _oldest_first(names: dict[str, str]) -> list[str]:
    """The columns in the order of the drafts that they name; none if two name the same."""
    ranks = {draft_rank(name) or 0: key for key, name in names.items()}
    return [ranks[rank] for rank in sorted(ranks)] if len(ranks) == len(names) else []


def _drafts_of_one_assignment(keys: list[str]) -> list[str]:
    """Columns whose names differ only in words like "draft" and "final". A final exam is no final draft."""
    if len({re.sub(r"\d$", "", _title(key)) for key in keys}) == 1:  # "Cars 1" and "Cars 2", and no other scores.
        return _oldest_first({key: _title(key)[-1:] for key in keys})
    assignments: defaultdict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for key in keys:
        words = list(words_in(_title(key)))
        subject = tuple(word for word in words_in(without_draft_words(_title(key))) if word not in SCORE_WORDS)
        for word in filter(words.__contains__, subject):  # The 2 of "Essay 2 Final" is no draft's number.
            words.remove(word)
        assignments[subject][key] = " ".join(words)
    revised = [names for names in assignments.values() if len(names) > 1 or "draft" in next(iter(names))]
    return _oldest_first(revised[0]) if len(revised) == 1 else []
