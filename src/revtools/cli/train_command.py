from collections.abc import Iterator
from pathlib import Path
from typing import Any

import revtools
from revtools.cli import options, pipes
from revtools.cli.options import flag, option
from revtools.labels import Split
from revtools.models.devices import Device

_RECIPE_HELP = "fast: a head on a frozen encoder. finetune: ours. liu: the paper's."
_CONTEXT_HELP = "A kind of context, or none. May be repeated; see `rev context`."


@options.taking(
    options.FILES,
    option("--target", str, "quality", metavar="NAME", help="quality, rer, purpose, or a tag of your own."),
    option("--recipe", str, "fast", metavar="NAME", help=_RECIPE_HELP),
    option("--context", list[str], name="contexts", metavar="KIND", help=_CONTEXT_HELP),
    option("--save", Path, metavar="DIR", help="Save a model that has learned from all the data."),
    option("--folds", int, metavar="N", help="Write the records with out-of-fold predictions."),
    option("--split", Split, "writer", help="What a fold keeps together. revision is the paper's way."),
    option("--encoder", str, metavar="NAME", help="A hub model or folder to fine-tune."),
    option("--epochs", int, min=1, metavar="N", help="The most epochs of fine-tuning."),
    flag("--from-scratch", "Do not build on the bundled model."),
    options.EXPLAIN,
    options.WHERE,
    options.SCHEME,
    options.SEED,
    options.DEVICE,
    options.SKIP_ERRORS,
    options.OUTPUT,
)
def command(files: list[Path] | None, device: Device, output: Path | None, **settings: Any) -> None:
    """Learn quality, RER codes, purposes or your own tags from gold labels.

    \b
    Examples:
      rev train gold.jsonl --folds 10 | rev eval
      rev train gold.jsonl --target purpose --save my-model
    """
    if output and not settings["folds"]:
        raise revtools.UsageError("-o takes the predictions of --folds. To write a model, use --save DIR.")

    def predictions() -> Iterator[revtools.Record]:
        yield from revtools.train(records, device=options.announced(device), **settings)

    records = pipes.read(files, "train")
    # Lazily, so that a bad -o is found before the training.
    pipes.write_output(predictions(), output)
