"""The cross-encoder's network in torch: DeBERTa-v3 with marks on its tokens. Training and GPUs run this one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from revtools.models.cross_tokens import ATTENTION_HEADS, DISTANCES, MarkedTokens, distance_buckets
from revtools.models.devices import turn_on
from revtools.models.encoder_torch import QuantisedWeights
from revtools.models.heads import Array

_ROWS = 64

Dense = Callable[[str, Any], Any]
"""Applies the named linear layer, in floats while training and in eight bits afterwards."""


def forward(weights: Mapping[str, Any], linear: Dense, words: Any, marks: Any, mask: Any, dropout: float = 0) -> Any:
    """From word vectors to a state for each token. `mask` is false on padding."""

    def norm(name: str, states: Any) -> Any:
        gain = weights[f"{name}.gain"]
        return functional.layer_norm(states, gain.shape, gain, weights[f"{name}.shift"], eps=1e-7)

    def drop(states: Any) -> Any:
        return functional.dropout(states, dropout, dropout > 0)

    length = marks.shape[1]
    # Picking by a product is far quicker to train than `gather`, whose gradients collide.
    buckets = torch.from_numpy(distance_buckets()[:length, :length]).to(marks.device)
    buckets = functional.one_hot(buckets, len(DISTANCES)).float()
    padding = torch.where(mask, 0, -1e4)[:, None, None]
    states = drop(norm("embeddings", words) + functional.embedding(marks, weights["marks.table"]))
    for layer in range(sum(name.endswith(".distance_keys") for name in weights)):
        projected = linear(f"{layer}.attention", states).unflatten(-1, (3, ATTENTION_HEADS, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        bias = torch.einsum("bhid,ijd->bhij", query @ weights[f"{layer}.distance_keys"], buckets)
        bias = bias + torch.einsum("bhdj,ijd->bhij", weights[f"{layer}.distance_queries"] @ key.mT, buckets)
        bias = (bias + padding.to(bias.dtype)).contiguous()
        attended = functional.scaled_dot_product_attention(query, key, value, bias, scale=(3 * key.shape[-1]) ** -0.5)
        attended = linear(f"{layer}.attended", attended.transpose(1, 2).flatten(2))
        states = norm(f"{layer}.attended", states + drop(attended))
        inner = functional.gelu(linear(f"{layer}.inner", states))
        states = norm(f"{layer}.outer", states + drop(linear(f"{layer}.outer", inner)))
    return states


class TorchCrossNetwork(QuantisedWeights):
    """One pair's inputs make one batch, so its rounding owes nothing to other pairs."""

    def __call__(self, inputs: Sequence[MarkedTokens]) -> list[Array]:
        return [
            states for start in range(0, len(inputs), _ROWS) for states in self._batch(inputs[start : start + _ROWS])
        ]

    def _batch(self, inputs: Sequence[MarkedTokens]) -> Array:
        table = np.zeros((2, len(inputs), max(len(each.ids) for each in inputs)), np.int64)
        for row, each in enumerate(inputs):
            table[:, row, : len(each.ids)] = each.ids, each.marks
        with turn_on(self.device), torch.inference_mode():
            ids, marks = torch.from_numpy(table).to(self.device)
            words = self.weights["words"][ids] * self.weights["words.scale"][ids]
            states: Array = forward(self.weights, self.linear, words, marks, ids > 0).cpu().numpy()
        return states
