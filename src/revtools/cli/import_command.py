from functools import partial
from pathlib import Path
from typing import Any

import typer

import revtools
from revtools.cli import messages, pipes
from revtools.cli.options import OUTPUT, argument, flag, option, taking
from revtools.corpora.importing import CorpusFormat, Labeller

_FORMAT_HELP = "argrewrite, rer-college, sefora, corpus, table, sheet, review or predictions."
_COLUMN_HELP = "The table's heading for old, new, writer or a tag."
_LABELLER_HELP = "Who made the labels. Default: unknown for a table, human for a sheet, model for --rer."


@taking(
    argument("format", CorpusFormat, metavar="FORMAT", help=_FORMAT_HELP),
    argument("path", Path, metavar="PATH", help="The corpus folder, table, sheet, corrections or records."),
    option("--rer", Path, metavar="FILE", help="A table of RER codes to join to argrewrite."),
    option("--onto", Path, metavar="FILE", help="The records that the sheet or review came from."),
    flag("--gold", "Make a review's corrections gold too, to train on."),
    option("--tag", list[str], name="tags", metavar="NAME", help="A table's column of labels. May be repeated."),
    option("--column", list[str], name="columns", metavar="NAME=HEADING", help=_COLUMN_HELP),
    option("--labelled-by", Labeller, help=_LABELLER_HELP),
    OUTPUT,
)
def command(format: CorpusFormat, path: Path, onto: Path | None, output: Path | None, **settings: Any) -> None:
    """Read labelled data as aligned records with `gold`.

    Rows of a sheet, or corrections, that cannot be used are named, the others are imported, and the exit status is 1.

    \b
    Examples:
      rev import argrewrite data/argrewrite --rer data/argrewrite-rer.csv -o gold.jsonl
      rev import table edits.csv --tag intent --column old=before --column new=after --labelled-by human
      rev import sheet sheet.xlsx --onto aligned.jsonl -o gold.jsonl
      rev import review corrections.json --onto class.jsonl -o class.jsonl
      rev label pairs.jsonl --llm gpt-4o-mini | rev import predictions - -o gold.jsonl
    """
    read = partial(revtools.import_, format, **settings)
    unused = []

    def report(message: str) -> None:
        unused.append(message)
        messages.say(message)

    if format == "predictions":
        pipes.run_stage(partial(read, onto=onto), pipes.incoming([path], "import"), output)
    elif onto:
        source = pipes.incoming([onto], "import")
        pipes.run_stage(lambda records: read(path=path, onto=records, unused=report), source, output)
    else:
        pipes.write_output(read(path=path), output)
    if unused:
        raise typer.Exit(1)
