from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import revtools
from revtools.cli import options, pipes
from revtools.errors import UsageError


def command(
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Drafts, oldest first, or JSONL. Without one, stdin.", show_default=False),
    ] = None,
    lines: Annotated[
        bool, Option("--lines", help="Take each line as a sentence, and a blank line as a paragraph break.")
    ] = False,
    redo: Annotated[bool, Option("--redo", help="Align the sentences of aligned records afresh.")] = False,
    resplit: Annotated[bool, Option("--resplit", help="Like --redo, and split the drafts again too.")] = False,
    output: options.Output = None,
) -> None:
    """Split drafts into sentences, and find what was added, deleted, modified and moved.

    Adds `old_sentences`, `new_sentences`, `revisions` and `unchanged`.

    \b
    Examples:
      rev align old.txt new.txt
      rev align pairs.jsonl -o aligned.jsonl
    """
    pipes.run_filter(partial(revtools.align, lines=lines, redo=redo, resplit=resplit), _source(paths or []), output)


def _source(paths: list[Path]) -> Iterable[pipes.Incoming]:
    if all(path.suffix == ".jsonl" or str(path) == "-" for path in paths):
        return pipes.incoming(paths, "align")
    if len(paths) < 2:
        raise UsageError("a pair needs two drafts. Name the old one, then the new one.")
    texts = [path.read_text(encoding="utf-8-sig") for path in paths]
    return [pipes.Incoming({"old": old, "new": new}) for old, new in pairwise(texts)]
