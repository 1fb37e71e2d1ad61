from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import revtools
from revtools.alignment.imported import CorpusFormat
from revtools.cli import options, pipes


def command(
    format: Annotated[CorpusFormat, Argument(metavar="FORMAT", help="What the path holds.")],
    path: Annotated[Path, Argument(metavar="PATH", help="The corpus folder, or the filled-in sheet.")],
    rer: Annotated[Path | None, Option(metavar="FILE", help="A table of RER codes to join to argrewrite.")] = None,
    output: options.Output = None,
) -> None:
    """Read labelled data as aligned records with `gold`.

    \b
    Example:
      rev import argrewrite data/argrewrite --rer data/argrewrite-rer.csv -o gold.jsonl
    """
    pipes.write_records(revtools.import_(format, path, rer=rer), output)
