"""The bundled cross-encoder: nli-deberta-v3-xsmall, taught to read a revision together with what stands around it."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from revtools.labels import CODES, PURPOSES
from revtools.models.cross_tokens import (
    ATTENTION_HEADS,
    EFFECTS,
    FUNCTIONS,
    MarkedTokens,
    distance_buckets,
    marked_tokens,
)
from revtools.models.heads import Array, softmax
from revtools.models.network_folder import NetworkFolder, cores, open_session
from revtools.models.passages import Edit, Passage

CrossNetwork = Callable[[Sequence[MarkedTokens]], list[Array]]


class Opinion(NamedTuple):
    """Probabilities about an edit, or about one revised sentence of a passage."""

    kind: dict[str, float]
    """Of EFFECTS for an edit, and of FUNCTIONS for a sentence."""
    purpose: dict[str, float]
    code: dict[str, float]
    points_to: list[float]
    """That each of the passage's sentences, and last the thesis, is the one that it serves or repeats."""


class CrossEncoder(NetworkFolder[CrossNetwork]):
    target = "judge"

    def _open(self, file: Path) -> CrossNetwork:
        if self._torch_device:
            from revtools.models.cross_network import TorchCrossNetwork

            return TorchCrossNetwork(file, self._torch_device)
        session, table = open_session(file), np.tile(distance_buckets().astype(np.int32), (ATTENTION_HEADS, 1, 1))

        def run(tokens: MarkedTokens) -> Array:
            ids, marks = np.array([tokens.ids, tokens.marks], np.int32)
            states: Array = session.run(
                None, {"ids": ids, "marks": marks, "buckets": table[:, : len(ids), : len(ids)]}
            )[0]
            return states

        def network(inputs: Sequence[MarkedTokens]) -> list[Array]:
            with ThreadPoolExecutor(cores()) as pool:
                return list(pool.map(run, inputs))

        return network

    def knows(self, word: str) -> bool:
        """Whether a word is spelt right, as far as its vocabulary can tell."""
        return any(self.tokenizer.token_to_id(f"▁{each}") is not None for each in (word, word.title()))

    def read(self, inputs: Sequence[Edit | Passage]) -> list[dict[int, Opinion]]:
        """For each passage, opinions by the place of each revised sentence. An edit's one opinion has place 0."""
        if not inputs:
            return []
        network = self.network()
        tokens = {each: marked_tokens(self.tokenizer, each) for each in inputs}
        longest_first = sorted(tokens, key=lambda each: -len(tokens[each].ids))  # Keeps all cores busy to the end.
        opinions = {}
        for start in range(0, len(longest_first), 256):  # Bounds the states that are held at once.
            batch = longest_first[start : start + 256]
            for each, states in zip(batch, network.result()([tokens[each] for each in batch]), strict=True):
                opinions[each] = _opinions(each, tokens[each], states, self._readout)
        return [opinions[each] for each in inputs]


def _opinions(
    shown: Edit | Passage, tokens: MarkedTokens, states: Array, readout: dict[str, Array]
) -> dict[int, Opinion]:
    groups = np.array([states[places].mean(axis=0) for places in tokens.groups])
    revised = [0] if isinstance(shown, Edit) else [place for place, marked in enumerate(shown.revised) if marked]
    side, kinds = (0, EFFECTS) if isinstance(shown, Edit) else (1, FUNCTIONS)
    asking, answering = readout["pointer"]
    pointers = groups @ asking @ (groups @ answering).T
    np.fill_diagonal(pointers, -1e4)
    if isinstance(shown, Passage) and not shown.thesis:
        pointers[:, -1] = -1e4

    def chances(place: int, head: str, classes: Sequence[str]) -> dict[str, float]:
        scores = np.concatenate([groups[place], states[0], [1]]) @ readout[head][side]
        return dict(zip(classes, softmax(scores).tolist(), strict=True))

    return {
        place: Opinion(
            chances(place, "kind", kinds),
            chances(place, "purpose", PURPOSES),
            chances(place, "code", CODES),
            softmax(pointers[place]).tolist(),
        )
        for place in revised
    }


@cache
def bundled_cross_encoder(device: str) -> CrossEncoder:
    return CrossEncoder(torch_device=None if device == "cpu" else device)
