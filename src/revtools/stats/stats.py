"""`rev stats`: counts, cross-tables, comparisons between groups, and links with scores."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from revtools.errors import RevtoolsError, log
from revtools.labels import Labels, Scheme, require_options
from revtools.models.heads import Array
from revtools.records import REVISION_CHOICES, Record, Row, Where, field_names, require_alignment, unknown_field
from revtools.results import Tables
from revtools.roles.regression import FEWEST_WRITERS
from revtools.roles.score_scale import ScoreBook
from revtools.stats import counts, links
from revtools.stats.tally import GroupCounts, Key, Tally
from revtools.streams import sound

_TABLES = (
    "overview", "revisions", "operation", "position", "type", "purpose", "verdict", "reason", "quality", "code", "tags",
    "roles", "scores", "score by purpose", "score by quality", "score by role", "comparison",
)  # fmt: skip
_COMMAND_OF_FIELD = {"type": "label", "purpose": "label", "role": "roles"}
_COMMAND_OF_FIELD |= dict.fromkeys(("verdict", "reason", "quality", "rer"), "predict")


def stats(
    records: Iterable[Record],
    *,
    by: Sequence[str] | str | None = None,
    where: Iterable[str] | str | None = None,
    labels: Labels | None = None,
    scheme: Scheme | None = None,
    score_range: Sequence[float] | str | None = None,
    skip_errors: bool = False,
) -> Tables:
    """Summary rows, each naming its `table`. In `by` and `where`, `role` stands for a pair's largest role."""
    require_options(labels, scheme)
    fields = field_names(by)
    tally, book = Tally(fields, Where(where), labels, scheme), ScoreBook(score_range)

    def check(record: Record) -> None:
        require_alignment(record)
        book.check(record)

    read = 0
    for record in sound(records, skip_errors=skip_errors, check=check, labels=labels):
        read += 1
        if tally.add(record):
            book.add(record)
    if read:
        _check_request(tally)
    if not tally.everything.pairs:
        log.warning("no pair meets --where." if read else "there are no records to count.")
        return Tables([{"table": "overview", "pairs": 0, "writers": 0, "n": 0, "labels": None}])
    rows = sorted(_rows(tally, *book.scaled()), key=lambda row: _TABLES.index(row["table"]))
    tables = {row["table"] for row in rows}
    if "scores" in tables and "score by purpose" not in tables and len(tally.everything.pairs) > 1:
        log.info(f"links with scores need {FEWEST_WRITERS} scored writers or more{' in a group' * bool(fields)}.")
    return Tables(rows)


def _check_request(tally: Tally) -> None:
    everything = tally.everything
    for option, fields in (("--by", tally.by), ("--where", tally.where.wanted)):
        for field in (field for field in fields if field not in tally.found):
            if command := _COMMAND_OF_FIELD.get(field):
                if command not in tally.stages:
                    raise RevtoolsError(f"{option} {field} needs labels that no record has. Run `rev {command}` first.")
            elif field not in REVISION_CHOICES:
                raise unknown_field(option, field)
    mixes = {frozenset(pair.roles) for pair in everything.pairs if pair.roles}
    if len(mixes) > 1 or len(everything.sources["role model"]) > 1:
        raise RevtoolsError("the roles come from different models. Run `rev roles` on all the pairs with one model.")
    if len(everything.sources["scheme"]) > 1 and "provenance.predict.scheme" not in tally.by:
        raise RevtoolsError(f"the records were judged under {everything.source('scheme')}. Choose one with --scheme.")
    labelled = everything.source("purpose", "quality") or any(kind.tags for kind in everything.kinds)
    if tally.labels and everything.kinds and not labelled:
        log.warning(f"the records have no {tally.labels} labels.")


def _rows(tally: Tally, scores: Array, scale: str) -> Iterator[Row]:
    of_pairs = [number for number, field in enumerate(tally.by) if field not in tally.revision_fields]
    crossed = len(of_pairs) < len(tally.by)
    fields = [tally.by[number] for number in of_pairs]
    groups = dict(sorted(tally.grouped(of_pairs).items(), key=lambda item: _order(fields, item[0])))
    for key, group in groups.items():
        values = dict(zip(fields, key, strict=True))
        own = [counts.overview_row(group), *(() if crossed else counts.count_rows(group)), *counts.role_rows(group)]
        for row in (*own, *links.essay_score_rows(group, scores, scale)):
            yield _headed(row, values)
    if crossed:
        for key in sorted(tally.cells, key=lambda key: _order(tally.by, key)):
            row = counts.cell_row(tally.cells[key], groups[tuple(key[number] for number in of_pairs)])
            yield _headed(row, dict(zip(tally.by, key, strict=True)))
    if len(groups) > 1:
        yield from _comparisons(groups, tally.everything, scores)


def _comparisons(groups: dict[Key, GroupCounts], everything: GroupCounts, scores: Array) -> list[Row]:
    named = {
        ", ".join(map(str, key)): group
        for key, group in groups.items()
        if None not in key and len({pair.writer for pair in group.pairs}) >= FEWEST_WRITERS
    }
    if not 2 <= len(named) <= links.MOST_GROUPS:
        log.info(f"a comparison needs 2 to {links.MOST_GROUPS} groups, each with {FEWEST_WRITERS} writers or more.")
        return []
    if len(named) < len(groups):
        log.info(
            f"compared the {len(named)} of {len(groups)} groups with a value and {FEWEST_WRITERS} writers or more."
        )
    return links.comparison_rows(named, everything, scores)


def _headed(row: Row, values: dict[str, Any]) -> Row:
    """Put the group's values first. One whose field is also a column of the table gets `by_` before its name."""
    heading = {f"by_{field}" if field in row else field: value for field, value in values.items()}
    return {"table": row["table"]} | heading | row


def _order(fields: Sequence[str], key: Key) -> list[tuple[int, Any]]:
    """Labels in their usual order, then numbers, then text with its numbers by value, then what is missing."""
    ranks: list[tuple[int, Any]] = []
    for field, value in zip(fields, key, strict=True):
        if value in (choices := REVISION_CHOICES.get(field, ())):
            ranks.append((0, choices.index(value)))
        elif isinstance(value, str):
            ranks.append((2, re.sub(r"\d+", lambda digits: digits[0].zfill(20), value)))
        else:
            ranks.append((3, 0) if value is None else (1, value))
    return ranks
