"""Whose each row of a table of drafts is. Different people get different names, whatever the order of the rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from revtools.errors import log
from revtools.readers.students import ID_COLUMN, NAME_COLUMN, Cells, cell_under, full_name
from revtools.readers.tables import Table, TableRow
from revtools.records import grouped, pair_id

NAME_COLUMNS = ("writer", "student", "author", "student_name")
_GROUP_COLUMNS = ("class", "section", "period", "class_period", "teacher", "school")
_LONGEST_TAG = 40
_FILE = ""
"""Stands among a row's columns for the name of its file."""


@dataclass(eq=False)
class Claim:
    """A row, which claims one round of revising, or one draft, for a name."""

    table: Table
    row: TableRow
    round: Hashable
    others: Cells
    """The cells that are no text, score or draft number."""
    writer: str
    first_draft: str | None = None
    """Only in a row that holds whole pairs, and so can stand alone."""
    vouched: bool = False
    """The writer is known by an id."""


def name_in(cells: Cells) -> str:
    named = next(filter(None, map(cells.get, NAME_COLUMNS)), "")
    return named or full_name(cells) or cell_under(NAME_COLUMN, cells) or cell_under(ID_COLUMN, cells)


def name_writers(claims: Iterable[Claim]) -> None:
    """`writer` comes as the name in the row. Namesakes each leave with a tag, as in "Alex (7B)"."""
    named = (claim for claim in claims if claim.writer)
    for namesakes in grouped(named, lambda claim: folded(claim.writer)).values():
        name = namesakes[0].writer
        people = [
            (", ".join(filter(None, (tag, more))), rows)
            for tag, known in _by_known_columns(name, namesakes)
            for more, rows in _by_round(name, known)
        ]
        tags = Counter(tag for tag, _ in people)
        for tag, rows in people:
            if len(people) > 1 and (not tag or tags[tag] > 1):
                tag = pair_id(rows[0].first_draft or "", "" if rows[0].first_draft else str(rows[0].row.cells))[:6]
                tag += f", row {rows[0].row.number}" * (tags[tag] > 0)
                tags[tag] += 1
            vouched = _is_id(name) or _share_an_id(rows, "id")
            for claim in rows:
                claim.writer, claim.vouched = f"{name} ({tag})" if len(people) > 1 else name, vouched


def _is_id(name: str) -> bool:
    return bool(re.search(r"[\d@]", name))


def _share_an_id(rows: Sequence[Claim], *more: str) -> bool:
    keys = [key for key, cell in rows[0].row.cells.items() if cell and (key in more or ID_COLUMN.fullmatch(key))]
    return any(len({folded(claim.row.cells.get(key, "")) for claim in rows}) == 1 for key in keys)


def _by_known_columns(name: str, claims: list[Claim]) -> list[tuple[str, list[Claim]]]:
    """Rows that differ in an id, a name or a class are different people's, in any round."""
    if len(claims) == 1:
        return [("", claims)]

    def facts_of(claim: Claim) -> Cells:
        # Two classes may each have an Alex, but w12 may move from one class to another.
        groups = () if _is_id(name) else _GROUP_COLUMNS
        cells = claim.row.cells | {"name": full_name(claim.row.cells)}
        keys = [*filter(ID_COLUMN.fullmatch, cells), *filter(NAME_COLUMN.fullmatch, cells), *groups]
        return {key: cells[key] for key in keys if cells.get(key)}

    facts = {claim: facts_of(claim) for claim in claims}
    most = max(map(len, facts.values()))
    people: dict[frozenset[tuple[str, str]], list[Claim]] = {}
    for claim in sorted(claims, key=lambda claim: -len(facts[claim])):
        own = frozenset((key, folded(cell)) for key, cell in facts[claim].items())
        # A row with blanks belongs to the one person whom the rest of it fits.
        fitting = [other for other in people if own <= other] if len(own) < most else []
        people.setdefault(fitting[0] if len(fitting) == 1 else own, []).append(claim)
    if len(people) == 1:
        return [("", claims)]
    known = [facts[rows[0]] for rows in people.values()]
    telling = max(known[0], key=lambda key: len({each.get(key) for each in known}))
    return [(each.get(telling, ""), rows) for each, rows in zip(known, people.values(), strict=True)]


def _by_round(name: str, claims: list[Claim]) -> list[tuple[str, list[Claim]]]:
    """Two rows that claim one round are two writers', unless an id says otherwise."""
    count = _most_in_one_round(claims)
    if count == 1:
        return [("", claims)]
    if _share_an_id(claims):
        columns = [*_GROUP_COLUMNS]
    else:
        columns = [*(_GROUP_COLUMNS if _is_id(name) else claims[0].others), _FILE]
    splits = [(key, parts) for key in columns if len(parts := _split(claims, key)) == count]
    splits = [(key, parts) for key, parts in splits if all(_most_in_one_round(rows) == 1 for rows in parts.values())]
    # Columns that would pair the drafts in different ways settle nothing.
    if len({frozenset(map(tuple, parts.values())) for _, parts in splits}) == 1:
        return list(splits[0][1].items())
    if claims[0].first_draft is None:
        return [("", claims)]
    earlier = f"{claims[-1].table.place(claims[-1].row)}: {name} has an earlier row too, and is taken for"
    if _is_id(name) or _share_an_id(claims):
        log.warning(f"{earlier} the same writer. If they are two, add a column `class`.")
        return [("", claims)]
    log.warning(f"{earlier} another writer. If they are one, add a column `student id` or `assignment`.")
    return [("", [claim]) for claim in claims]


def _most_in_one_round(claims: Iterable[Claim]) -> int:
    return max(Counter(claim.round for claim in claims).values())


def _split(claims: list[Claim], column: str) -> dict[str, list[Claim]]:
    if column == _FILE:
        parts = grouped(claims, lambda claim: claim.table.name)
        short = {PurePath(name).stem: rows for name, rows in parts.items()}
        return short if len(short) == len(parts) else parts
    parts = grouped(claims, lambda claim: claim.others.get(column, ""))
    return parts if all(0 < len(cell) <= _LONGEST_TAG for cell in parts) else {}


def folded(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
