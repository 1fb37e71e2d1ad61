"""How good a set of topics is: held-out likelihood, coherence and stability."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from revtools.roles.topics import agreement, bags, infer
from revtools.roles.vocabulary import WORDS, Array

TOP_WORDS = 10
_FOLDS = 5
_PARTS = 4


class Scores(NamedTuple):
    held_out_likelihood: float | None
    coherence: float | None
    stability: float | None


def top_words(topic: Array) -> list[int]:
    return [int(word) for word in np.argsort(-topic, kind="stable")[:TOP_WORDS]]


def score(topics: Array, counts: Array, writers: Sequence[str], refit: Callable[[Array], Array], seed: int) -> Scores:
    """Fit again with a fifth of the writers left out, for each fifth."""
    names, owners = np.unique(writers, return_inverse=True)
    if len(names) < _FOLDS:
        return Scores(None, coherence(topics, counts), None)
    random = np.random.default_rng(seed)
    folds = random.permutation(len(names))[owners] % _FOLDS
    parts = random.multinomial(counts.astype(int), [1 / _PARTS] * _PARTS)
    mixes = infer(counts, topics)
    likelihood, agreements = 0.0, []
    for fold in range(_FOLDS):
        out = folds == fold
        refitted = refit(counts[~out])
        # A mix that had seen the revisions it predicts would always favour more topics.
        for hidden in np.moveaxis(parts[out], -1, 0):
            likelihood += float((hidden * np.log(infer(counts[out] - hidden, refitted) @ refitted)).sum())
        agreements.append(agreement(mixes, infer(counts, refitted)).min())
    stability = float(np.mean(agreements)) if mixes.std(axis=0).max() > 1e-9 else None
    return Scores(likelihood / float(counts.sum()), coherence(topics, counts), stability)


def coherence(topics: Array, counts: Array) -> float | None:
    """UMass coherence: how often a role's top words stand in the same pair."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    used = np.flatnonzero(counts.any(axis=0))
    if len(used) < 2:
        return None
    corpus = bags(counts[:, used])
    dictionary = Dictionary.from_corpus(corpus, {number: str(WORDS[word]) for number, word in enumerate(used)})
    tops = [[str(WORDS[used[word]]) for word in top_words(topic[used])] for topic in topics]
    return float(CoherenceModel(topics=tops, corpus=corpus, dictionary=dictionary, coherence="u_mass").get_coherence())
