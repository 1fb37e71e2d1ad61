"""LDA over revision words. `counts` has a row a pair, `topics` a row a role, and both have a column a word.

Where a function says so, further axes in front hold several corpora, which are worked on at once.
"""

from __future__ import annotations  # Or naming `np.random` would load it at every start.

from typing import Literal, NamedTuple

import numpy as np

from revtools.models.heads import Array
from revtools.roles.names import DESCRIPTIONS
from revtools.roles.vocabulary import ALL_WORDS, WORDS

Method = Literal["stable", "plain"]

PRIOR = 200.0
"""How many revisions the description of each role is worth."""
SMOOTHING = 1.5
"""Imagined revisions, spread evenly over the roles, that every pair has besides its own."""
STABLE = 0.9
"""The agreement between refitted models from which roles count as settled."""
FEW_PAIRS = 30

_SPLITS = 3
_LARGE_GAIN = 0.1  # Nats a revision.
# Both keep every word possible under every role. The larger also smooths away near-equal optima of free topics; in a
# guided topic it would drown what the description says about rare words.
_FREE_FLOOR, _GUIDED_FLOOR = 0.15, 0.01
_STARTS, _FINALISTS, _ROUNDS = 64, 6, 6
_QUICK_STEPS, _TRIAL_STEPS, _ROUND_STEPS, _MOST_STEPS = 40, 60, 300, 2000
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


def infer(counts: Array, topics: Array, smoothing: float = SMOOTHING, steps: int | None = None) -> Array:
    """Each pair's most probable mix, in one corpus or several. The problem is concave, so there is one answer."""
    size = topics.shape[-2]
    mixes = np.full((*counts.shape[:-1], size), 1 / size, topics.dtype)
    totals, columns = counts.sum(axis=-1, keepdims=True) + smoothing, np.ascontiguousarray(topics.mT)
    for _ in range(steps or _MOST_STEPS):
        earlier, mixes = mixes, (mixes * ((counts / (mixes @ topics)) @ columns) + smoothing / size) / totals
        if not steps and np.abs(mixes - earlier).max() < _TOLERANCE:
            break
    return mixes


def agreement(mixes: Array, others: Array) -> Array:
    """For each role, the correlation of its shares with those of its counterpart in another model."""
    from scipy.optimize import linear_sum_assignment

    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = np.nan_to_num(np.corrcoef(mixes.T, others.T)[: mixes.shape[1], mixes.shape[1] :])
    matched: Array = correlations[linear_sum_assignment(-correlations)]
    return matched


def fit_topics(counts: Array, size: int, method: Method, seed: int, prior: float | None = None) -> Fitted:
    """Without a `prior`, the paper's descriptions guide five topics, unless the histories can do better alone."""
    if method == "plain":
        return Fitted(_plain(counts, size, seed), 0.0)
    random = np.random.default_rng(seed)
    if size < len(DESCRIPTIONS):
        prior = 0.0
    elif prior is None:
        # Copies of a pair, as in a bootstrap sample, would make chance patterns look real.
        prior = PRIOR if size == len(DESCRIPTIONS) and _needs_guidance(np.unique(counts, axis=0)) else 0.0
    word_prior = _word_prior(counts, size, prior)
    return Fitted(_improved(_best_run(counts, word_prior, random), counts, word_prior, random).topics, prior)


def quick_fit(counts: Array, start: Array, prior: float, together: Array) -> Array:
    """Topics for each of several corpora, from one short run.

    `together` marks the words that make a group. A topic gives a word's chance within its group, and says nothing of
    the groups themselves.
    """
    word_prior = _word_prior(counts, len(start), prior).astype(start.dtype)
    topics: Array = start / (start @ together)
    mixes = np.full((*counts.shape[:-1], len(start)), 1 / len(start), start.dtype)
    totals = counts.sum(axis=-1, keepdims=True) + SMOOTHING
    for _ in range(_QUICK_STEPS):
        expected, mixes = _step(counts, totals, word_prior, topics, mixes)
        topics = expected / (expected @ together)
    return topics


def _needs_guidance(counts: Array) -> bool:
    """Whether the histories neither settle five topics alone nor plainly contradict the descriptions."""
    # This does not follow the seed: it is a fact about the data, and a close call must not flip from run to run.
    random, size = np.random.default_rng(0), len(DESCRIPTIONS)
    free, guided = (_best_run(counts, _word_prior(counts, size, weight), random) for weight in (0, PRIOR))
    # Akaike's criterion, one nat for each free number, and a gain that is large for the size of the corpus too.
    if free.evidence - guided.evidence > max(size * (counts.shape[1] - 1), _LARGE_GAIN * counts.sum()):
        return False
    return len(counts) < FEW_PAIRS or _agreement_of_halves(counts, size, random) < STABLE


