"""Classifiers that fine-tune a whole encoder. torch and transformers load only when one is fitted or opened."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from revtools.models.tuned.inputs import Example
from revtools.models.tuned.model import Tuned
from revtools.models.tuned.recipes import RecipeName

__all__ = ["Example", "Tuned", "fit", "load"]


def fit(
    examples: Sequence[Example],
    labels: Sequence[str],
    groups: Sequence[str],
    *,
    recipe: RecipeName,
    encoder: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    device: str = "cpu",
) -> Tuned:
    """`encoder` is a hub name or a folder. Where examples are held out, those of one group stay together."""
    from revtools.models.tuned.training import train

    return train(examples, labels, groups, recipe, encoder, epochs, seed, device)


def load(folder: Path, card: dict[str, Any], device: str) -> Tuned:
    """Open what `Tuned.save` wrote, offline. A damaged file raises ValueError."""
    return Tuned.load(Path(folder), card, device)
