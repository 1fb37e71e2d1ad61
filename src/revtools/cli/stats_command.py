from pathlib import Path
from typing import Any

import revtools
from revtools.cli import pipes
from revtools.cli.options import BY, FILES, FORMAT, LABELS, OUTPUT, SCHEME, SCORE_RANGE, SKIP_ERRORS, WHERE, taking
from revtools.export.summary import Format


@taking(FILES, BY, WHERE, LABELS, SCHEME, SCORE_RANGE, SKIP_ERRORS, FORMAT, OUTPUT)
def command(files: list[Path] | None, format: Format | None, output: Path | None, **settings: Any) -> None:
    """Count revisions, compare groups, and link revising with scores.

    Needs only `rev align`, and leaves out what later stages have not added. With fields of a revision, --by makes a
    cross-table; with fields of a pair, or `role`, it breaks every table down and compares the groups.

    \b
    Examples:
      rev align old.txt new.txt | rev label | rev stats
      rev stats class.jsonl --by purpose,quality
      rev import argrewrite DIR | rev roles | rev stats --by drafts
    """
    pipes.write_rows(revtools.stats(pipes.read(files, "stats"), **settings), format, output)
