"""A saved model: a folder of weights and a JSON card. Loading one runs no code from it."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from revtools.atomic import is_litter, whole_folder
from revtools.errors import RevtoolsError, UsageError
from revtools.hashes import digest
from revtools.version import __version__

Card = dict[str, Any]

MODEL_FORMAT = 1
CARD = "card.json"
BUNDLED = Path(__file__).parent / "bundled"


def check_destination(folder: Path | str) -> None:
    """Refuse, before any long work, a place where saving would destroy something other than a model."""
    folder = Path(folder)
    # The model is written beside its place, and then moved in.
    parent = next(each for each in (*folder.resolve().parents, Path("/")) if each.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK | os.X_OK):
        raise UsageError(f"cannot save in {folder}: {parent} is no folder that you may write in. Choose another place.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UsageError(f"{folder} is a file, and a model is a folder. Give --save another name.")
    try:
        own = {CARD, *json.loads((folder / CARD).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    if others := sorted(set(_files(folder)) - own):
        raise UsageError(f"{folder} holds {others[0]}, which is no part of a model. Give --save a new or empty folder.")


def save(folder: Path | str, card: Card, write_weights: Callable[[Path], object]) -> None:
    """Write a model whole or not at all. `card` needs a `target`; the format and the checksums are added here."""
    check_destination(folder)
    with whole_folder(folder) as partial:
        write_weights(partial)
        files = {name: _checksum(partial / name) for name in _files(partial)}
        full = {"revtools_format": MODEL_FORMAT, "version": __version__, **card, "files": files}
        full["checksum"] = _card_checksum(full)
        (partial / CARD).write_text(json.dumps(full, indent=1, allow_nan=False) + "\n", encoding="utf-8")


@contextmanager
def opened(folder: Path | str, *targets: str) -> Iterator[Card]:
    """The card of an intact model for one of any targets. Read the weights in the block: a fault there means damage."""
    folder = Path(folder)
    if not (folder / CARD).is_file():
        raise UsageError(f"{folder} is not a saved model: it has no {CARD}. Name a folder that --save made.")
    try:
        card = json.loads((folder / CARD).read_bytes())
        if card["revtools_format"] > MODEL_FORMAT:
            raise RevtoolsError(
                f"the model in {folder} has format {card['revtools_format']}, and this release reads {MODEL_FORMAT}. "
                "Upgrade revtools."
            )
        if card["checksum"] != _card_checksum(card):
            raise ValueError(f"{CARD} has changed")
        if targets and card["target"] not in targets:
            raise UsageError(
                f"the model in {folder} predicts {card['target']}, and this needs a model of {' or '.join(targets)}."
            )
        present = _files(folder)
        for name, checksum in card["files"].items():
            if name not in present or _checksum(folder / name) != checksum:
                raise ValueError(f"{name} is missing or has changed")
        yield card
    except RevtoolsError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        fix = "Install revtools again." if folder.parent == BUNDLED else "Copy it again, or train it again."
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise RevtoolsError(f"the model in {folder} is damaged ({cause}). {fix}") from error


def identity(folder: Path | str, card: Card) -> str:
    """A name for provenance that tells weights apart and gives away no path."""
    folder, weights = Path(folder), digest("".join(sorted(card["files"].values())), 8)
    return f"{'bundled-' if folder.parent == BUNDLED else ''}{folder.resolve().name}@{weights}"


def _files(folder: Path) -> list[str]:
    places = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(place.as_posix() for place in places if not is_litter(place))


def _card_checksum(card: Card) -> str:
    """The card says how to read the weights, so a changed class or context would give wrong labels without a word."""
    fields = {name: value for name, value in card.items() if name != "checksum"}
    return digest(json.dumps(fields))


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
