from functools import partial
from pathlib import Path
from typing import Any, Literal

import revtools
from revtools.cli import pipes
from revtools.cli.options import (
    FILES,
    FORMAT,
    LABELS,
    MODEL,
    OUTPUT,
    SCORE_RANGE,
    SEED,
    SKIP_ERRORS,
    flag,
    option,
    taking,
)
from revtools.export.summary import Format


@taking(FILES, MODEL, LABELS, OUTPUT)
def command(files: list[Path] | None, output: Path | None, **settings: Any) -> None:
    """Give each pair its mix of editor roles.

    Adds `roles`, shares that sum to 1. A pair with no revisions gets none. `rev roles fit` learns a model of roles, and
    `rev roles validate` tests one.

    \b
    Example:
      rev align old.txt new.txt | rev label | rev roles | jq .roles
    """
    pipes.run_stage(partial(revtools.roles, **settings), pipes.incoming(files, "roles"), output)


@taking(
    FILES,
    option("--save", Path, metavar="DIR", help="Save the model in this folder."),
    option("--topics", str, "5", metavar="N|A-B", help="How many roles, or a range of sizes to compare."),
    option(
        "--method",
        Literal["stable", "plain"],
        "stable",
        help="stable: the best of many runs, with priors. plain: the paper's one run of LDA.",
    ),
    option(
        "--prior",
        float,
        metavar="N",
        help="How many revisions the paper's description of each role is worth. "
        "Default: 200 for five topics, unless the data settle them alone; else 0.",
    ),
    option(
        "--vocabulary",
        Literal["paper", "verdict"],
        "paper",
        help="paper: operation, purpose and position. verdict: also whether it helped.",
    ),
    SEED,
    LABELS,
    SKIP_ERRORS,
    FORMAT,
    OUTPUT,
)
def fit_command(files: list[Path] | None, format: Format | None, output: Path | None, **settings: Any) -> None:
    """Learn editor roles from labelled pairs, and name them.

    Prints held-out likelihood, coherence and stability, each role's top ten revision words, and whether the roles beat
    those of shuffled purposes. From a range of sizes it keeps the stable one that best predicts unseen writers.

    \b
    Examples:
      rev import argrewrite DIR | rev roles fit --save my-roles
      rev roles fit labelled.jsonl --topics 2-10
    """
    pipes.write_rows(revtools.roles_fit(pipes.read(files, "roles fit"), **settings), format, output)


@taking(
    FILES,
    option(
        "--model", Path, metavar="DIR", help="The model to test. Default: the records' roles, else the bundled model."
    ),
    flag("--order", "Add Markov models of the order of revisions and of rounds, with their tests."),
    SEED,
    LABELS,
    SCORE_RANGE,
    SKIP_ERRORS,
    FORMAT,
    OUTPUT,
)
def validate_command(files: list[Path] | None, format: Format | None, output: Path | None, **settings: Any) -> None:
    """Test whether roles explain revisions and go with better scores.

    Prints R² for each purpose on the role mix, each role's partial correlation with the new score given the old, and
    the gain in held-out likelihood over shuffled purposes. `trained_on` counts the pairs that the model was fitted on.

    \b
    Examples:
      rev roles validate other-writers.jsonl --model my-roles
      rev roles validate labelled.jsonl --order
    """
    pipes.write_rows(revtools.roles_validate(pipes.read(files, "roles validate"), **settings), format, output)


SUBCOMMANDS = {"fit": fit_command, "validate": validate_command}
