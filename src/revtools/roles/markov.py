"""First-order Markov models of the order of revising, each tested against shuffled order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from revtools.errors import log, progress
from revtools.labels import PURPOSES
from revtools.models.heads import Array
from revtools.records import Record, Row, draft_numbers, pair_id, writer_of
from revtools.roles import permutation
from revtools.roles.permutation import FOLDS, cell_counts
from revtools.roles.vocabulary import History, Integers

ORDER_SHUFFLES = 999
_SMOOTHING = 5.0
"""Imagined steps from each state, which follow the states' overall shares."""


class RoundInEssay(NamedTuple):
    """Where a pair stands in the life of an essay."""

    essay: tuple[str, str]
    texts: tuple[str, str]
    numbers: tuple[int, int] | None


class _Chain(NamedTuple):
    writer: str
    states: Integers


def round_of(record: Record) -> RoundInEssay:
    texts = pair_id(record["old"], ""), pair_id(record["new"], "")
    # Pairs that name no writer can still follow one another, by their text.
    named = record.get("writer") not in (None, "")
    essay = writer_of(record) * named, str(record.get("topic"))
    return RoundInEssay(essay, texts, draft_numbers(record) if named else None)


def order_rows(
    histories: Sequence[History], rounds: Sequence[RoundInEssay], mixes: dict[str, Array], seed: int
) -> list[Row]:
    """Purposes from one revision to the next in the text, and the leading role from one round to the next."""
    leading = np.column_stack(list(mixes.values())).argmax(axis=1)
    revisions = [_Chain(each.writer, each.purposes) for each in histories]
    essays = [_Chain(histories[pairs[0]].writer, leading[pairs]) for pairs in _essays(rounds)]
    rows = [
        *_tested("revisions", revisions, PURPOSES, "order", seed),
        *_tested("rounds", essays, list(mixes), "order", seed),
        *_tested("rounds", essays, list(mixes), "essays", seed),
    ]
    for steps in dict.fromkeys(row["steps"] for row in rows if row["p"] is None):
        log.info(f"a test of the order of {steps} needs {FOLDS} writers or more, each with two {steps} in a row.")
    return sorted(rows, key=lambda row: row["table"] != "order")


def _essays(rounds: Sequence[RoundInEssay]) -> Iterator[list[int]]:
    """Runs of pairs in which each starts from the draft that the last ended with, by its text or else its number."""
    starts: defaultdict[tuple[object, object], list[int]] = defaultdict(list)
    ends: defaultdict[tuple[object, object], list[int]] = defaultdict(list)
    for number, each in enumerate(rounds):
        for old, new in filter(None, (each.texts, each.numbers)):
            starts[each.essay, old].append(number)
            ends[each.essay, new].append(number)
    following: dict[int, int] = {}
    followers: set[int] = set()
    for draft in sorted(ends, key=lambda draft: isinstance(draft[1], int)):
        if len(ends[draft]) == len(starts[draft]) == 1:
            [earlier], [later] = ends[draft], starts[draft]
            if earlier not in following and later not in followers:
                following[earlier] = later
                followers.add(later)
    for first in sorted(following.keys() - followers):
        pairs = [first]
        while pairs[-1] in following:
            pairs.append(following[pairs[-1]])
        yield pairs


def _tested(steps: str, chains: Sequence[_Chain], names: Sequence[str], shuffle: str, seed: int) -> Iterator[Row]:
    """`shuffle` is "order", within each chain, or "essays", which deals each round out among the chains."""
    progress.info(f"testing the order of {steps}")
    random = np.random.default_rng(seed)
    chains = permutation.sample([chain for chain in chains if len(chain.states) > 1], random)
    lengths, writers = [len(chain.states) for chain in chains], [chain.writer for chain in chains]
    head: Row = {"table": "order", "steps": steps, "shuffle": shuffle}
    sizes = {"n": sum(lengths) - len(chains), "writers": len(set(writers))}
    if sizes["writers"] < FOLDS:
        yield head | permutation.UNTESTED | sizes
        return
    states, owners = np.concatenate([chain.states for chain in chains]), np.repeat(range(len(chains)), lengths)
    places = np.concatenate([np.arange(length) for length in lengths])
    folds = permutation.folds_by_writer(writers, random)[owners]
    shape = (FOLDS, len(names) + 1, len(names))  # The extra state is the start of a chain.

    def transitions(order: Integers) -> Integers:
        return cell_counts((folds, np.where(places, np.roll(order, 1), len(names)), order), shape)

    strata = owners if shuffle == "order" else places
    shuffles = (permutation.shuffled_within(states, strata, random) for _ in range(ORDER_SHUFFLES))
    counts = np.array([transitions(states), *map(transitions, shuffles)], np.float64)
    yield head | permutation.gain_over_shuffles(_held_out_likelihood(counts) / len(states)) | sizes
    if shuffle == "order":
        yield from _transition_rows(steps, counts.sum(axis=1), names)


def _held_out_likelihood(counts: Array) -> Array:
    """`counts` has the axes shuffle, fold, state and next state."""
    taught = counts.sum(axis=1, keepdims=True) - counts
    overall = taught.sum(axis=2, keepdims=True) + 1
    taught += _SMOOTHING * overall / overall.sum(axis=3, keepdims=True)
    total: Array = (counts * np.log(taught / taught.sum(axis=3, keepdims=True))).sum(axis=(1, 2, 3))
    return total


def _transition_rows(steps: str, counts: Array, names: Sequence[str]) -> Iterator[Row]:
    """Each p allows for the other cells, by the most unusual cell of each shuffle (Westfall and Young's max-T)."""
    real, expected = counts[0], counts[1:].mean(axis=0)
    # The added 1 keeps a single step between two rare states from being the most unusual.
    surprise = np.abs(counts - counts.mean(axis=0)) / np.sqrt(counts.var(axis=0) + 1)
    largest = surprise.max(axis=(1, 2))
    for first, second in zip(*np.nonzero((real > 0) | (expected >= 1)), strict=True):
        yield {
            "table": "transitions",
            "steps": steps,
            "from": [*names, "start"][first],
            "to": names[second],
            "probability": float(real[first, second] / max(1, real[first].sum())),
            "n": int(real[first, second]),
            "shuffled": float(expected[first, second]),
            "p": float(np.mean(largest >= surprise[0, first, second] - 1e-9)),
        }
