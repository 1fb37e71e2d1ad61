"""The drafts that `align` and `check` start from."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import typer

from revtools.cli import pipes
from revtools.cli.options import argument, flag, option
from revtools.errors import UsageError
from revtools.readers import jsonl
from revtools.records import Row
from revtools.streams import error_of

PATHS = argument(
    "paths",
    list[Path],
    None,
    metavar="PATH",
    help="Drafts (.txt, .md, .docx, .pdf, .html), folders or zips, oldest first; or one .docx with tracked "
    "changes; or a table (.csv, .tsv, .xlsx); or JSONL. Without one, JSONL on stdin.",
)
LINES = flag("--lines", "Take each line as a sentence, and a blank line as a paragraph break.")
GIVEN = (
    option("--question", str, metavar="TEXT_OR_FILE", help="The question that the essays answer."),
    option(
        "--source",
        list[Path],
        [],
        name="sources",
        metavar="FILE",
        help="A text that the essays draw on. Repeat it for more.",
    ),
    option(
        "--comments",
        Path,
        metavar="FILE",
        help="Comments on the earlier draft: a list, a table, JSON or a marked copy.",
    ),
)
READING = (
    option("--scores", Path, metavar="FILE", help="A gradebook (CSV or XLSX) to take scores from."),
    option(
        "--score-columns", str, metavar="NAME,...", help="The gradebook's column for each draft, if names do not tell."
    ),
    option("--encoding", str, metavar="NAME", help="Of text files, if it is not UTF-8, UTF-16 or Windows-1252."),
    flag("--trust-names", "Pair drafts that only a name joins, even if they have little in common."),
)
DRY_RUN = flag("--dry-run", "Show which drafts would be paired, and stop. No essay is sent.")

_SHOWN = ("writer", "drafts", "old_file", "new_file", "old_score", "new_score")


def source(paths: list[Path] | None, stage: str, settings: dict[str, Any], dry_run: bool) -> Iterable[pipes.Incoming]:
    """The records that the paths hold. It takes READING out of `settings`, and a dry run ends with the pairing."""
    from revtools.classroom.drafts import read_drafts, with_scores

    scores, headings, encoding, trust_names = (settings.pop(each.name) for each in READING)
    paths, columns = paths or [], [heading.strip() for heading in (headings or "").split(",") if heading.strip()]
    items: Iterable[pipes.Incoming]
    if _are_records(paths):
        items = pipes.incoming(paths, stage)
        if scores or columns:
            items, copies = tee(items)
            joined = with_scores((item.record for item in copies), scores, columns, encoding=encoding)
            items = (item._replace(record=record) for item, record in zip(items, joined, strict=True))
    else:
        drafts = [Path("/dev/stdin") if str(path) == "-" else path for path in paths]
        found = read_drafts(drafts, encoding=encoding, scores=scores, score_columns=columns, trust_names=trust_names)
        items = map(pipes.Incoming, found)
    if dry_run:
        raise typer.Exit(any(error_of(item.record) for item in shown(items)))
    return items


def shown(items: Iterable[pipes.Incoming]) -> list[pipes.Incoming]:
    """Print which drafts are paired."""
    kept = list(items)
    pipes.write_rows(list(_pairing(kept)), None, None)
    return kept


def _are_records(paths: list[Path]) -> bool:
    named = [path for path in paths if str(path) != "-"]
    found = [jsonl.holds_records(path) for path in named]
    if any(found) and not all(found):
        raise UsageError("name either JSONL files or drafts, not both.")
    # One draft alone is no pair, so a lone pipe, or a piece that `split` made, can only be records.
    return all(found) or (len(paths) == 1 and not paths[0].suffix and not paths[0].is_dir())


def _pairing(items: Iterable[pipes.Incoming]) -> Iterator[Row]:
    for record, *_ in items:
        row = {field: record[field] for field in _SHOWN if field in record}
        named = {} if "writer" in record else {"id": record.get("id")}
        yield named | row | ({"error": message} if (message := error_of(record)) else {})
