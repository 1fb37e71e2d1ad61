"""Scores of outcomes, as scikit-learn defines them, and their intervals.

A measure takes weights, a row a resample and a column a writer, and gives one value a row. A row of ones gives the
score itself, so one piece of code makes a figure and its interval. scikit-learn takes one row at a time, which is far
slower, so it serves as the reference in the tests.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import multimode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from revtools.evaluation.outcomes import Outcome, chances

Floats = NDArray[np.float64]
Measure = Callable[[Floats], Floats]

RESAMPLES = 1000
CALIBRATION_BINS = 10
_CELLS_AT_ONCE = 2**21


def number(value: float | np.floating) -> float | None:
    """A figure for a row, where None stands for undefined."""
    return float(value) if math.isfinite(value) else None


def _ratio(top: Floats, bottom: Floats, undefined: float = 0.0) -> Floats:
    ratio = np.full(np.shape(top), undefined)
    np.divide(top, bottom, out=ratio, where=bottom > 0)
    return ratio


def _numbered(values: Iterable[Hashable]) -> dict[Hashable, int]:
    return {value: index for index, value in enumerate(dict.fromkeys(values))}


class ClassCounts(NamedTuple):
    """Arrays whose last axis is the class. The macro scores go over the classes that gold or the predictions use."""

    right: Floats
    gold: Floats
    predicted: Floats

    def by_class(self) -> dict[str, Floats]:
        return {
            "precision": _ratio(self.right, self.predicted),
            "recall": _ratio(self.right, self.gold),
            "f1": _ratio(2 * self.right, self.gold + self.predicted),
        }

    def macro(self) -> dict[str, Floats]:
        used = (self.gold + self.predicted > 0).sum(axis=-1)
        return {name: _ratio(each.sum(axis=-1), used, np.nan) for name, each in self.by_class().items()}

    def by_chance(self) -> Floats:
        """The share of equal labels if the two sides were independent."""
        return _ratio((self.gold * self.predicted).sum(axis=-1), self.gold.sum(axis=-1) ** 2, np.nan)

    def kappa(self) -> Floats:
        equal, by_chance = _ratio(self.right.sum(axis=-1), self.gold.sum(axis=-1)), self.by_chance()
        return _ratio(equal - by_chance, 1 - by_chance, np.nan)


class Writers:
    """The units of the bootstrap: one writer's revisions are alike, so they are drawn together."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self.index = _numbered(sorted({outcome.writer for outcome in outcomes}))
        self.once: Floats = np.ones((1, len(self.index)))
        self._batch = max(1, _CELLS_AT_ONCE // max(1, len(outcomes)))

    def interval(self, measure: Measure, seed: int) -> dict[str, float | None]:
        """The 95% percentile interval, as the fields `low` and `high`."""
        count, generator = len(self.index), np.random.default_rng(seed)
        if count > 1:
            sizes = (min(self._batch, RESAMPLES - done) for done in range(0, RESAMPLES, self._batch))
            draws = (generator.multinomial(count, np.full(count, 1 / count), size).astype(float) for size in sizes)
            values = np.concatenate([measure(weights) for weights in draws])
            if len(defined := values[np.isfinite(values)]):
                low, high = np.percentile(defined, [2.5, 97.5])
                return {"low": float(low), "high": float(high)}
        return {"low": None, "high": None}


class OutcomeScorer:
    """Counts for each writer, seed and class."""

    def __init__(self, outcomes: Sequence[Outcome], writers: Writers | None = None) -> None:
        self.writers = writers = writers or Writers(outcomes)
        self.classes = sorted({label for each in outcomes for label in (each.gold, each.predicted) if label})
        seeds, columns = _numbered(outcome.seed for outcome in outcomes), _numbered([*self.classes, None])
        cells = np.zeros((len(writers.index), 3, len(seeds), len(columns)))
        writer, seed, gold, predicted = np.array(
            [(writers.index[o.writer], seeds[o.seed], columns[o.gold], columns[o.predicted]) for o in outcomes]
        ).T
        for kind, (column, amount) in enumerate([(gold, gold == predicted), (gold, 1), (predicted, 1)]):
            np.add.at(cells, (writer, kind, seed, column), amount)
        self._cells = np.ascontiguousarray(cells[..., :-1])

    def counts(self, weights: Floats | None = None) -> ClassCounts:
        """With the axes resample, seed and class."""
        summed = np.tensordot(self.writers.once if weights is None else weights, self._cells, axes=1)
        return ClassCounts(summed[:, 0], summed[:, 1], summed[:, 2])

    def scores(self) -> dict[str, float]:
        """Macro precision, recall and F1 of each seed's outcomes, averaged over the seeds."""
        return {name: float(each.mean()) for name, each in self.counts().macro().items()}

    def f1(self, weights: Floats) -> Floats:
        return np.asarray(self.counts(weights).macro()["f1"].mean(axis=-1))


def majority_of(outcomes: Sequence[Outcome]) -> Callable[[Sequence[Outcome]], list[Outcome]]:
    """A system that labels the same revisions, always with the commonest gold class of these."""
    commonest = min(multimode(each.gold for each in outcomes if each.gold), default="none")
    return lambda part: [each._replace(predicted=each.predicted and commonest) for each in part]


def accuracy(outcomes: Sequence[Outcome]) -> float | None:
    return sum(outcome.gold == outcome.predicted for outcome in outcomes) / len(outcomes) if outcomes else None


def auc_measure(outcomes: Sequence[Outcome], writers: Writers) -> Measure:
    """The chance that a successful revision ranks above an unsuccessful one, a tie counting half."""
    ranked = sorted(outcomes, key=lambda outcome: outcome.chance or 0)
    chance, successful = chances(ranked)
    writer = np.array([writers.index[outcome.writer] for outcome in ranked])
    _, ties = np.unique(chance, return_index=True)

    def auc(weights: Floats) -> Floats:
        good, bad = (np.add.reduceat(weights[:, writer] * side, ties, axis=1) for side in (successful, ~successful))
        wins = (good * (bad.cumsum(axis=1) - bad / 2)).sum(axis=1)
        return _ratio(wins, good.sum(axis=1) * bad.sum(axis=1), np.nan)

    return auc


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The gap between the chance given and the share successful, averaged over bins of equal width by their size."""
    chance, successful = chances(outcomes)
    # Negated, so that a bin holds its upper edge, as in scikit-learn's curve, which does not give the bins' sizes.
    gaps, _ = np.histogram(-chance, -np.linspace(0, 1, CALIBRATION_BINS + 1)[::-1], weights=chance - successful)
    return float(np.abs(gaps).sum() / len(chance))
