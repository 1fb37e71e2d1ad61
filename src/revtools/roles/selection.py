"""How good a set of topics is: held-out likelihood, coherence and stability."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from revtools.models.heads import Array
from revtools.records import Row
from revtools.roles.permutation import FOLDS, folds_by_writer
from revtools.roles.topics import SMOOTHING, agreement, bags, infer
from revtools.roles.vocabulary import ALL_WORDS

TOP_WORDS = 10
HELD_OUT_PARTS = 4


def top_words(topic: Array) -> list[int]:
    return [int(word) for word in np.argsort(-topic, kind="stable")[:TOP_WORDS]]


def held_out_mixes(
    parts: Array, topics: Array, smoothing: float = SMOOTHING, steps: int | None = None
) -> Iterator[tuple[Array, Array]]:
    """Each part of the counts, along the first axis, with the mixes of the other parts.

    A mix that had seen the revisions it predicts would always favour more topics.
    """
    counts = parts.sum(axis=0)
    return ((part, infer(counts - part, topics, smoothing, steps)) for part in parts)


def score(topics: Array, counts: Array, writers: Sequence[str], refit: Callable[[Array], Array], seed: int) -> Row:
    """Fit again with a fifth of the writers left out, for each fifth."""
    scores = {"held_out_likelihood": None, "coherence": coherence(topics, counts), "stability": None}
    if len(set(writers)) < FOLDS:
        return scores
    random = np.random.default_rng(seed)
    folds = folds_by_writer(writers, random)
    dealt = random.multinomial(counts.astype(int), [1 / HELD_OUT_PARTS] * HELD_OUT_PARTS)
    parts = np.moveaxis(dealt, -1, 0).astype(np.float64)
    mixes = infer(counts, topics)
    likelihood, agreements = 0.0, []
    for fold in range(FOLDS):
        out = folds == fold
        refitted = refit(counts[~out])
        for part, others in held_out_mixes(parts[:, out], refitted):
            likelihood += float((part * np.log(others @ refitted)).sum())
        agreements.append(agreement(mixes, infer(counts, refitted)).min())
    stability = float(np.mean(agreements)) if mixes.std(axis=0).max() > 1e-9 else None
    return scores | {"held_out_likelihood": likelihood / float(counts.sum()), "stability": stability}


def coherence(topics: Array, counts: Array) -> float | None:
    """UMass coherence: how often a role's top words stand in the same pair."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    used = np.flatnonzero(counts.any(axis=0))
    if len(used) < 2:
        return None
    corpus = bags(counts[:, used])
    dictionary = Dictionary.from_corpus(corpus, {number: str(ALL_WORDS[word]) for number, word in enumerate(used)})
    tops = [[str(ALL_WORDS[used[word]]) for word in top_words(topic[used])] for topic in topics]
    return float(CoherenceModel(topics=tops, corpus=corpus, dictionary=dictionary, coherence="u_mass").get_coherence())
