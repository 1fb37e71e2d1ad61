"""LDA over revision words. `counts` has a row a pair, `topics` a row a role, and both have a column a word."""

from typing import Literal, NamedTuple

import numpy as np

from revtools.roles.names import DESCRIPTIONS
from revtools.roles.vocabulary import WORDS, Array

Method = Literal["stable", "plain"]

PRIOR = 200.0
"""How many revisions the description of each role is worth."""
SMOOTHING = 1.5
"""Imagined revisions, spread evenly over the roles, that every pair has besides its own."""

_FLOOR = 0.01  # Keeps every word possible under every role.
_STARTS, _FINALISTS = 64, 6
_TRIAL_STEPS, _MOST_STEPS = 60, 2000
_TOLERANCE = 1e-6


class Fitted(NamedTuple):
    topics: Array
    prior: float


class _Run(NamedTuple):
    topics: Array
    mixes: Array
    evidence: float
    """The log probability of the histories and their mixes."""
    objective: float


def infer(counts: Array, topics: Array, smoothing: float = SMOOTHING) -> Array:
    """Each pair's most probable mix. The problem is concave, so there is one answer and nothing random in it."""
    mixes = np.full((len(counts), len(topics)), 1 / len(topics))
    totals = counts.sum(axis=1, keepdims=True) + smoothing
    for _ in range(_MOST_STEPS):
        earlier, mixes = mixes, (mixes * ((counts / (mixes @ topics)) @ topics.T) + smoothing / len(topics)) / totals
        if np.abs(mixes - earlier).max() < _TOLERANCE:
            break
    return mixes


def fit_topics(counts: Array, size: int, method: Method, seed: int, prior: float | None = None) -> Fitted:
    """Without a `prior`, the paper's descriptions guide the topics unless the histories speak against them."""
    if method == "plain":
        return Fitted(_plain(counts, size, seed), 0.0)
    random = np.random.default_rng(seed)
    weight = 0.0 if size < len(DESCRIPTIONS) else PRIOR if prior is None else prior
    guided = _best_run(counts, _word_prior(counts, size, weight), random)
    if weight and prior is None:
        free = _best_run(counts, _word_prior(counts, size, 0), random)
        # Akaike's criterion: free topics must gain more than one nat for each number that they are free to choose.
        if free.evidence - guided.evidence > size * (len(WORDS) - 1):
            return Fitted(free.topics, 0.0)
    return Fitted(guided.topics, weight)


def _word_prior(counts: Array, size: int, weight: float) -> Array:
    """Imagined revisions for each role: the corpus's own words, dealt out to the roles that are described by them.

    The descriptions say nothing of positions, or of how common a purpose is, so these come from the corpus.
    """
    prior = np.full((size, len(WORDS)), _FLOOR)
    if weight:
        # Squaring gives a purpose mostly to the role that it defines.
        claims = np.array([[role.get(word.purpose, 0) for word in WORDS] for role in DESCRIPTIONS.values()]) ** 2
        dealt = claims / claims.sum(axis=0) * (counts.sum(axis=0) + 1)
        prior[: len(DESCRIPTIONS)] += weight * dealt / dealt.sum(axis=1, keepdims=True)
    return prior


def _best_run(counts: Array, prior: Array, random: np.random.Generator) -> _Run:
    """One run of LDA ends in whichever local optimum is near its start. The best of many is the same for any seed."""
    size = len(prior)
    even = np.full((len(counts), size), 1 / size)
    starts = random.dirichlet(np.ones(len(WORDS)), (_STARTS, size))
    trials = [_climb(counts, prior, start, even, _TRIAL_STEPS) for start in starts]
    finalists = sorted(trials, key=lambda run: -run.objective)[:_FINALISTS]
    runs = (_climb(counts, prior, run.topics, run.mixes, _MOST_STEPS) for run in finalists)
    return max(runs, key=lambda run: run.objective)


def _climb(counts: Array, prior: Array, topics: Array, mixes: Array, steps: int) -> _Run:
    """Expectation-maximisation for the posterior mode, on all pairs at once."""
    alpha = SMOOTHING / len(topics)
    totals = counts.sum(axis=1, keepdims=True) + SMOOTHING
    for _ in range(steps):
        ratio = counts / (mixes @ topics)
        expected = topics * (mixes.T @ ratio) + prior
        mixes = (mixes * (ratio @ topics.T) + alpha) / totals
        earlier, topics = topics, expected / expected.sum(axis=1, keepdims=True)
        if np.abs(topics - earlier).max() < _TOLERANCE:
            break
    evidence = float((counts * np.log(mixes @ topics)).sum() + alpha * np.log(mixes).sum())
    return _Run(topics, mixes, evidence, evidence + float((prior * np.log(topics)).sum()))


def bags(counts: Array) -> list[list[tuple[int, float]]]:
    """The pairs as gensim takes them."""
    return [[(int(word), float(row[word])) for word in np.flatnonzero(row)] for row in counts]


def _plain(counts: Array, size: int, seed: int) -> Array:
    from gensim.models import LdaModel

    words = dict(enumerate(map(str, WORDS)))
    model = LdaModel(bags(counts), size, words, passes=20, eval_every=None, random_state=seed, dtype=np.float64)
    topics: Array = model.get_topics()
    return topics
