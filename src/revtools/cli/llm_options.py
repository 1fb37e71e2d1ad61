"""The options for a language model."""

from pathlib import Path

from revtools.cli.options import flag, option

LLM = option("--llm", str, metavar="NAME", help="Send the essays to this language model. Its key: OPENAI_API_KEY.")
BASE_URL = option(
    "--base-url", str, metavar="URL", help="Its OpenAI-compatible server. Default: OPENAI_BASE_URL, else OpenAI."
)
CACHE = option("--cache", Path, metavar="DIR", help="Where replies are kept. Default: ~/.cache/revtools/llm.")
LLM_DRY_RUN = flag("--dry-run", "With --llm, count the calls and tokens, and send nothing.")

LLM_JUDGE = (
    LLM,
    BASE_URL,
    option("--examples", Path, metavar="FILE", help="Records with gold, to show it as examples."),
    option("--shots", int, min=0, metavar="N", help="How many examples in each call. Default: 16."),
    option("--instructions", Path, metavar="FILE", help="Your own rubric, or one for a tag."),
    option("--seed", int, min=0, max=2**32 - 1, metavar="N", help="Its seed. Another asks afresh."),
    option("--concurrency", int, min=1, max=256, metavar="N", help="The most requests at a time. Default: 4."),
    option("--timeout", float, metavar="SECONDS", help="How long to wait for a reply. Default: 600."),
    CACHE,
)
