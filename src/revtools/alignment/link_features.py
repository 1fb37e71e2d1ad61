"""What the scorer knows of a link: first its wording alone, then its place among the other links."""

from collections import defaultdict
from collections.abc import Sequence
from math import log1p

import numpy as np
from rapidfuzz.distance import LCSseq, Postfix, Prefix

from revtools.alignment.chain import Link, following, leading_to
from revtools.alignment.word_index import FULL_WEIGHT, FUNCTION_STEMS, Drafts, IndexedPassage
from revtools.models.heads import Array

Columns = dict[str, Array]
"""Each feature by name, with a value for each link. The scorer's card says which it reads."""

_PLAUSIBLE = 0.1
_PART_FEATURES = ("split or merge", "part's words", "part's letters", "part's share of weight", "part's weight")


def wording(drafts: Drafts, links: Sequence[Link]) -> Columns:
    rows = np.array([list(_wording(drafts, link).values()) for link in links])
    columns = dict(zip(_wording(drafts, links[0]), rows.T, strict=True))
    # A link that shares fewer words than a rival for the same sentence is seldom the right one.
    for name in ("weight of both", "letters of both"):
        columns |= _margin(name, columns[name], links)
    return columns


def _wording(drafts: Drafts, link: Link) -> dict[str, float]:
    old, new = drafts.passages(link)
    common = old.vocabulary & new.vocabulary
    shared = sum(map(drafts.weights.__getitem__, common))
    bigrams = len(old.bigrams & new.bigrams)
    return {
        "weight of both": 2 * shared / (old.weight + new.weight or 1),
        **_shares("letters", LCSseq.similarity(old.text, new.text), len(old.text), len(new.text)),
        "weight of the lighter": shared / (min(old.weight, new.weight) or 1),
        "weight of the heavier": shared / (max(old.weight, new.weight) or 1),
        **_shares("words", LCSseq.similarity(old.stems, new.stems), len(old.stems), len(new.stems)),
        **_shares("bigrams", bigrams, len(old.bigrams), len(new.bigrams)),
        "vocabulary of both": 2 * len(common) / (len(old.vocabulary) + len(new.vocabulary) or 1),
        "vocabulary of the smaller": len(common) / (min(len(old.vocabulary), len(new.vocabulary)) or 1),
        "shared weight": log1p(shared / FULL_WEIGHT),
        "shared bigrams": log1p(min(bigrams, 20)),
        "shares only function words": common <= FUNCTION_STEMS,
        "same start": log1p(min(Prefix.similarity(old.stems, new.stems), 8)),
        "same end": log1p(min(Postfix.similarity(old.stems, new.stems), 8)),
        "old length": log1p(min(len(old.stems), 60)),
        "new length": log1p(min(len(new.stems), 60)),
        "length ratio": min(abs(log1p(len(old.text)) - log1p(len(new.text))), 2),
        "one is a question": old.text.endswith("?") != new.text.endswith("?"),
        "one lacks a stop": old.text[-1:].isalnum() != new.text[-1:].isalnum(),
        **dict(zip(_PART_FEATURES, _parts(drafts, link, old, new), strict=True)),
    }


def _shares(unit: str, common: int, old: int, new: int) -> dict[str, float]:
    """What is in common, as a share of each of these."""
    return {
        f"{unit} of both": 2 * common / (old + new or 1),
        f"{unit} of the shorter": common / (min(old, new) or 1),
        f"{unit} of the longer": common / (max(old, new) or 1),
    }


def _parts(drafts: Drafts, link: Link, old: IndexedPassage, new: IndexedPassage) -> tuple[float, ...]:
    """For a split or a merge: how much its weakest part finds in the whole sentence that the other parts do not."""
    if link.size == 2:
        return 0, 0, 0, 0, 0
    merge = link.old_end - link.old > 1
    draft, start, end = (drafts.old, link.old, link.old_end) if merge else (drafts.new, link.new, link.new_end)
    run, whole = (old, new) if merge else (new, old)
    words, letters = LCSseq.similarity(run.stems, whole.stems), LCSseq.similarity(run.text, whole.text)
    gains = []
    for index in range(start, end):
        part = draft.passage(index, index + 1)
        stems = [stem for other in range(start, end) if other != index for stem in draft.stems[other]]
        text = " ".join(draft.lowered[start:index] + draft.lowered[index + 1 : end])
        own = sum(map(drafts.weights.__getitem__, (part.vocabulary & whole.vocabulary).difference(stems)))
        gains.append(
            (
                (words - LCSseq.similarity(stems, whole.stems)) / (len(part.stems) or 1),
                (letters - LCSseq.similarity(text, whole.text)) / (len(part.text) + 1),
                own / (part.weight or 1),
                log1p(own / FULL_WEIGHT),
            )
        )
    return 1, *map(min, zip(*gains, strict=True))


