"""The learned pair score: two small networks. examples/training/alignment.py makes the bundled weights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revtools.alignment.link_features import Columns
from revtools.models import store
from revtools.models.heads import Array

FOLDER = store.BUNDLED / "alignment"
_WEIGHTS = "weights.npz"
_ARRAYS = ("hidden", "hidden_bias", "output", "output_bias")


class Perceptron(NamedTuple):
    features: list[str]
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def probabilities(self, columns: Columns) -> Array:
        rows = np.column_stack([columns[name] for name in self.features])
        # einsum, since BLAS would start threads for these few numbers, and rounds differently with each count of them.
        hidden = np.maximum(np.einsum("nf,fh->nh", rows, self.hidden) + self.hidden_bias, 0)
        probabilities: Array = (1 + np.tanh((np.einsum("nh,h->n", hidden, self.output) + self.output_bias) / 2)) / 2
        return probabilities


class LinkScorer(NamedTuple):
    wording: Perceptron
    """Are the two passages versions of each other, wherever they stand?"""
    place: Perceptron
    """Is this very link part of the alignment?"""

    def save(self, folder: Path, card: store.Card) -> None:
        networks = self._asdict().items()
        arrays = {f"{name}.{key}": getattr(each, key).astype(np.float32) for name, each in networks for key in _ARRAYS}
        card = {"target": "alignment", "features": {name: each.features for name, each in networks}, **card}
        store.save(folder, card, lambda partial: np.savez(partial / _WEIGHTS, **arrays))


class Bundled(NamedTuple):
    scorer: LinkScorer
    name: str
    drafts: frozenset[str]
    """Fingerprints of those that it was trained on."""


@cache
def bundled() -> Bundled:
    with store.opened(FOLDER, "alignment") as card, np.load(FOLDER / _WEIGHTS) as arrays:
        networks = (
            Perceptron(card["features"][name], *(arrays[f"{name}.{key}"].astype(np.float64) for key in _ARRAYS))
            for name in LinkScorer._fields
        )
        return Bundled(LinkScorer(*networks), store.identity(FOLDER, card), frozenset(card["drafts"]))
