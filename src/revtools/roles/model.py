"""A saved role model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from revtools.models import store
from revtools.roles.vocabulary import WORDS, Array

_TARGET = "roles"
_WEIGHTS = "topics.npz"


@dataclass(frozen=True)
class RoleModel:
    name: str
    roles: list[str]
    topics: Array
    smoothing: float
    drafts: frozenset[str]
    """The fingerprints of the drafts that it was fitted on."""


def save_model(folder: Path | str, topics: Array, card: store.Card) -> None:
    full = {"target": _TARGET, "vocabulary": [str(word) for word in WORDS], **card}
    store.save(folder, full, lambda partial: np.savez(partial / _WEIGHTS, topics=topics))


def load_model(folder: Path | str | None = None) -> RoleModel:
    folder = Path(folder or store.BUNDLED / _TARGET)
    with store.opened(folder, _TARGET) as card, np.load(folder / _WEIGHTS, allow_pickle=False) as weights:
        roles, topics, smoothing = [str(role) for role in card["roles"]], weights["topics"], float(card["smoothing"])
        if topics.shape != (len(set(roles)), len(WORDS)) or len(roles) != len(topics):
            raise ValueError("its card must name each of its roles once")
        if not (0 < smoothing < np.inf and (topics > 0).all() and np.allclose(topics.sum(axis=1), 1)):
            raise ValueError("its weights are not probabilities")
        return RoleModel(store.identity(folder, card), roles, topics, smoothing, frozenset(card["fingerprints"]))
