from functools import partial
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import pipes
from revtools.cli.llm_options import BASE_URL, CACHE, LLM
from revtools.cli.options import DEVICE, FILES, LABELS, OUTPUT, SEED, option, taking
from revtools.contexts.kinds import DRAFT_KINDS, GIVEN_KINDS, LLM_KINDS

_KINDS_HELP = (
    f"Repeat it for several. From the draft, and the default: {', '.join(DRAFT_KINDS)}. "
    f"From what the writer was given: {', '.join(GIVEN_KINDS)}. With --llm: {', '.join(LLM_KINDS)}."
)


@taking(
    FILES,
    option("--kind", list[str], name="kinds", metavar="K", help=_KINDS_HELP),
    LABELS,
    LLM,
    BASE_URL,
    SEED,
    option("--concurrency", int, 4, min=1, max=256, metavar="N", help="The most requests at a time."),
    option("--timeout", float, 120, metavar="SECONDS", help="How long to wait for one reply."),
    CACHE,
    DEVICE,
    OUTPUT,
)
def command(files: list[Path] | None, output: Path | None, **settings: Any) -> None:
    """Give each content revision the parts of its draft to judge it by.

    Adds `context`. Essays leave this machine only with --llm.

    \b
    Examples:
      rev align old.txt new.txt | rev label | rev context --kind related
      rev context labelled.jsonl --kind evidence-cot --llm llama3.2 --base-url http://127.0.0.1:11434/v1
    """
    pipes.run_stage(partial(revtools.context, **settings), pipes.incoming(files, "context"), output)
