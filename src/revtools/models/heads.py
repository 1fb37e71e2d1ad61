"""Linear classifiers over named blocks of features: fitted by scikit-learn, stored as arrays, run with numpy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from revtools.models.encoder import Array

Blocks = Mapping[str, Array]
"""One example's features or, a row each, several examples'."""

_BIAS = "bias"
_UNSEEN_CLASS = 1e-3


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Array = raised / raised.sum(axis=-1, keepdims=True)
    return chances


@dataclass(frozen=True)
class Head:
    weights: dict[str, Array]
    """For each block, a row a feature and a column a class."""
    bias: Array

    def probabilities(self, example: Blocks) -> Array:
        return softmax(sum((example[block] @ weight for block, weight in self.weights.items()), self.bias))


def fit_head(
    examples: Sequence[Blocks], labels: Array, classes: int, weights: Array, trust: Mapping[str, float], freedom: float
) -> Head:
    """Logistic regression on standardised features.

    `labels` count from 0 to `classes`. `trust` names the blocks to use and scales each, which is to penalise the less
    trusted more. `freedom` is scikit-learn's C.
    """
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    counts = np.bincount(labels, weights, classes) + _UNSEEN_CLASS
    bias = np.log(counts / counts.sum())
    if len(set(labels)) < 2:
        return Head({}, bias)
    blocks = {name: np.array([example[name] for example in examples], float) for name in trust}
    centred = {name: block - block.mean(axis=0) for name, block in blocks.items()}
    # The floor keeps a feature that hardly varies here from ruling wherever it does.
    scales = np.concatenate(
        [trust[name] / (block.std(axis=0) + 0.1 * block.std() + 1e-3) for name, block in centred.items()]
    )
    with threadpool_limits(1):  # Faster at this size, and the same sums on any number of cores.
        model = LogisticRegression(C=freedom, max_iter=1000)
        model.fit(np.hstack(list(centred.values())) * scales, labels, sample_weight=weights)
    learned = model.classes_[-len(model.coef_) :]  # Of two classes, scikit-learn scores only the second.
    matrix = np.zeros((len(scales), classes))
    matrix[:, learned] = model.coef_.T * scales[:, None]
    bias[model.classes_] = 0
    bias[learned] = model.intercept_
    bias -= np.concatenate([block.mean(axis=0) for block in blocks.values()]) @ matrix
    edges = np.cumsum([block.shape[1] for block in blocks.values()])[:-1]
    return Head(dict(zip(blocks, np.split(matrix, edges), strict=True)), bias)


def save_heads(file: Path, heads: Mapping[str, Head]) -> None:
    arrays = {
        f"{name}:{block}": array.astype(np.float32)
        for name, head in heads.items()
        for block, array in (head.weights | {_BIAS: head.bias}).items()
    }
    np.savez(file, allow_pickle=False, **arrays)


def load_heads(file: Path) -> dict[str, Head]:
    grouped: dict[str, dict[str, Array]] = {}
    with np.load(file, allow_pickle=False) as arrays:
        for key, array in arrays.items():
            name, block = key.split(":")
            grouped.setdefault(name, {})[block] = array.astype(float)
    return {name: Head(bias=blocks.pop(_BIAS), weights=blocks) for name, blocks in grouped.items()}
