from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import pipes
from revtools.cli.llm_options import LLM_DRY_RUN, LLM_JUDGE
from revtools.cli.options import DEVICE, EXPLAIN, FILES, LABELS, MODEL, OUTPUT, SCHEME, announced, taking


@taking(FILES, MODEL, SCHEME, LABELS, EXPLAIN, DEVICE, LLM_DRY_RUN, OUTPUT, *LLM_JUDGE)
def command(files: list[Path] | None, output: Path | None, **settings: Any) -> None:
    """Judge whether each revision helped.

    Adds `verdict` and its `reason` and, for evidence and reasoning, the paper's `quality` and `rer`.

    \b
    Examples:
      rev align old.txt new.txt | rev label | rev predict
      rev predict labelled.jsonl --llm llama3.3 --base-url http://127.0.0.1:11434/v1
    """
    source = pipes.incoming(files, "predict")
    if not settings["llm"]:
        settings["device"] = announced(settings["device"])
    pipes.run_stage(partial(revtools.predict, **settings), source, output, settings["dry_run"])
