"""What an encoder is, and the bundled one: all-MiniLM-L6-v2, taught further to see arguments and edits."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from revtools.models import store
from revtools.models.heads import Array, Head, load_heads
from revtools.models.network_folder import NetworkFolder, cores, open_session
from revtools.models.tokens import REMOVED, Tokens, edit_tokens, sentence_tokens

Input = str | tuple[str, str]
"""A sentence, or the two sides of an edit."""
EncoderNetwork = Callable[[Array, Array, Array], Array]
"""From token ids, token types and lengths to a vector for each token."""

_REMEMBERED = 4096  # Enough for the stages of one process to share their work on a pair.
_TOKENS_A_BATCH = 384


class Encoding(NamedTuple):
    """What the encoder makes of its inputs, a row each."""

    meaning: Array
    """Unit vectors: the dot product of two is how alike they are in meaning."""
    form: Array
    """What kind of sentence or edit it is, whatever its topic."""
    signals: Array
    """The encoder's own opinions, a column for each of its `signals`."""


class Encoder(ABC):
    """What the stages need of one. An input's encoding must not depend on what is read beside it."""

    @property
    @abstractmethod
    def name(self) -> str:
        """Saved models give it in their cards, so it must change whenever the encodings do."""

    @abstractmethod
    def read(self, inputs: Sequence[Input]) -> Encoding: ...

    @property
    def signals(self) -> tuple[str, ...]:
        """Each is a group and a member, such as `part claim`."""
        return ()

    @property
    def trained_on(self) -> Collection[str]:
        """Fingerprints of the drafts that it learned from."""
        return ()

    def knows(self, word: str) -> bool:
        """Whether a word is spelt right, as far as it can tell."""
        return True

    def scores(self, signals: Array, group: str, members: Sequence[str]) -> Array:
        """Some columns of an encoding's signals, with zeros for any that this encoder does not give."""
        columns = {name: number for number, name in enumerate(self.signals)}
        padded = np.concatenate([signals, np.zeros((*signals.shape[:-1], 1), signals.dtype)], axis=-1)
        return padded[..., [columns.get(f"{group} {member}", -1) for member in members]]

    @cached_property
    def parts(self) -> Head:
        """Corrects the encoder's guess at a sentence's part in the argument by its place and its neighbours."""
        with store.opened(store.BUNDLED / "parts", "parts"):
            return load_heads(store.BUNDLED / "parts" / "heads.npz")["parts"]


class OnnxEncoder(NetworkFolder[EncoderNetwork], Encoder):
    """A folder like the bundled encoder's."""

    target = "encoder"

    def __init__(self, folder: Path | None = None, torch_device: str | None = None) -> None:
        super().__init__(folder, torch_device)
        self._padding, self._threads = (32, 1) if torch_device else (4, cores())
        self._known: OrderedDict[Input, Array] = OrderedDict()

    @cached_property
    def signals(self) -> tuple[str, ...]:
        return tuple(self.card["signals"])

    def _open(self, file: Path) -> EncoderNetwork:
        if self._torch_device:
            from revtools.models.encoder_torch import TorchNetwork

            return TorchNetwork(file, self._torch_device)
        session = open_session(file)
        return lambda ids, types, lengths: session.run(None, {"ids": ids, "types": types, "lengths": lengths})[0]

    def knows(self, word: str) -> bool:
        return self.tokenizer.token_to_id(word) is not None

    def read(self, inputs: Sequence[Input]) -> Encoding:
        with self._lock:
            rows = {each: self._known[each] for each in inputs if each in self._known}
        rows |= self._encode([each for each in dict.fromkeys(inputs) if each not in rows])
        with self._lock:
            self._known.update(rows)
            while len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        _, signals, twice_width = self._readout["weight"].shape
        table = np.array([rows[each] for each in inputs], np.float32).reshape(len(inputs), twice_width + signals)
        return Encoding(*np.split(table, [twice_width // 2, twice_width], axis=1))

    def forget(self) -> None:
        with self._lock:
            self._known.clear()

    def _encode(self, inputs: list[Input]) -> dict[Input, Array]:
        network = self.network()
        tokens = {each: tokens_of(self.tokenizer, each) for each in inputs}

        def width(each: Input) -> int:
            return -(-len(tokens[each].ids) // self._padding) * self._padding

        def run(batch: list[Input]) -> list[tuple[Input, Array]]:
            states = network.result()(*padded([tokens[each] for each in batch], width(batch[0])))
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
def bundled_encoder(device: str) -> OnnxEncoder:
    return OnnxEncoder(torch_device=None if device == "cpu" else device)
