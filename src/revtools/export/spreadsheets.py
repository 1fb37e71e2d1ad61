"""Writing tables that open right in Excel, and in which text stays text."""

import codecs
import csv
import io
import json
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from typing import IO, Any, BinaryIO

from revtools.errors import RevtoolsError, log
from revtools.readers.tables import EXCEL_ROWS
from revtools.records import Row
from revtools.text.escaping import for_csv, for_terminal

_CELL_UNITS = 32_767
"""Excel's limit, which it counts in UTF-16."""
_CUT = " [cut]"
_WIDE = {
    "old": 50,
    "new": 50,
    "context": 60,
    "error": 50,
    "meaning": 90,
    "note": 30,
    "source_sentence": 50,
    "text": 150,
}


class Sheet:
    """Rows that wait on disk until all are in, since only then are the columns known."""

    def __init__(self, title: str, columns: Sequence[str], order: Sequence[str] = ()) -> None:
        """`columns` are there even if empty. Those in `order` follow it, and any others come last."""
        self.title = title
        self.choices: Mapping[str, Sequence[str]] = {}
        self.suggestions: dict[str, dict[str, None]] = {}
        self.length = 0
        self._used = dict.fromkeys(columns)
        self._order = order or columns
        self._spool = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self._cut = 0

    def close(self) -> None:
        self._spool.close()

    def add(self, row: Row) -> None:
        filled = {column: value for column, value in row.items() if value is not None}
        self._used |= dict.fromkeys(filled)
        self._spool.write(f"{json.dumps(filled)}\n")
        self.length += 1

    def suggest(self, column: str, value: str, before: str) -> None:
        """Have a column to fill in, which offers this value among others and takes any."""
        if column not in self.suggestions:
            place = self._order.index(before)
            self._order, self._used[column] = (*self._order[:place], column, *self._order[place:]), None
        self.suggestions.setdefault(column, {})[value] = None

    @property
    def columns(self) -> list[str]:
        return in_column_order(self._used, self._order)

    def lines(self) -> Iterator[list[Any]]:
        """The header, then each row."""
        columns = self.columns
        yield list(map(self._fitted, columns))
        self._spool.seek(0)
        for row in map(json.loads, self._spool):
            yield [self._fitted(row.get(column, self._blank(row, column))) for column in columns]
        if self._cut:
            log.warning(f"{self._cut} cells were cut to Excel's {_CELL_UNITS:,} characters. They end with{_CUT}.")

    @staticmethod
    def _blank(row: Row, column: str) -> int | None:
        """A column such as `tags_tone=warm` counts a class, of which a pair with that tag may have none."""
        tag, counts, _ = column.partition("=")
        return 0 if counts and f"{tag}_source" in row else None

    def _fitted(self, value: Any) -> Any:
        if isinstance(value, int) and abs(value) >= 10**15:  # Excel would round it.
            value = str(value)
        if not isinstance(value, str):
            return value
        text = re.sub("[\ufffe\uffff]", "\ufffd", for_terminal(value.replace("\r\n", "\n")))
        # The room that is left over is for an apostrophe in front.
        if len(units := text.encode("utf-16-le")) < 2 * _CELL_UNITS:
            return text
        self._cut += 1
        return units[: 2 * (_CELL_UNITS - len(_CUT) - 1)].decode("utf-16-le", "ignore") + _CUT


def in_column_order(used: Collection[str], order: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*(column for column in order if column in used), *used]))


def write_csv(sheet: Sheet, stream: IO[Any]) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    writer = csv.writer(stream if isinstance(stream, io.TextIOBase) else codecs.getwriter("utf-8-sig")(stream))
    writer.writerows([for_csv(cell) if isinstance(cell, str) else cell for cell in line] for line in sheet.lines())


def write_xlsx(sheets: Sequence[Sheet], stream: BinaryIO) -> None:
    from openpyxl import Workbook

    if any(sheet.length >= EXCEL_ROWS for sheet in sheets):
        raise RevtoolsError(f"Excel holds at most {EXCEL_ROWS:,} rows. Write CSV, or keep fewer with --where.")
    book = Workbook(write_only=True)
    for sheet in sheets:
        _fill(book.create_sheet(sheet.title), sheet)
    # A zip that fails half-way on the caller's stream complains again when it is collected.
    with tempfile.TemporaryFile() as whole:
        book.save(whole)
        whole.seek(0)
        shutil.copyfileobj(whole, stream)


def _fill(page: Any, sheet: Sheet) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    columns, last = sheet.columns, sheet.length + 1
    styles = {}
    for number, column in enumerate(columns, 1):
        letter = get_column_letter(number)
        page.column_dimensions[letter].width = _WIDE.get(column, max(14, min(30, len(column) + 4)))
        model = WriteOnlyCell(page)
        model.alignment = Alignment(vertical="top", wrap_text=column in _WIDE)
        if choices := sheet.choices.get(column) or sorted(sheet.suggestions.get(column, ())):
            model.fill = PatternFill("solid", fgColor="FFF9E5")
        # Excel's list is one formula of at most 255 characters, parted by commas.
        listed = ",".join(choices)
        if choices and len(listed) <= 255 and all(re.fullmatch(r"\w[\w /&+.()-]*", each) for each in choices):
            rule = DataValidation("list", f'"{listed}"', allow_blank=True, showErrorMessage=column in sheet.choices)
            rule.error = "Choose from the list."
            rule.add(f"{letter}2:{letter}{max(2, last)}")
            page.data_validations.append(rule)
        styles[column] = model._style
    page.freeze_panes = "A2"
    page.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last}"

    def cell(value: Any, column: str, heading: bool) -> Any:
        made = WriteOnlyCell(page, value)
        made._style = copy(styles[column])  # Setting each style anew would take most of the time.
        if isinstance(value, str):
            # Excel reads `_x0041_` as "A", and openpyxl takes a leading `=` for a formula.
            made.value, made.data_type = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", value), "s"
            if for_csv(value[:50]) != value[:50]:
                made.quotePrefix = True  # Or editing the cell would make it a formula after all.
        if heading:
            made.font = Font(bold=True)
        return made

    for number, line in enumerate(sheet.lines()):
        page.append([cell(value, column, number == 0) for value, column in zip(line, columns, strict=True)])
