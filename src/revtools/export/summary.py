"""Summary rows as text. Rows with the same `table` field make one table."""

import csv
import io
import re
import shutil
from collections.abc import Iterable
from itertools import chain
from typing import Any, Literal

from revtools.readers.jsonl import dumps
from revtools.records import Row, grouped
from revtools.text.escaping import for_csv, for_terminal

Format = Literal["jsonl", "table", "csv", "markdown", "latex"]

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "²": r"\textsuperscript{2}",
    "†": r"\dag{}",
}

Column = list[str]
"""A heading, then its cells."""


def render(rows: Iterable[Row], format: Format) -> str:
    if format == "jsonl":
        return "".join(f"{dumps(row)}\n" for row in rows)
    if format == "csv":
        return _csv(list(rows))
    tables = grouped(rows, lambda row: _cell(row.get("table", "")))
    draw = {"table": _terminal, "markdown": _markdown, "latex": _latex}[format]
    return "\n".join(draw(title, _columns(members)) for title, members in tables.items())


def _columns(rows: list[Row]) -> list[Column]:
    names = [name for name in dict.fromkeys(chain(*rows)) if name != "table"]
    return [[_cell(name), *(_cell(row.get(name, "")) for row in rows)] for name in names]


def _cell(value: Any) -> str:
    if value is None:
        return "n/a"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return for_terminal(str(value)).replace("\n", " ")


def _is_numeric(column: Column) -> bool:
    return all(re.fullmatch(r"n/a|[-+.\de]*[*†]*", cell) for cell in column[1:])


def _csv(rows: list[Row]) -> str:
    def cell(value: Any) -> Any:
        return value if value is None or isinstance(value, int | float) else for_csv(_cell(value))

    text, names = io.StringIO(), list(dict.fromkeys(chain(*rows)))
    lines = [names, *(map(row.get, names) for row in rows)] if rows else []
    csv.writer(text, lineterminator="\n").writerows(map(cell, line) for line in lines)
    return text.getvalue()


def _terminal(title: str, columns: list[Column]) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    room = shutil.get_terminal_size().columns
    constant = _said_once(columns, room)
    columns = [column for column in columns if column not in constant]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        numeric = _is_numeric(column)
        table.add_column(Text(column[0]), justify="right" if numeric else "left", overflow="fold", no_wrap=numeric)
    for line in zip(*(column[1:] for column in columns), strict=True):
        table.add_row(*map(Text, line))
    # A table whose words cannot fit is left to the terminal to wrap: squeezing it would cut figures short.
    needed = sum(max(map(len, " ".join(column).split(" "))) + 3 for column in columns)
    console = Console(file=(text := io.StringIO()), width=max(room, needed), color_system=None)
    for heading in filter(None, [title, "; ".join(f"{column[0]}: {column[1]}" for column in constant)]):
        console.print(Text(heading), width=room)
    console.print(table)
    return re.sub(r" +\n", "\n", text.getvalue())


def _said_once(columns: list[Column], room: int) -> list[Column]:
    """Columns that say the same in every row stand above the table, which lets most tables fit 80 columns."""
    constant = [column for column in columns if len(set(column[1:])) == 1]
    words = [column for column in constant if not _is_numeric(column)]

    def fits_without(left_out: list[Column]) -> bool:
        return sum(max(map(len, column)) + 2 for column in columns if column not in left_out) <= room

    if all(len(column) == 2 for column in columns):  # One row.
        constant = [] if fits_without([]) else words
    # Figures that merely happen to be equal, as the counts of one essay often are, stay in place while there is room.
    elif fits_without(words):
        constant = words
    return constant if len(constant) < len(columns) else []


def _markdown(title: str, columns: list[Column]) -> str:
    def escape(cell: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&]|\b_|_\b", r"\\\g<0>", cell)

    lines = [list(map(escape, line)) for line in zip(*columns, strict=True)]
    lines.insert(1, ["--:" if _is_numeric(column) else "---" for column in columns])
    heading = f"**{escape(title)}**\n\n" if title else ""
    return heading + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _latex(title: str, columns: list[Column]) -> str:
    escaped = [[cell.translate(str.maketrans(_LATEX)) for cell in column] for column in columns]
    header, *body = (" & ".join(line) + r" \\" for line in zip(*escaped, strict=True))
    layout = "".join("r" if _is_numeric(column) else "l" for column in columns)
    lines = [rf"\begin{{tabular}}{{{layout}}}", r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"]
    return "\n".join([f"% {title}", *lines] if title else lines) + "\n"
