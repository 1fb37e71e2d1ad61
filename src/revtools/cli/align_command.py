from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import inputs, pipes
from revtools.cli.options import OUTPUT, flag, taking


@taking(
    inputs.PATHS,
    inputs.LINES,
    flag("--redo", "Align the sentences of aligned records afresh."),
    flag("--resplit", "Like --redo, and split the drafts again too."),
    *inputs.GIVEN,
    *inputs.READING,
    inputs.DRY_RUN,
    OUTPUT,
)
def command(paths: list[Path] | None, dry_run: bool, output: Path | None, **settings: Any) -> None:
    """Split drafts into sentences, and find what was added, deleted, modified and moved.

    Adds `old_sentences`, `new_sentences`, `revisions` and `unchanged`.

    \b
    Examples:
      rev align old.txt new.txt
      rev align first-drafts/ submissions.zip --scores grades.csv --dry-run
      rev align old.docx new.docx --question "Should zoos close?" --source article.pdf --comments notes.txt
      rev align pairs.jsonl -o aligned.jsonl
    """
    source = inputs.source(paths, "align", settings, dry_run)
    pipes.run_stage(partial(revtools.align, **settings), source, output)