def _agreement_of_halves(counts: Array, size: int, random: np.random.Generator) -> float:
    prior, agreements = _word_prior(counts, size, 0), []
    for _ in range(_SPLITS):
        halves = np.array_split(random.permutation(counts), 2)
        agreements.append(agreement(*(infer(counts, _best_run(half, prior, random).topics) for half in halves)))
    return float(np.mean(agreements))


def _word_prior(counts: Array, size: int, weight: float) -> Array:
    """Imagined revisions for each role: the corpus's own words, dealt out to the roles that are described by them.

    The descriptions say nothing of positions, or of how common a purpose is, so these come from the corpus.
    """
    words = ALL_WORDS[: counts.shape[-1]]
    spread = len(WORDS) / len(words)  # A larger vocabulary shares out the same imagined revisions.
    prior = np.full((*counts.shape[:-2], size, len(words)), _FREE_FLOOR * spread)
    if weight:
        # Squaring gives a purpose mostly to the role that it defines.
        claims = np.array([[role.get(word.purpose, 0) for word in words] for role in DESCRIPTIONS.values()]) ** 2
        dealt = claims / claims.sum(axis=0) * (counts.sum(axis=-2, keepdims=True) + spread)
        prior[..., : len(DESCRIPTIONS), :] = _GUIDED_FLOOR * spread + weight * dealt / dealt.sum(axis=-1, keepdims=True)
    return prior


def _best_run(counts: Array, prior: Array, random: np.random.Generator) -> _Run:
    """One run of LDA ends in whichever local optimum is near its start. The best of many is the same for any seed."""
    size, width = prior.shape
    even = np.full((len(counts), size), 1 / size)
    starts = random.dirichlet(np.ones(width), (_STARTS, size))
    trials = [_climb(counts, prior, start, even, _TRIAL_STEPS) for start in starts]
    finalists = sorted(trials, key=lambda run: -run.objective)[:_FINALISTS]
    runs = (_climb(counts, prior, run.topics, run.mixes, _MOST_STEPS) for run in finalists)
    return max(runs, key=lambda run: run.objective)


def _improved(best: _Run, counts: Array, prior: Array, random: np.random.Generator) -> _Run:
    """Start each topic afresh in turn and keep any gain, which finds optima that few random starts lead to."""
    size, width = prior.shape
    even = np.full((len(counts), size), 1 / size)
    for attempt in range(_ROUNDS * size):
        start = 0.9 * best.topics + 0.1 * random.dirichlet(np.ones(width), size)
        start[attempt % size] = random.dirichlet(np.ones(width))
        run = _climb(counts, prior, start, even, _ROUND_STEPS)
        best = max(best, run, key=lambda run: run.objective)
    return _climb(counts, prior, best.topics, best.mixes, _MOST_STEPS)


def _climb(counts: Array, prior: Array, topics: Array, mixes: Array, steps: int) -> _Run:
    """Expectation-maximisation for the posterior mode, on all pairs at once."""
    alpha = SMOOTHING / len(topics)
    totals = counts.sum(axis=1, keepdims=True) + SMOOTHING
    for _ in range(steps):
        expected, mixes = _step(counts, totals, prior, topics, mixes)
        earlier, topics = topics, expected / expected.sum(axis=1, keepdims=True)
        if np.abs(topics - earlier).max() < _TOLERANCE:
            break
    evidence = float((counts * np.log(mixes @ topics)).sum() + alpha * np.log(mixes).sum())
    return _Run(topics, mixes, evidence, evidence + float((prior * np.log(topics)).sum()))


def _step(counts: Array, totals: Array, prior: Array, topics: Array, mixes: Array) -> tuple[Array, Array]:
    """Each topic's expected counts, and the next mixes."""
    ratio = mixes @ topics
    np.divide(counts, ratio, out=ratio)  # In place: on a large corpus, a second array is paged in at every step.
    expected = topics * (mixes.mT @ ratio) + prior
    mixes = (mixes * (ratio @ np.ascontiguousarray(topics.mT)) + SMOOTHING / mixes.shape[-1]) / totals
    return expected, mixes


def bags(counts: Array) -> list[list[tuple[int, float]]]:
    """The pairs as gensim takes them."""
    return [[(int(word), float(row[word])) for word in np.flatnonzero(row)] for row in counts]


def _plain(counts: Array, size: int, seed: int) -> Array:
    from gensim.models import LdaModel

    words = dict(enumerate(map(str, ALL_WORDS[: counts.shape[1]])))
    model = LdaModel(bags(counts), size, words, passes=20, eval_every=None, random_state=seed, dtype=np.float64)
    topics: Array = model.get_topics()
    return topics
