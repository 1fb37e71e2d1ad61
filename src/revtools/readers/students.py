"""Which student a name, or a row of a table, is about."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from revtools.records import Record

_PERSON = "(writer|student|author|participant|user|pupil|candidate)"
NAME_COLUMN = re.compile(rf"{_PERSON}(_name)?|(student_)?(full_?)?name")
ID_COLUMN = re.compile(
    rf"({_PERSON}|sis_user|sis_login|login|org_?defined)_?(id|number|no)|id_number|username|(\w+_)?e_?mail(_address)?"
)
FIRST_NAME_COLUMN = re.compile(r"(student_)?(first|given|fore)_?name")
LAST_NAME_COLUMN = re.compile(r"(student_)?(last|family|sur)_?name")
CAMEL_CASE_GAP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")

Cells = dict[str, str]


def words_in(name: str) -> tuple[str, ...]:
    """A name's words and numbers, in lower case. "Ruiz, Ana" is put in the order of "Ana Ruiz"."""
    last, comma, first = unicodedata.normalize("NFKC", name).partition(",")
    spaced = CAMEL_CASE_GAP.sub(" ", f"{first} {last}" if comma else last)
    return tuple(re.findall(r"\d+|[^\s\d!-/:-@\[-`{-~–—]+", re.sub(r"['’]", "", spaced).casefold()))


def unaccented(word: str) -> str:
    """A word without its accents, or a number without its leading zeros."""
    if word.isdigit():
        return word.lstrip("0") or "0"
    return "".join(char for char in unicodedata.normalize("NFKD", word) if not "\u0300" <= char <= "\u036f")


def names_student(key: str) -> bool:
    patterns = NAME_COLUMN, ID_COLUMN, FIRST_NAME_COLUMN, LAST_NAME_COLUMN
    return key in ("id", "identifier") or any(pattern.fullmatch(key) for pattern in patterns)


def cell_under(pattern: re.Pattern[str], cells: Cells) -> str:
    return next((cell for key, cell in cells.items() if cell and pattern.fullmatch(key)), "")


def full_name(cells: Cells) -> str:
    """From a column for each part of the name, or from `name` beside `surname`."""
    last = cell_under(LAST_NAME_COLUMN, cells)
    first = cell_under(FIRST_NAME_COLUMN, cells) or cells.get("name", "")
    return first if set(words_in(last)) < set(words_in(first)) else f"{first} {last}".strip()


@dataclass(eq=False)
class ListedStudent:
    cells: Cells
    """The student's first row."""


class Students:
    """Those of a gradebook or a table of comments, to look up the writer of a record in."""

    def __init__(self, columns: Iterable[str], in_canvas: bool = False) -> None:
        self.columns = list(columns)
        self._in_canvas = in_canvas
        self._by_spelling: defaultdict[str, set[ListedStudent]] = defaultdict(set)
        self._by_cells: dict[tuple[str, ...], ListedStudent] = {}

    def add(self, cells: Cells, *, once: bool = False) -> ListedStudent:
        """With `once`, rows that name the student alike are one student's."""
        who = {key: cells[key] for key in self.columns}
        groups = (cell for key, cell in cells.items() if key in ("class", "section", "period"))
        if (same := (*who.values(), *groups)) in self._by_cells and once:
            return self._by_cells[same]
        student = self._by_cells[same] = ListedStudent(cells)
        parts = cell_under(LAST_NAME_COLUMN, who), cell_under(FIRST_NAME_COLUMN, who)
        names = [name for name in who.values() if name not in parts]
        names += [name.partition("@")[0] for name in names if "@" in name]
        for name in [*names, full_name(who), ", ".join(parts)]:
            for spelling in filter(None, _spellings(name)):
                self._by_spelling[spelling].add(student)
        return student

    def writing(self, record: Record) -> set[ListedStudent]:
        """Everyone who could be the record's writer."""
        writer, own_id = (str(record.get(field) or "") for field in ("writer", "student_id"))
        by_name = self._named(writer)
        # A namesake's tag, as in "Alex (7B)", must stand in the row as well as the name.
        if not by_name and (tagged := re.fullmatch(r"(.+) \((.+)\)", writer)):
            by_name = {each for each in self._named(tagged[1]) if tagged[2] in each.cells.values()}
        by_name = by_name or self._named(str(record.get("id") or ""))
        ids = (str(value) for field, value in record.items() if ID_COLUMN.fullmatch(field) and value)
        by_id = set[ListedStudent]().union(*map(self._named, ids))
        if own_id and self._in_canvas:
            return {student for student in by_id if student.cells["id"] == own_id} or by_id & by_name
        return (by_id & by_name) or by_name or by_id

    def _named(self, name: str) -> set[ListedStudent]:
        return self._by_spelling.get(_spellings(name)[0], set())


def _spellings(name: str) -> list[str]:
    """A name as written, then with the last name first, as Canvas runs it together in the names of files."""
    last, comma, first = name.partition(",")
    words = [unaccented(word) for word in words_in(name)]
    last_first = [unaccented(word) for word in words_in(f"{last} {first}")] if comma else words[-1:] + words[:-1]
    if any(word.isdigit() for word in words):
        return ["_".join(words)]
    return ["".join(words), "".join(last_first)]
