from pathlib import Path
from typing import Any

import revtools
from revtools.cli import pipes
from revtools.cli.options import BY, FILES, FORMAT, OUTPUT, SCHEME, SEED, SKIP_ERRORS, WHERE, flag, option, taking
from revtools.errors import UsageError
from revtools.export.summary import Format

_STDIN = Path("-")
_BASELINE_HELP = "Test each run against this one. Repeat it if its seeds are in several files."


@taking(
    FILES,
    option("--baseline", list[Path], metavar="FILE", help=_BASELINE_HELP),
    flag("--agreement", "Compare the gold of two files, with Cohen's kappa."),
    WHERE,
    BY,
    SCHEME,
    SEED,
    flag("--brief", "Leave out the tables of classes and confusion."),
    flag("--errors", "List the most confident mistakes or, with --baseline, where the runs differ."),
    option("--limit", int, 20, min=0, metavar="N", help="How many rows --errors gives each table. 0 for all."),
    SKIP_ERRORS,
    FORMAT,
    OUTPUT,
)
def command(files: list[Path] | None, format: Format | None, output: Path | None, **settings: Any) -> None:
    """Score predictions and alignments against gold.

    Seeds of one run are averaged, and different runs are kept apart. `low` and `high` bound a 95% bootstrap interval
    over writers.

    \b
    Examples:
      rev train gold.jsonl --folds 10 | rev eval
      rev align --resplit gold.jsonl | rev label | rev predict | rev eval --brief
      rev eval related.jsonl --baseline long.jsonl
      rev eval run.jsonl --errors --where op=add
      rev eval --agreement ana.jsonl ben.jsonl
    """
    files, second, baseline = list(files or [_STDIN]), [], settings["baseline"] or []
    if settings["agreement"]:
        if len(files) == 1:
            files.insert(0, _STDIN)
        if len(files) != 2 or files == [_STDIN, _STDIN]:
            raise UsageError("--agreement compares two sets of gold. Name two files.")
        second = [files.pop()]
    if [*files, *baseline].count(_STDIN) > 1:
        raise UsageError("stdin can be read only once. Name a file for the other input.")
    records = pipes.read(files, "eval")
    settings["baseline"] = pipes.read(baseline, "eval") if baseline else None
    settings["agreement"] = pipes.read(second, "eval") if second else None
    rows = revtools.eval(records, **settings)
    if format == "table" or (format is None and pipes.to_terminal(output)):
        from revtools.evaluation.page_layout import for_reading

        rows = revtools.Tables(for_reading(rows))
    pipes.write_rows(rows, format, output)
