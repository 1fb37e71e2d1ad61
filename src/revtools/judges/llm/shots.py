"""Labelled revisions by other writers, to show the model how the user applies the labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from revtools.contexts.pair import Pair
from revtools.errors import log
from revtools.hashes import digest
from revtools.judges.llm.material import edit_of
from revtools.models.encoder import Encoder
from revtools.models.heads import Array
from revtools.records import Record, Revision, fingerprints, gold_revisions, group_of, writer_of

_LONGEST = 1_000

ShownLabels = dict[str, str]


class _Example(NamedTuple):
    revision: Revision
    labels: ShownLabels
    line: str
    record: int


class Shots:
    def __init__(
        self, records: Sequence[Record], labels_of: Callable[[Revision], ShownLabels], count: int, encoder: Encoder
    ) -> None:
        """`labels_of` picks what to show of a gold revision. With nothing to show, it is no example."""
        self.count, self.encoder = count, encoder
        self._warned = False
        self._owners = [{f"writer {writer_of(record)}", *fingerprints(record)} for record in records]
        self.examples: list[_Example] = []
        for place, record in enumerate(records):
            gold = {group_of(revision): revision for revision in gold_revisions(record)}
            for revision in record["revisions"]:
                labels, text = labels_of(gold.get(group_of(revision), {})), edit_of(revision)[0]
                if labels and len(text) <= _LONGEST:
                    told = ", ".join(f"{name} {label}" for name, label in labels.items())
                    self.examples.append(_Example(revision, labels, f"- {revision['op']} ({told}): {text}", place))
        self.digest = digest("\n".join(each.line for each in self.examples), 8)
        self._vectors = self._embedded([each.revision for each in self.examples]) if self.examples else np.empty(0)

    def _embedded(self, revisions: Sequence[Revision]) -> Array:
        """The meaning of the changed words, the operation, and how much of the text changed."""
        edits = [edit_of(each) for each in revisions]
        meaning = self.encoder.read([changed or text for text, changed in edits]).meaning
        operations = np.array([[each["op"] == op for op in ("add", "delete", "modify")] for each in revisions])
        angles = np.array([len(changed) / max(1, len(text)) for text, changed in edits]) * np.pi / 2
        return np.column_stack([meaning, operations * 0.5, np.cos(angles) * 0.5, np.sin(angles) * 0.5])

    def _by_others(self, pair: Pair) -> Array:
        own = {f"writer {writer_of(pair.record)}", *fingerprints(pair.record)}
        # A pair that names no writer is still known by a draft, and then all of that writer's pairs are left out.
        own = own.union(*(owners for owners in self._owners if owners & own))
        others = [owners.isdisjoint(own) for owners in self._owners]
        return np.flatnonzero([others[each.record] for each in self.examples])

    def count_for(self, pair: Pair) -> int:
        """How many examples a call about this pair can show."""
        count = min(self.count, len(self._by_others(pair)))
        if not (count or self._warned):
            self._warned = True
            log.warning("--examples has none by another writer, so a pair is judged without. Add other writers' gold.")
        return count

    def lines(self, pair: Pair, revisions: Sequence[Revision], by_purpose: bool) -> list[str]:
        """Each revision's nearest example, then each one's second nearest, and so on."""
        allowed = self._by_others(pair)
        if not (len(allowed) and revisions):
            return []
        examples = [self.examples[number] for number in allowed]
        likeness = self._embedded(revisions) @ self._vectors[allowed].T
        if by_purpose:
            purposes = np.array([each.labels.get("purpose", "") for each in examples])
            alike = np.array([purposes == each.get("purpose") for each in revisions])
            likeness = (likeness + alike)[alike.any(axis=1) | ~alike.any()]
        ranks = np.argsort(-likeness.round(3), axis=1, kind="stable")[:, : self.count]
        # Spread over the part, should there be more revisions than shots.
        turns = np.argsort(np.arange(len(ranks)) * self.count % len(ranks), kind="stable")
        chosen = list(dict.fromkeys(ranks[turns].T.ravel().tolist()))[: self.count]
        return ["EXAMPLES", *(examples[number].line for number in chosen), *_shares(each.labels for each in examples)]


def _shares(labelled: Iterable[ShownLabels]) -> list[str]:
    """The nearest examples alone would hide how often the labellers use each label."""
    counts: dict[str, Counter[str]] = {}
    for labels in labelled:
        for name, label in labels.items():
            counts.setdefault(name, Counter())[label] += 1
    return [
        f"Among all examples, {name}: {', '.join(f'{label} {n / each.total():.0%}' for label, n in each.most_common())}"
        for name, each in counts.items()
    ]
