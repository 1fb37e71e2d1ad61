"""The fast recipe: a frozen encoder, features of the edit and its context, and a linear head."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from revtools.classify.features import Features
from revtools.models.heads import Head

DEFAULT_CONTEXTS = ("related", "short")


def examples(pair, revisions, target, contexts, scheme):
    f = Features(pair, revisions, contexts)
    out = []
    for r in revisions:
        b = np.concatenate([np.asarray(v, float) for k, v in (f.sentence(r) | f.context(r)).items() if k != "form"])
        e = np.concatenate([np.asarray(v, float) for v in f.edit(r).values()]) if r["op"] == "modify" else np.zeros(64)
        sign = -1 if (target, scheme, r["op"]) == ("quality", "effect", "delete") else 1
        out.append(np.r_[sign * b, np.pad(e, (0, 70 - len(e))), r["op"] == "modify", r["op"] == "delete"])
    return out


@dataclass
class FastModel:
    head: Head
    classes: list[str]
    settings: dict[str, Any]

    def probabilities(self, examples):
        return self.head.probabilities(np.array(examples))

    def save(self, folder):
        self.head.save(folder / "head.npz")


def load(folder, card, device):
    return FastModel(Head.load(folder / "head.npz"), card["classes"], card)


def starting_point(*a):
    return None


def encoder_drafts():
    return frozenset()
