"""Tables as people save them: CSV, TSV or XLSX, with any separator, titles above the header, and blank rows."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from revtools import limits
from revtools.errors import RecordError, RevtoolsError, log
from revtools.readers import files

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
EXCEL_ROWS = 2**20

_KIND = "an .xlsx file"
_TITLE_ROWS = 30
_WHOLE = re.compile(r"\A(\d+)\.0\Z")
_NO_VALUE = ("", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")

_Lines = Iterator[tuple[int, list[str]]]


class TableRow(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: dict[str, str]
    fault: str | None = None
    """Why the cells cannot be trusted."""


class Table(NamedTuple):
    name: str
    columns: dict[str, str]
    """The key of each column, and its heading as typed."""
    rows: Iterator[TableRow]

    def place(self, row: TableRow) -> str:
        return f"{self.name}, row {row.number}"

    def sound_rows(self) -> Iterator[TableRow]:
        """For a table that is of no use in part."""
        for row in self.rows:
            if row.fault:
                raise RevtoolsError(f"{self.place(row)}: {row.fault}")
            yield row


def key_of(heading: str) -> str:
    """`Old Score`, `old-score` and `OldScore` are all `old_score`."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|ID\b)", " ", heading).casefold()).strip("_")


def first_of(keys: Sequence[str], choices: Sequence[str]) -> str:
    return next((choice for choice in choices if choice in keys), "")


def is_blank(cell: str) -> bool:
    return cell.casefold() in _NO_VALUE


def number_in(cell: str) -> float | None:
    """The number in a cell, written with a decimal point or a decimal comma; None if the cell is blank."""
    if is_blank(cell):
        return None
    text = unicodedata.normalize("NFKC", cell).removeprefix("'").removesuffix("%").strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise RecordError(f"{cell!r} could have a decimal comma or a thousands comma. Write it without the comma.")
    if not re.fullmatch(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        raise RecordError(f"{cell[:40]!r} is not a number. Write one, or leave the cell empty.")
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else number


def read_table(
    source: Path | files.File,
    is_header: Callable[[list[str]], bool],
    needs: str,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    repeats: bool = False,
) -> Table:
    """The table under the first row whose keys pass `is_header`. `needs` tells the user what such a row holds.

    With `repeats`, a heading may stand twice, and the second column of that name gets the key and heading `NAME #2`.
    """
    name, path, read = source if isinstance(source, files.File) else files.file_at(source)
    with files.naming(name):
        data = read()
        if data.startswith(files.OLD_OFFICE_START) or path.suffix.lower() in (".ods", ".numbers"):
            raise RecordError("it is locked, or in a format that cannot be read. Save it as .xlsx with no password.")
        in_excel = data.startswith(files.ZIP_START) or path.suffix.lower() == ".xlsx"
        readings = _sheets(data, sheet) if in_excel else _separations(files.decode(data, encoding))
        found: list[tuple[str, list[str], _Lines]] = []
        widest: list[str] = []
        for title, lines in readings:
            try:
                for _, cells in islice(lines, _TITLE_ROWS):
                    if is_header([key_of(cell[:200]) for cell in cells]):
                        found.append((title, cells, lines))
                        break
                    if max(map(len, cells)) < 80:
                        widest = max(widest, list(filter(None, cells)), key=len)
            except _BadQuotes:
                continue  # This is not the table's separator.
        if not found:
            seen = f" It has: {', '.join(widest[:12])}." if widest else ""
            raise RecordError(f"no row names the columns. The table needs {needs}.{seen}")
        if in_excel and len(found) > 1:
            log.warning(f"{name}: only the sheet {found[0][0]!r} was read. Save each other one as a file of its own.")
        _, headings, lines = found[0] if in_excel else max(found, key=lambda reading: len(reading[1]))
    keys = [key_of(heading[:200]) for heading in headings]
    header, counts = list(keys), Counter[str]()
    for index, key in enumerate(header):
        counts[key] += 1
        if key and counts[key] > 1:
            if not repeats:
                raise RecordError(f"{name}: two columns are called {headings[index]!r}. Rename or remove one.")
            keys[index], headings[index] = f"{key}#{counts[key]}", f"{headings[index]} #{counts[key]}"
    columns = {key: heading for key, heading in zip(keys, headings, strict=True) if key}
    return Table(name, columns, _rows(name, keys, lines, in_excel))


def read_columns(source: Path | files.File, *headings: str, sheet: str | None = None) -> Table:
    """A table that must have these columns."""
    needs = f"the columns {', '.join(headings)}" + (f" on a sheet called {sheet}" if sheet else "")
    return read_table(source, set(map(key_of, headings)).issubset, needs, sheet=sheet)


def _rows(name: str, keys: list[str], lines: _Lines, in_excel: bool) -> Iterator[TableRow]:
    with files.naming(name):
        for number, cells in lines:
            as_headings = (key_of(cell[:200]) == key.partition("#")[0] for cell, key in zip(cells, keys, strict=False))
            if len(cells) > 1 and all(as_headings):
                continue  # Tables that were pasted together repeat the header.
            if "".join(cells) == "```":
                continue  # A table that was copied from a chat ends with its code fence.
            fault = None
            if not in_excel and any(cells[len(keys) :]):
                fault = "the row has more cells than the header. Put double quotes around text that holds a separator."
            padded = cells + [""] * (len(keys) - len(cells))
            yield TableRow(number, {key: cell for key, cell in zip(keys, padded, strict=False) if key}, fault)


class _BadQuotes(RecordError):
    pass


def _separations(text: str) -> Iterator[tuple[str, _Lines]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    return ((separator, _filled(_csv_rows(text, separator))) for separator in ",;\t|")


def _csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield cells
    except csv.Error:
        raise _BadQuotes(
            f"row {number + 1} has a double quote that does not enclose its whole cell. Put quotes around the cell, "
            "and double those inside it."
        ) from None


def _sheets(data: bytes, wanted: str | None) -> Iterator[tuple[str, _Lines]]:
    archive = files.open_zip(data, _KIND)
    for member in archive.infolist():
        files.require_few_tags(files.read_member(archive, member).count(b"<"))
    import openpyxl

    with files.parsing(_KIND), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        if wanted is None or key_of(sheet.title) == key_of(wanted):
            yield sheet.title, _filled(_excel_rows(sheet))


def _excel_rows(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    def text(value: Any) -> str:
        if isinstance(value, float):
            return f"{value:.15g}"
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return str(value.date())
        cell = "" if value is None else unescape(str(value))
        return cell.replace("\r\n", "\n").replace("\r", "\n")

    sheet.reset_dimensions()  # Programs state them wrongly, which would cut rows off.
    rows = islice(sheet.iter_rows(values_only=True), EXCEL_ROWS)
    cells = 0
    while True:
        with files.parsing(_KIND), warnings.catch_warnings(action="ignore"):
            batch = list(islice(rows, 100))
        if not batch:
            return
        if (cells := cells + sum(map(len, batch))) > limits.TABLE_CELLS:
            raise RecordError(f"it is over the limit of {limits.TABLE_CELLS:,} cells. Split the table.")
        yield from ([text(value) for value in row] for row in batch)


def _filled(rows: Iterable[Sequence[str]]) -> _Lines:
    for number, row in enumerate(rows, 1):
        # A column of ids that has a blank comes out of pandas as 4411.0, 4412.0...
        if any(cells := [_WHOLE.sub(r"\1", cell.strip()) if len(cell) < 20 else cell.strip() for cell in row]):
            yield number, cells
