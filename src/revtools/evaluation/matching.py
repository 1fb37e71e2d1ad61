"""Each gold revision beside the predicted one that has the same sentences."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from revtools.records import Record, Revision, fold_of, gold_spans, group_of, operation, sentences
from revtools.schema import SIDES
from revtools.text.diff import diff


class Match(NamedTuple):
    """Either revision may be empty."""

    gold: Revision
    predicted: Revision
    number: int | None
    """The gold revision's."""
    fold: int | None


def matches_of(record: Record, gold: list[Revision], predicted: Iterable[Revision]) -> Iterator[Match]:
    waiting = {group_of(revision): number for number, revision in enumerate(gold)}
    for index, revision in enumerate(predicted):
        fold = fold_of(record, index)
        for part in _halves(revision) if revision.get("moved") and group_of(revision) not in waiting else [revision]:
            number = waiting.pop(group_of(part), None)
            yield Match({} if number is None else gold[number], part, number, fold)
    for number in waiting.values():
        yield Match(gold[number], {}, number, None)


def _halves(move: Revision) -> list[Revision]:
    """A move as annotated corpora write it: a deletion plus an addition."""
    return [
        *(move | {"op": "delete", "old_index": [index], "new_index": []} for index in move["old_index"]),
        *(move | {"op": "add", "old_index": [], "new_index": [index]} for index in move["new_index"]),
    ]


def diffed(record: Record) -> Iterator[Revision]:
    """The simplest alignment: keep the equal sentences, and pair off those between them in order."""
    old, new = (sentences(record, side) for side in SIDES)
    for stretch in diff(old, new):
        for pair in () if stretch.same else zip_longest(range(len(old))[stretch.old], range(len(new))[stretch.new]):
            old_index, new_index = ([] if index is None else [index] for index in pair)
            yield {"op": operation(old_index, new_index), "old_index": old_index, "new_index": new_index}


def texts_of(record: Record, match: Match) -> dict[str, str]:
    """The sentences of a match. Gold's own spans serve where the drafts were split again."""
    revision, spans = match.predicted, gold_spans(record)
    if not revision and match.number is not None:
        revision, spans = record["gold"]["revisions"][match.number], spans | record["gold"]
    texts = {}
    for side in SIDES:
        own = spans[f"{side}_spans"]
        texts[side] = " ".join(record[side][slice(*own[n])] for n in revision[f"{side}_index"] if n < len(own))
    return texts
