"""Small classifiers over feature vectors: fitted by scikit-learn, stored as arrays and run with numpy alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from revtools.models.encoder import Array


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    chances: Array = raised / raised.sum(axis=-1, keepdims=True)
    return chances


@dataclass(frozen=True)
class Head:
    weight: Array
    bias: Array

    def probabilities(self, features: Array) -> Array:
        return softmax(features @ self.weight + self.bias)

    def save(self, file: Path) -> None:
        np.savez(file, weight=self.weight, bias=self.bias)

    @classmethod
    def load(cls, file: Path) -> "Head":
        with np.load(file) as arrays:
            return cls(arrays["weight"], arrays["bias"])
