"""The gold-labelled revisions that a model learns from, and their folds."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from revtools.contexts.kinds import GIVEN_KINDS, LLM_KINDS
from revtools.contexts.pair import Pair
from revtools.errors import RecordError, RevtoolsError, progress, require_choice
from revtools.judges.label_sets import LABEL_SETS
from revtools.judges.recipe import Classifier, Recipe, TrainingData
from revtools.labels import Split
from revtools.models.heads import Array
from revtools.records import (
    Record,
    Revision,
    Where,
    fingerprints,
    label_of,
    label_source,
    note_of,
    require_alignment,
    resolve,
    tag_names,
    writer_of,
)
from revtools.streams import sound

LEAST_EXAMPLES = 10
_LEAST_OF_A_KIND = 5
WEIGHT = "training_weight"
_GIVEN_FIELDS = dict(zip(GIVEN_KINDS, ("question", "sources", "comments"), strict=True))


class Item(NamedTuple):
    record: int
    number: int
    revision: Revision
    """With its gold labels."""
    label: str
    group: str
    """What it shares a fold with."""
    source: str


class TrainingSet:
    def __init__(
        self, records: Iterable[Record], recipe: Recipe, where: Where, split: Split, skip_errors: bool = False
    ) -> None:
        self.recipe, self.setup, self.where, self.split = recipe, recipe.setup, where, split
        self.records = list(sound(records, skip_errors=skip_errors, check=self._check, labels="gold"))
        self.items = [
            Item(place, number, revision, label, self.group_of(place, number), self._source(record))
            for place, record in enumerate(self.records)
            for number, revision, label in self._taught(record)
        ]
        self.used = [self.records[place] for place in dict.fromkeys(item.record for item in self.items)]
        self.drafts = {draft for record in self.used for draft in fingerprints(record)}

    def group_of(self, place: int, number: int = 0) -> str:
        record = self.records[place]
        if self.split == "revision":
            return f"{place:09}:{number:09}"
        return writer_of(record) if self.split == "writer" else str(record.get("topic", ""))

    def _source(self, record: Record) -> str:
        labels = label_source(record, self.setup.label_set.stage, "gold")
        return f"{note_of(record, 'import').get('format', 'other')}: {labels}"

    def _taught(self, record: Record) -> Iterator[tuple[int, Revision, str]]:
        label_set = self.setup.label_set
        for number, gold in enumerate(resolve(record, "gold", self.setup.scheme)):
            label, revision = label_of(gold, label_set.name), label_set.learns_from(gold)
            if label and revision and self.where.keeps(record, revision):
                if label not in (label_set.classes or [label]):
                    raise RecordError(f"{label!r} is no {label_set.name}. Choose from: {', '.join(label_set.classes)}.")
                yield number, revision, label

    def _check(self, record: Record) -> None:
        require_alignment(record)
        weight = record.get(WEIGHT, 1)
        if not isinstance(weight, int | float) or not 0 < weight <= 1000:
            raise RecordError(f"`{WEIGHT}` is {weight!r}. Make it a number above 0 and at most 1000, or leave it out.")
        for _, revision, _ in self._taught(record):
            for kind in set(self.setup.contexts).intersection(LLM_KINDS):
                Pair(record, self.setup.encoder).text(revision, kind)

    def require_enough(self, folds: int | None) -> None:
        target, split, counts = self.setup.label_set.name, self.split, Counter(item.label for item in self.items)
        within = " within --where" if self.where.conditions else ""
        tags = list(dict.fromkeys(name for record in self.records for name in tag_names(record)))
        if not counts:
            require_choice("--target", target, [*LABEL_SETS, *tags])
        if len(self.items) < LEAST_EXAMPLES:
            raise RevtoolsError(
                f"too few examples: {len(self.items)} revisions{within} have a gold {target}, and training needs "
                f"{LEAST_EXAMPLES}. Gold labels come from `rev import`; see `rev import --help`."
            )
        if len(counts) < 2:
            raise RevtoolsError(
                f"too few classes: every revision{within} is {next(iter(counts))}, so there is only one class. "
                "Add examples of another."
            )
        for kind, field in _GIVEN_FIELDS.items():
            stored = any(kind in item.revision.get("context", ()) for item in self.items)
            given = any(record.get("given", {}).get(field) for record in self.used)
            if kind in self.setup.contexts and not (stored or given):
                raise RevtoolsError(f"no record has `given.{field}` for the {kind} context. Add it, or use another.")
        if not folds:
            return
        if (groups := len({item.group for item in self.items})) < folds:
            fix = f"Use --folds {groups}" if groups > 1 else f"Give the records a `{split}` field"
            raise RevtoolsError(f"too few {split}s: {groups}, for {folds} folds. {fix}, or another --split.")
        rare, count = counts.most_common(2)[1]
        if count < folds and len(counts) == 2:
            raise RevtoolsError(
                f"too few examples of {rare}: {count}, for {folds} folds. Add more, or use fewer --folds."
            )

    def deal(self, folds: int) -> Array:
        """Each example's fold. A group stays together, and the folds get like shares of each label.

        It depends on nothing else but the seed, so runs that differ in recipe or context can be paired.
        """
        from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

        labels, groups = np.array([item.label for item in self.items]), [item.group for item in self.items]
        splitters = [GroupKFold]
        if np.unique(labels, return_counts=True)[1].max() >= folds:
            splitters.insert(0, StratifiedKFold if len(set(groups)) == len(groups) else StratifiedGroupKFold)
        dealt = np.zeros(len(labels), int)
        for splitter in splitters:
            with warnings.catch_warnings(action="ignore"):  # That a rare label cannot be in every fold.
                splits = splitter(folds, shuffle=True, random_state=self.setup.seed).split(dealt, labels, groups)
                for fold, (_, held_out) in enumerate(splits):
                    dealt[held_out] = fold
            if len(set(dealt)) == folds:  # Stratifying a few uneven groups can leave a fold empty.
                break
        if any(len(set(labels[dealt != fold])) < 2 for fold in range(folds)):
            raise RevtoolsError(
                f"too few classes: without one of the folds, only one is left. Add examples by other {self.split}s."
            )
        return dealt

    @cached_property
    def examples(self) -> list[Any]:
        examples: list[Any] = []
        for place, items in groupby(self.items, lambda item: item.record):
            progress.info(f"reading pair {place + 1:,} of {len(self.records):,}")
            pair = Pair(self.records[place], self.setup.encoder)
            examples += self.recipe.examples(pair, [item.revision for item in items])
        return examples

    def fit(self, numbers: Sequence[int]) -> Classifier:
        items = [self.items[number] for number in numbers]
        examples, labels = [self.examples[number] for number in numbers], [item.label for item in items]
        weights = np.array([self.records[item.record].get(WEIGHT, 1) for item in items], float)
        model = self.recipe.fit(TrainingData(examples, labels, weights, [item.group for item in items], self.drafts))
        if not self.setup.label_set.needs_context:
            # Why a sentence is reworded says nothing of why one is added, and the reverse.
            operations = Counter(item.revision["op"] for item in items)
            for kind in (["add", "delete"], ["modify"]):
                if sum(operations[op] for op in kind) < min(_LEAST_OF_A_KIND, 0.05 * len(numbers)):
                    model.unseen = model.card["unseen_operations"] = kind
        return model
