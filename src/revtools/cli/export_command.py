from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import pipes
from revtools.cli.options import FILES, LABELS, OUTPUT, SCHEME, WHERE, flag, option, taking
from revtools.errors import UsageError
from revtools.export.rows import Per, TableFormat, exportable, table_format
from revtools.records import Where


@taking(
    FILES,
    option("--per", Per, "revision", help="What a row stands for."),
    flag("--annotate", "Make a sheet to fill in. It shows no labels unless --labels is given."),
    option("--format", TableFormat, help="Default: by the suffix of -o, else csv; xlsx with --annotate."),
    LABELS,
    SCHEME,
    WHERE,
    OUTPUT,
)
def command(files: list[Path] | None, format: TableFormat | None, output: Path | None, **settings: Any) -> None:
    """Write a table for Excel, or a sheet for annotators.

    It needs only `rev align`, and has columns for the stages that have run.

    \b
    Examples:
      rev check drafts1/ drafts2/ --jsonl | rev export --per pair -o class.xlsx
      rev export aligned.jsonl --annotate -o sheet.xlsx
    """
    format = table_format(output, format, settings["annotate"])
    if format == "xlsx" and pipes.to_terminal(output):
        raise UsageError("a workbook cannot be shown on a terminal. Name a file: -o table.xlsx.")
    stage = partial(exportable, labels=settings["labels"], where=Where(settings["where"]))
    with pipes.watched(stage, pipes.incoming(files, "export")) as records, pipes.destination(output, format) as stream:
        revtools.export(records, stream, format=format, **settings)
