from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import pipes
from revtools.cli.llm_options import LLM_DRY_RUN, LLM_JUDGE
from revtools.cli.options import DEVICE, EXPLAIN, FILES, MODEL, OUTPUT, announced, taking


@taking(FILES, MODEL, EXPLAIN, DEVICE, LLM_DRY_RUN, OUTPUT, *LLM_JUDGE)
def command(files: list[Path] | None, output: Path | None, **settings: Any) -> None:
    """Say why each revision was made.

    Adds `purpose`, and the `type` that follows from it.

    \b
    Examples:
      rev align old.txt new.txt | rev label | jq -r '.revisions[].purpose'
      rev label pairs.jsonl --llm gpt-4o-mini --examples gold.jsonl --shots 16
    """
    source = pipes.incoming(files, "label")
    if not settings["llm"]:
        settings["device"] = announced(settings["device"])
    pipes.run_stage(partial(revtools.label, **settings), source, output, settings["dry_run"])
