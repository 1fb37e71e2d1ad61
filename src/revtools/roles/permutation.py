"""What the permutation tests share."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from revtools.models.heads import Array
from revtools.records import Row
from revtools.roles.vocabulary import Integers

FOLDS = 5
LEVEL = 0.01
"""Stricter than the usual 0.05, since a number of roles may have been chosen on the same pairs."""
MOST_PAIRS = 2000
"""A larger corpus is tested on a sample, which already shows any effect that is large enough to matter."""
UNTESTED: Row = dict.fromkeys(("likelihood", "shuffled", "gain", "p", "supported"))

T = TypeVar("T")


def folds_by_writer(writers: Sequence[str], random: np.random.Generator) -> Integers:
    names, owners = np.unique(writers, return_inverse=True)
    return random.permutation(len(names))[owners] % FOLDS


def sample(items: Sequence[T], random: np.random.Generator) -> list[T]:
    return [items[number] for number in sorted(random.permutation(len(items))[:MOST_PAIRS])]


def cell_counts(coordinates: Sequence[Integers], shape: Sequence[int]) -> Integers:
    return np.bincount(np.ravel_multi_index(coordinates, shape), minlength=np.prod(shape)).reshape(shape)


def shuffled_within(values: Integers, strata: Integers, random: np.random.Generator) -> Integers:
    """Each value moves to a random place in its own stratum."""
    shuffled = np.empty_like(values)
    shuffled[np.argsort(strata, kind="stable")] = values[np.argsort(strata + random.random(len(strata)))]
    return shuffled


def gain_over_shuffles(likelihoods: Array) -> Row:
    """The first likelihood is that of the real data. It counts among the shuffles, so p is never 0."""
    real, shuffled = float(likelihoods[0]), float(likelihoods[1:].mean())
    # Sums in another order may differ in their last digits, and must still count as ties.
    p = float(np.mean(likelihoods >= real - 1e-6))
    gain = round(real - shuffled, 9)
    return {"likelihood": real, "shuffled": shuffled, "gain": gain, "p": p, "supported": p <= LEVEL}
