"""How a command declares its options, and those that mean the same in every command.

An option is named like the library's parameter, so a command names only those that it acts on, and hands the rest on.
"""

from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from revtools.errors import log
from revtools.export.summary import Format
from revtools.labels import Labels, Scheme
from revtools.models.devices import Device, choose_device

Command = Callable[..., None]


def taking(*parameters: Parameter) -> Callable[[Command], Command]:
    """Give a command the signature that typer reads. Its help lists the options in this order."""

    def declare(command: Command) -> Command:
        command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return declare


def argument(name: str, kind: Any, default: Any = Parameter.empty, **settings: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, Argument(**settings)])


def option(spellings: str, kind: Any, default: Any = None, *, name: str = "", **settings: Any) -> Parameter:
    """`--dry-run` reaches the command as `dry_run`, unless `name` gives another. `settings` are typer's."""
    annotation = Annotated[kind, Option(*spellings.split(), **settings)]
    name = name or spellings.rpartition("--")[2].replace("-", "_")
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def flag(spelling: str, help: str) -> Parameter:
    return option(spelling, bool, False, help=help)


FILES = argument("files", list[Path], None, metavar="FILE", help="JSONL records. Without one, stdin.")
OUTPUT = option("-o --output", Path, metavar="FILE", help="Write here, whole or not at all, in place of stdout.")
SEED = option("--seed", int, 0, min=0, max=2**32 - 1, metavar="N", help="Seed for everything random.")
DEVICE = option("--device", Device, "auto", help="Where models run. auto takes a GPU when there is one.")
SCHEME = option(
    "--scheme", Scheme, help="How a code becomes a quality. Default: that of the predictions or model, else effect."
)
LABELS = option("--labels", Labels, help="Which labels to go on. Default: predicted if that stage has run, else gold.")
WHERE = option(
    "--where", list[str], metavar="FIELD=VALUE", help="Keep matching revisions. Repeat it, or part values with commas."
)
BY = option("--by", str, metavar="FIELD,...", help="Break the rows down by these fields.")
FORMAT = option("--format", Format, help="Default: a table on a terminal, jsonl elsewhere.")
SCORE_RANGE = option(
    "--score-range", str, metavar="MIN-MAX", help="The rubric's ends, for records that have no `score_range`."
)
SKIP_ERRORS = flag("--skip-errors", "Leave bad records out, in place of stopping.")
EXPLAIN = flag("--explain", "Name the features that weighed most in each label.")
MODEL = option("--model", Path, metavar="DIR", help="A saved model, in place of the bundled one.")


def announced(device: Device) -> Device:
    chosen = choose_device(device)
    log.info(f"device: {chosen}")
    return chosen
