"""Least squares and its tests, allowing for several pairs from one writer. What cannot be known is None."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from revtools.models.heads import Array
from revtools.records import Row

FEWEST_WRITERS = 5
"""With fewer writers, a test that allows for them means nothing."""

_NOTHING = 1e-9


class Correlation(NamedTuple):
    r: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_independent: float | None = None
    """The usual test, which takes every pair to have a writer of its own."""


def _unexplained(outcome: Array, predictors: Array) -> Array | None:
    """The residuals of a regression with an intercept, unless they are mere rounding error."""
    centred, spread = outcome - outcome.mean(), predictors - predictors.mean(axis=0)
    left: Array = centred - spread @ np.linalg.lstsq(spread, centred, rcond=_NOTHING)[0]
    return left if np.abs(left).max() > _NOTHING * np.abs(outcome).max() else None


def r_squared(outcome: Array, predictors: Array) -> float | None:
    if len(outcome) <= predictors.shape[1] + 1 or np.ptp(outcome) < _NOTHING:
        return None
    from sklearn.linear_model import LinearRegression

    return max(0.0, round(float(LinearRegression().fit(predictors, outcome).score(predictors, outcome)), 12))


def partial_correlation(measure: Array, new: Array, old: Array, writers: Sequence[str]) -> Correlation:
    """Pearson's r of a measure with the new score, given the old. The 95% interval holds 0 just when p > 0.05."""
    from scipy.stats import t

    if len(measure) < 4:
        return Correlation()
    x, y = _unexplained(measure, old[:, None]), _unexplained(new, old[:, None])
    if x is None or y is None:
        return Correlation()
    x, y = x / x.std(), y / y.std()
    r = float(np.clip(np.mean(x * y), -1, 1))
    # On these scales, r is the slope of the measure in a regression of the new score on it and the old score.
    design = np.column_stack([np.ones(len(x)), *([(old - old.mean()) / old.std()] if np.ptp(old) else []), x])
    df = len(x) - design.shape[1]
    independent_error = max(np.sqrt((1 - r**2) / df), _NOTHING)
    p_independent = float(2 * t.sf(abs(r) / independent_error, df))
    covariance = _jackknife(design, y, writers)
    if covariance is None:
        return Correlation(r, p_independent=p_independent)
    error, df = max(np.sqrt(covariance[-1, -1]), _NOTHING), len(set(writers)) - 1
    reach = float(t.ppf(0.975, df) * error)
    p = float(2 * t.sf(abs(r) / error, df))
    return Correlation(r, max(-1.0, r - reach), min(1.0, r + reach), p, p_independent)


def groups_differ(measure: Array, groups: Sequence[int], writers: Sequence[str]) -> float | None:
    """The p of a Wald test that all groups have the same mean. A writer may stand in one group or in several."""
    from scipy.stats import f

    members = np.equal.outer(np.array(groups), np.unique(groups)).astype(np.float64)
    if members.shape[1] < 2 or np.ptp(measure) < _NOTHING:
        return None
    measure = measure / measure.std()
    covariance = _jackknife(members, measure, writers)
    if covariance is None:
        return None
    contrasts = np.diff(np.eye(members.shape[1]), axis=0)
    gaps, spread = contrasts @ (measure @ members / members.sum(axis=0)), contrasts @ covariance @ contrasts.T
    if np.linalg.eigvalsh(spread).min() < _NOTHING**1.5:
        return None
    return float(f.sf(gaps @ np.linalg.solve(spread, gaps) / len(gaps), len(gaps), len(set(writers)) - 1))


def _jackknife(design: Array, outcome: Array, writers: Sequence[str]) -> Array | None:
    """The covariance of the coefficients, from how they move as each writer is left out (CR3).

    The usual sandwich (CR1) is too sure of itself when a few writers make most revisions of a kind.
    """
    names, owners = np.unique(writers, return_inverse=True)
    if len(names) < FEWEST_WRITERS:
        return None
    width = design.shape[1]
    squares, products = np.zeros((len(names), width, width)), np.zeros((len(names), width))
    np.add.at(squares, owners, design[:, :, None] * design[:, None, :])
    np.add.at(products, owners, design * outcome[:, None])
    without = squares.sum(axis=0) - squares
    if np.linalg.eigvalsh(without).min() < _NOTHING * len(design):
        return None
    moves = np.linalg.solve(without, (products.sum(axis=0) - products)[..., None])[..., 0]
    moves -= np.linalg.solve(squares.sum(axis=0), products.sum(axis=0))
    covariance: Array = moves.T @ moves * (len(names) - 1) / len(names)
    return covariance


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's correction for making several tests. scipy lacks it, and statsmodels would bring in pandas."""
    tested = sorted((p, number) for number, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, number) in enumerate(tested):
        adjusted[number] = highest = max(highest, min(1.0, (len(tested) - rank) * p))
    return adjusted


def with_holm(rows: list[Row]) -> list[Row]:
    return [row | {"p_holm": p} for row, p in zip(rows, holm([row["p"] for row in rows]), strict=True)]


def link_rows(column: str, measures: Mapping[str, Array], scores: Array, writers: Sequence[str]) -> list[Row]:
    """Each measure's link with the new score given the old, as one family of tests. NaN marks a missing value."""
    rows: list[Row] = []
    for name, values in measures.items():
        known = ~np.isnan(values) & ~np.isnan(scores).any(axis=1)
        theirs = [writer for writer, kept in zip(writers, known, strict=True) if kept]
        link = partial_correlation(values[known], scores[known, 1], scores[known, 0], theirs)
        rows.append({column: name, "n": len(theirs), "writers": len(set(theirs)), **link._asdict()})
    return with_holm(rows)