def _margin(name: str, scores: Array, links: Sequence[Link]) -> Columns:
    """How far each link's score is ahead of its best rival's, for its old sentences and for its new ones."""
    values = scores.tolist()
    leads = []
    for side in (0, 2):
        best: dict[int, int] = {}
        second: dict[int, float] = {}
        rivals = [0.0] * len(links)
        for number in np.argsort(-scores, kind="stable").tolist():
            for index in range(links[number][side], links[number][side + 1]):
                if index not in best:
                    best[index] = number
                    continue
                rivals[number] = max(rivals[number], values[best[index]])
                if index not in second:
                    second[index] = values[number]
                    rivals[best[index]] = max(rivals[best[index]], values[number])
        leads.append(scores - rivals)
    return {f"least lead in {name}": np.minimum(*leads), f"most lead in {name}": np.maximum(*leads)}


def place(drafts: Drafts, links: Sequence[Link], probabilities: Array) -> Columns:
    """`probabilities` come from the wording. A link's neighbours are those in the best alignment that includes it."""
    count = len(links)
    every = [*links, *drafts.identical]
    sure = np.concatenate([probabilities, np.ones(len(drafts.identical))])
    weights = (sure - _PLAUSIBLE).tolist()
    (before, previous), (after, next_) = leading_to(every, weights), following(every, weights)
    through = np.add(before, after) + np.maximum(weights, 0)
    regret = np.minimum(through.max() - through, 3)[:count]
    # Two more rows stand for the drafts' ends: the one at -1 for the start, the one at -2 for the finish.
    ends = [(len(drafts.old), 0, len(drafts.new), 0), (0, 0, 0, 0)]
    spans, sure = np.array([*every, *ends]), np.append(sure, [1, 1])
    above, below = np.array(previous[:count]), np.where(np.array(next_[:count]) < 0, -2, next_[:count])
    own = spans[:count]
    # One more paragraph number, which belongs to no paragraph, for the indices just before and after the draft.
    old, new = (np.array([*draft.paragraphs, -1]) for draft in (drafts.old, drafts.new))

    def between(first: Array, second: Array, neighbour: Array) -> Columns:
        old_gap, new_gap = second[:, 0] - first[:, 1], second[:, 2] - first[:, 3]
        old_joined = old[first[:, 1] - 1] == old[second[:, 0]]
        new_joined = new[first[:, 3] - 1] == new[second[:, 2]]
        return {
            "smaller gap": np.log1p(np.minimum(np.minimum(old_gap, new_gap), 10)),
            "larger gap": np.log1p(np.minimum(np.maximum(old_gap, new_gap), 10)),
            "difference of gaps": np.log1p(np.minimum(abs(old_gap - new_gap), 10)),
            "touches a link": (old_gap + new_gap == 0) * sure[neighbour],
            "neighbour's paragraph in both": (old_joined & new_joined).astype(float),
            "neighbour's paragraph in one": (old_joined != new_joined).astype(float),
        }

    columns = {"regret": regret, "in the best chain": regret < 1e-9, "probability": probabilities}
    columns |= _margin("probability", probabilities, links)
    columns |= _margin("probability less regret", np.exp(-2 * regret) * probabilities, links)
    upper, lower = between(spans[above], own, above), between(own, spans[below], below)
    columns |= {f"{name}, summed": upper[name] + lower[name] for name in upper}
    columns |= {f"{name}, multiplied": upper[name] * lower[name] for name in upper}
    for name, edge, step in (("opens", own[:, ::2], -1), ("closes", own[:, 1::2] - 1, 1)):
        old_edge, new_edge = old[edge[:, 0]] != old[edge[:, 0] + step], new[edge[:, 1]] != new[edge[:, 1] + step]
        columns |= {f"{name} both paragraphs": old_edge & new_edge, f"{name} one paragraph": old_edge != new_edge}
    in_chain = columns["in the best chain"] * probabilities
    unmatched = min(len(drafts.old.unmatched), len(drafts.new.unmatched))
    return columns | {
        "spans paragraphs": (old[own[:, 0]] != old[own[:, 1] - 1]) | (new[own[:, 2]] != new[own[:, 3] - 1]),
        "paragraph ties": _paragraph_ties(drafts, every, sure.tolist())[:count],
        "share identical": np.full(count, len(drafts.identical) / min(len(drafts.old), len(drafts.new))),
        "share of the rest linked": (in_chain.sum() - in_chain + 1) / (unmatched + 1),
    }


def _paragraph_ties(drafts: Drafts, links: Sequence[Link], probabilities: Sequence[float]) -> Array:
    """How strongly other links join the same two paragraphs."""
    pairs = [(drafts.old.paragraphs[link.old], drafts.new.paragraphs[link.new]) for link in links]
    ties: dict[tuple[int, int], float] = defaultdict(float)
    for pair, probability in zip(pairs, probabilities, strict=False):
        ties[pair] += probability
    return np.minimum([ties[pair] - probability for pair, probability in zip(pairs, probabilities, strict=False)], 2)
