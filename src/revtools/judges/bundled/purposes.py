"""Settling a purpose: the cross-encoder's opinion, corrected by the edit's words and the revision's place."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from revtools.contexts.pair import Pair
from revtools.judges.fast.features import Features
from revtools.judges.label_sets import LABEL_SETS, Fields
from revtools.labels import DEFAULT_SCHEME, PURPOSES
from revtools.models import store
from revtools.models.cross_encoder import CrossEncoder
from revtools.models.encoder import Encoder, Encoding, Input
from revtools.models.heads import Block, Blocks, load_heads
from revtools.records import Revision

PURPOSES_FOLDER = store.BUNDLED / "judge-purposes"


class _Vocabulary(Encoder):
    """Lets the fast recipe's features of words and places be made without running a second network."""

    name = "vocabulary"

    def __init__(self, network: CrossEncoder) -> None:
        self.network = network

    def read(self, inputs: Sequence[Input]) -> Encoding:
        return Encoding(*np.zeros((3, len(inputs), 0), np.float32))

    def knows(self, word: str) -> bool:
        return self.network.knows(word)


def examples(pair: Pair, readings: Mapping[int, Fields], network: CrossEncoder) -> dict[int, Blocks]:
    """For the revisions that were read alone. ArgRewrite, which teaches the heads, knows nothing of twins."""
    revisions = {number: pair.revisions[number] for number, fields in readings.items() if "twin" not in fields}
    features = Features(pair, list(revisions.values()), (), _Vocabulary(network))

    def opinions(number: int) -> Blocks:
        read = readings[number]["probabilities"]
        kind = read.get("effect") or read["function"]
        logs = ({name: float(np.log(value + 0.02)) for name, value in each.items()} for each in (read["purpose"], kind))
        return dict(zip(("reads as", "does"), map(Block.of, logs), strict=True))

    return {number: {**features.for_purpose(each), **opinions(number)} for number, each in revisions.items()}


def head_of(revision: Revision) -> str:
    return "edit" if revision["op"] == "modify" else "whole"


class PurposeHeads:
    def __init__(self, folder: Path = PURPOSES_FOLDER) -> None:
        with store.opened(folder, "judge-purposes") as self.card:
            self.heads = {
                name: load_heads(folder / "heads.npz", features)[name]
                for name, features in self.card["features"].items()
            }

    def fields(self, revision: Revision, opinion: Mapping[str, float], example: Blocks | None, explain: bool) -> Fields:
        """The heads know one corpus and the network many, so each has a say."""
        probabilities, head = np.array([opinion[name] for name in PURPOSES]) + 1e-3, self.heads[head_of(revision)]
        if example:
            share = self.card["heads_share"]
            probabilities = head.probabilities(example) ** share * probabilities ** (1 - share)
        chances = dict(zip(PURPOSES, (probabilities / probabilities.sum()).tolist(), strict=True))
        fields = LABEL_SETS["purpose"].fields(revision, chances, self.card, DEFAULT_SCHEME)
        if explain and example:
            fields["features"] = {"purpose": head.heaviest(example, PURPOSES.index(fields["purpose"]))}
        return fields
