"""A saved role model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from revtools.models import store
from revtools.models.heads import Array
from revtools.roles.vocabulary import ALL_WORDS, VOCABULARIES, Vocabulary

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
    vocabulary: Vocabulary
    supported: bool | None
    """Whether the corpus that it was fitted on supported roles. None if that was not tested."""


def save_model(folder: Path | str, topics: Array, card: store.Card) -> None:
    full = {"target": _TARGET, "vocabulary": [str(word) for word in ALL_WORDS[: topics.shape[1]]], **card}
    store.save(folder, full, lambda partial: np.savez(partial / _WEIGHTS, topics=topics))


def load_model(folder: Path | str | None = None) -> RoleModel:
    folder = Path(folder or store.BUNDLED / _TARGET)
    with store.opened(folder, _TARGET) as card, np.load(folder / _WEIGHTS, allow_pickle=False) as weights:
        roles, topics, smoothing = [str(role) for role in card["roles"]], weights["topics"], float(card["smoothing"])
        spelled = {tuple(map(str, words)): name for name, words in VOCABULARIES.items()}
        if not (vocabulary := spelled.get(tuple(card["vocabulary"]))):
            raise ValueError("its card lists unknown words")
        if topics.shape != (len(set(roles)), len(card["vocabulary"])) or len(roles) != len(topics):
            raise ValueError("its card must name each of its roles once")
        if not (0 < smoothing < np.inf and (topics > 0).all() and np.allclose(topics.sum(axis=1), 1)):
            raise ValueError("its weights are not probabilities")
        drafts, supported = frozenset(card["fingerprints"]), dict(card.get("support", {})).get("supported")
        return RoleModel(store.identity(folder, card), roles, topics, smoothing, drafts, vocabulary, supported)
