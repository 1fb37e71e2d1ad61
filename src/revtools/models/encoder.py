"""The bundled encoder: all-MiniLM-L6-v2, taught further to see the parts of an argument and the purposes of edits."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from revtools.models import store
from revtools.models.tokens import REMOVED, Tokens, edit_tokens, sentence_tokens

Array = NDArray[Any]
Input = str | tuple[str, str]
"""A sentence, or the two sides of an edit."""
Network = Callable[[Array, Array, Array], Array]
"""From token ids, token types and lengths to a vector for each token."""

FOLDER = store.BUNDLED / "encoder"
_REMEMBERED = 4096  # Enough for the stages of one process to share their work on a pair.
_TOKENS_A_BATCH = 384


class Reading(NamedTuple):
    """What the encoder makes of its inputs, a row each."""

    meaning: Array
    """Unit vectors: the dot product of two is how alike they are in meaning."""
    form: Array
    """What kind of sentence or edit it is, whatever its topic."""
    signals: Array
    """Scores for each of PARTS, PURPOSES and CODES; then, of an edit, for saying the same and for entailment."""


class Encoder:
    """An input's reading never depends on what is read beside it: activation scales are fixed, and so is padding."""

    def __init__(self, folder: Path, device: str) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with np.load(folder / "readout.npz") as readout:
            self._readout = dict(readout)
        self._network: Network
        if device == "onnx":
            self._network, self._padding, self._threads = _onnx_network(folder / "network.onnx"), 4, _cores()
        else:
            from revtools.models.encoder_torch import TorchNetwork

            self._network, self._padding, self._threads = TorchNetwork(folder / "network.onnx", device), 32, 1
        self._known: OrderedDict[Input, Array] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, inputs: Sequence[Input]) -> Reading:
        with self._lock:
            rows = {each: self._known[each] for each in inputs if each in self._known}
        rows |= self._encode([each for each in dict.fromkeys(inputs) if each not in rows])
        with self._lock:
            self._known.update(rows)
            while len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        _, signals, twice_width = self._readout["weight"].shape
        table = np.array([rows[each] for each in inputs], np.float32).reshape(len(inputs), twice_width + signals)
        return Reading(*np.split(table, [twice_width // 2, twice_width], axis=1))

    def forget(self) -> None:
        with self._lock:
            self._known.clear()

    def _encode(self, inputs: list[Input]) -> dict[Input, Array]:
        tokens = {each: tokens_of(self.tokenizer, each) for each in inputs}

        def width(each: Input) -> int:
            return -(-len(tokens[each].ids) // self._padding) * self._padding

        def run(batch: list[Input]) -> list[tuple[Input, Array]]:
            states = self._network(*padded([tokens[each] for each in batch], width(batch[0])))
            return [(each, self._pooled(each, tokens[each], own)) for each, own in zip(batch, states, strict=True)]

        batches = []
        for length, group in groupby(sorted(inputs, key=width, reverse=True), width):
            members, size = list(group), _TOKENS_A_BATCH // length
            batches += [members[start : start + size] for start in range(0, len(members), size)]
        with ThreadPoolExecutor(self._threads) as pool:
            return {each: row for done in pool.map(run, batches) for each, row in done}

    def _pooled(self, source: Input, tokens: Tokens, states: Array) -> Array:
        is_edit = not isinstance(source, str)
        pooled = pooled_tokens(tokens, is_edit)
        mean = states[pooled].sum(axis=0) / max(len(pooled), 1)
        weight, bias = self._readout["weight"][int(is_edit)], self._readout["bias"][int(is_edit)]
        signals = weight @ np.concatenate([states[0], mean]) + bias
        return np.concatenate([mean / max(np.linalg.norm(mean), 1e-9), states[0], signals])


def tokens_of(tokenizer: Tokenizer, source: Input) -> Tokens:
    return sentence_tokens(tokenizer, source) if isinstance(source, str) else edit_tokens(tokenizer, *source)


def pooled_tokens(tokens: Tokens, is_edit: bool) -> list[int]:
    """The meaning of an edit is that of its changed words."""
    return [index for index, kind in enumerate(tokens.types) if kind >= REMOVED or not is_edit]


def padded(batch: Sequence[Tokens], width: int) -> tuple[Array, Array, Array]:
    ids, types = np.zeros((2, len(batch), width), np.int32)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens.ids)], types[row, : len(tokens.ids)] = tokens
    return ids, types, np.array([len(tokens.ids) for tokens in batch], np.int32)


@cache
def bundled_encoder(device: str) -> Encoder:
    """`device` is cpu, cuda or mps."""
    encoder_card()  # Refuses damaged files.
    return Encoder(FOLDER, "onnx" if device == "cpu" else device)


@cache
def encoder_card() -> store.Card:
    with store.opened(FOLDER, "encoder") as card:
        return {**card, "name": store.identity(FOLDER, card)}


def _cores() -> int:
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def _onnx_network(file: Path) -> Network:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Batches run side by side instead: ONNX Runtime's own threads spin, which starves the other stages of a pipe.
    options.intra_op_num_threads = 1
    # The graph comes fused as it should be. The optimiser would swap in a SkipLayerNormalization eight times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])

    def network(ids: Array, types: Array, lengths: Array) -> Array:
        states: Array = session.run(None, {"ids": ids, "types": types, "lengths": lengths})[0]
        return states

    return network
