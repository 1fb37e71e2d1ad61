"""Whether a corpus supports roles: do they predict its purposes better than purposes that were shuffled?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from revtools.errors import log, progress
from revtools.models.heads import Array
from revtools.records import Row
from revtools.roles import permutation
from revtools.roles.permutation import FOLDS, LEVEL, cell_counts
from revtools.roles.selection import HELD_OUT_PARTS, held_out_mixes
from revtools.roles.topics import SMOOTHING, quick_fit
from revtools.roles.vocabulary import ALL_WORDS, History, Integers

SHUFFLES = 199
_STEPS = 20
_CELLS_AT_ONCE = 2**19  # Small enough to stay in the processor's cache.
_PLACES = [f"{word.op} {word.position}" for word in ALL_WORDS]
_SAME_PLACE = np.equal.outer(_PLACES, _PLACES).astype(np.float32)


def with_shuffles(histories: Sequence[History], shuffles: int, seed: int) -> Iterator[tuple[History, Integers]]:
    """All the pairs' revisions as one history, and the pair of each: first as they are, then shuffled.

    A purpose moves only to a revision of the same operation and position. So the corpus keeps its words, each pair
    keeps where it adds and cuts, and all that is lost is which purposes go together in a pair.
    """
    random = np.random.default_rng([seed, 2])  # A stream apart from those that deal the folds and the parts.
    places, labels = (np.concatenate([each[field] for each in histories]) for field in (0, 1))
    pairs = np.repeat(np.arange(len(histories)), [len(each.labels) for each in histories])
    for number in range(shuffles + 1):
        dealt = permutation.shuffled_within(labels, places, random) if number else labels
        yield History(places, dealt, histories[0].width), pairs


def corpus_support(histories: Sequence[History], size: int, prior: float, seed: int) -> Row:
    """Each shuffle is fitted and cross-validated anew, just as the real pairs are, which makes the test exact."""
    random = np.random.default_rng(seed)
    histories = permutation.sample(histories, random)
    writers = [each.writer for each in histories]
    if len(set(writers)) < FOLDS:
        log.warning(f"nothing shows that these roles are real: a test needs {FOLDS} writers or more.")
        return _row(permutation.UNTESTED, size, len(histories))
    folds = permutation.folds_by_writer(writers, random)
    width = histories[0].width
    start = random.dirichlet(np.full(width, 2), size).astype(np.float32)

    def likelihood(parts: Array) -> Array:
        counts, total = parts.sum(axis=0), np.zeros(parts.shape[1])
        for out in np.equal.outer(range(FOLDS), folds):
            # Left free to, topics would spend themselves on operations and positions, which no shuffle changes.
            topics = quick_fit(counts[:, ~out], start, prior, _SAME_PLACE[:width, :width])
            total += _purpose_likelihood(parts[:, :, out], topics, SMOOTHING)
        return total

    figures = _test(histories, likelihood, "this corpus supports no roles: they predict its purposes", seed)
    return _row(figures, size, len(histories))


def model_support(histories: Sequence[History], topics: Array, smoothing: float, seed: int) -> Row:
    histories = permutation.sample(histories, np.random.default_rng(seed))
    if len(histories) < FOLDS:
        return _row(permutation.UNTESTED, len(topics), len(histories))
    likelihood = partial(_purpose_likelihood, topics=topics.astype(np.float32), smoothing=smoothing)
    finding = "this corpus supports no roles under this model: it predicts the purposes"
    return _row(_test(histories, likelihood, finding, seed), len(topics), len(histories))


def _purpose_likelihood(parts: Array, topics: Array, smoothing: float) -> Array:
    """The held-out log probability of purposes, given their operations and positions.

    Scoring whole words would hide real roles: with no purposes to learn, topics get better at predicting the rest.
    """
    places = topics @ _SAME_PLACE[: topics.shape[-1], : topics.shape[-1]]
    held_out = held_out_mixes(parts, topics, smoothing, _STEPS)
    each = [part * np.log((mixes @ topics) / (mixes @ places)) for part, mixes in held_out]
    return np.asarray(np.sum(each, axis=(0, -2, -1), dtype=np.float64))


def _test(histories: Sequence[History], likelihood: Callable[[Array], Array], finding: str, seed: int) -> Row:
    """`likelihood` takes counts with the axes part, shuffle, pair and word, and gives a total for each shuffle."""
    progress.info("testing against shuffled purposes")
    shape, revisions = (HELD_OUT_PARTS, len(histories), histories[0].width), sum(len(each.labels) for each in histories)
    parts = np.random.default_rng([seed, 1]).integers(HELD_OUT_PARTS, size=revisions)
    totals, batch = [], []
    for number, (joined, pairs) in enumerate(with_shuffles(histories, SHUFFLES, seed)):
        batch.append(cell_counts((parts, pairs, joined.words), shape).astype(np.float32))
        if len(batch) * batch[0].size >= _CELLS_AT_ONCE or number == SHUFFLES:
            totals.append(likelihood(np.stack(batch, axis=1)))
            batch = []
    figures = permutation.gain_over_shuffles(np.concatenate(totals) / revisions)
    if not figures["supported"]:
        log.warning(
            f"{finding} no better than shuffled ones (gain {figures['gain']:.3f}, p = {figures['p']:.3f}; "
            f"support takes {LEVEL}). Do not read the roles as kinds of writers."
        )
    return figures


def _row(figures: Row, size: int, pairs: int) -> Row:
    return {"table": "support", "topics": size, **figures, "n": pairs}
