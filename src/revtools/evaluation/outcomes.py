"""From records to outcomes: each gold label beside what was predicted for it, sorted into runs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from revtools.contexts.kinds import LLM_KINDS
from revtools.errors import counted, log
from revtools.evaluation.matching import Match, diffed, matches_of, texts_of
from revtools.judges.unsure_band import unsure_band
from revtools.labels import CODES, DEFAULT_SCHEME, JUDGED, PURPOSES, QUALITIES, TYPES, Scheme
from revtools.models.heads import Array
from revtools.readers.jsonl import dumps
from revtools.records import (
    REVISION_CHOICES,
    Record,
    Revision,
    Row,
    Where,
    field_value,
    gold_revisions,
    has_run,
    is_close_call,
    is_realigned,
    label_of,
    note_of,
    pair_id,
    resolve,
    scheme_of,
    stage_of,
    tag_names,
    without,
    writer_of,
)

CHANGED = "changed"
CLASSES = {"alignment": (CHANGED,), "purpose": PURPOSES, "type": TYPES, "quality": QUALITIES, "rer": CODES}
_LABELS = ("purpose", "type", "quality", "rer", "tags")


class Outcome(NamedTuple):
    writer: str
    gold: str | None
    """None for a spurious prediction."""
    predicted: str | None
    """None for a miss."""
    key: tuple[str, int] | None = None
    """Names the gold revision, the same in every run."""
    seed: int | None = None
    fold: int | None = None
    chance: float | None = None
    sure: bool | None = None
    """Whether a report shows the verdict. None if the model has no unsure band."""
    length: int = 0
    confidence: float | None = None
    """The probability of the predicted label."""
    about: Mapping[str, Any] = {}
    """The pair's id, and the revision's operation and text."""


@dataclass
class Run:
    """One system's outcomes for one target, over all its seeds."""

    target: str
    name: str
    scheme: Scheme | None
    group: Row
    """The values of the `by` fields."""
    outcomes: list[Outcome] = field(default_factory=list)
    diffed: list[Outcome] = field(default_factory=list)
    """For an alignment, the outcomes of a plain diff of the same sentences."""
    sources: set[str] = field(default_factory=set)
    trained_on: bool = False
    realigned: bool = False
    whole: bool = True
    """Whether the outcomes take in every miss and spurious prediction, so that an end-to-end figure is fair."""

    @property
    def matched(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.gold and outcome.predicted]

    @property
    def classes(self) -> Sequence[str]:
        used = {label for outcome in self.outcomes for label in (outcome.gold, outcome.predicted) if label}
        return CLASSES.get(self.target) or sorted(used)


def chances(outcomes: Sequence[Outcome]) -> tuple[Array, Array]:
    """The probabilities of success, and whether gold says successful."""
    return np.array([each.chance for each in outcomes]), np.array([each.gold == "successful" for each in outcomes])


def targets_of(record: Record) -> list[str]:
    return list(dict.fromkeys([*CLASSES, *tag_names(record)]))


def pair_name(record: Record) -> str:
    return f"{record.get('id')} {writer_of(record)} {pair_id(record['old'], record['new'])}"


def source_of(record: Record, target: str, revision: Revision) -> str:
    """Who made a gold label: "human" or "model", as the import says."""
    kind = "purpose" if target == "type" else "rer" if target == "quality" and "rer" in revision else target
    sources: dict[str, str] = record["gold"].get("source", {})
    return sources.get(kind) or (target == "quality" and sources.get("rer")) or "unknown"


def group_by(record: Record, revision: Revision, by: Sequence[str]) -> Row:
    values = {name: field_value(record, revision, name) for name in by}
    return {name: dumps(value) if isinstance(value, dict | list) else value for name, value in values.items()}


def in_order(runs: Iterable[Run]) -> list[Run]:
    def rank(run: Run) -> tuple[Any, ...]:
        values = ((0, each) if isinstance(each, int | float) else (1, str(each)) for each in run.group.values())
        return [*CLASSES, run.target].index(run.target), run.target, *values

    return sorted(runs, key=rank)


class Collector:
    """Reads records one at a time, and keeps only their outcomes: with `texts`, also what each is about."""

    def __init__(self, where: Where, by: Sequence[str], scheme: Scheme | None, texts: bool = False) -> None:
        self.where, self.by, self.scheme, self.texts = where, by, scheme, texts
        self._runs: dict[tuple[Any, ...], Run] = {}
        self._copies: Counter[tuple[Any, ...]] = Counter()
        self._warnings: Counter[str] = Counter()
        self._held_out: defaultdict[tuple[str, int | None], list[tuple[Outcome, str]]] = defaultdict(list)

    def collect(self, records: Iterable[Record]) -> list[Run]:
        for record in records:
            gold = gold_revisions(record, self.scheme)
            if targets := [target for target in targets_of(record) if self._can_score(record, gold, target)]:
                matches = list(matches_of(record, gold, resolve(record, "predicted", self.scheme)))
                # A set, since a pair counts once however many of its targets give cause.
                self._warnings.update({each for target in targets for each in self._add(record, gold, matches, target)})
        for warning, count in self._warnings.items():
            log.warning(warning.format(pairs=counted(count, "pair")))
        self._band_by_fold()
        # A model of qualities gives no codes, which is no miss.
        of_codes = (run for run in self._runs.values() if run.target == "rer")
        coded = {run.name for run in of_codes if any(each.predicted for each in run.outcomes)}
        runs = (run for run in self._runs.values() if run.outcomes and (run.target != "rer" or run.name in coded))
        return in_order(run for run in runs if run.whole or run.matched)

    def _chosen(self, record: Record) -> set[str]:
        """The fields of revisions by which --where and --by choose.

        A missed revision has no position, and a spurious group no labels. Choosing by those would drop the faults.
        """
        named = {name.split(".")[0] for name in (*self.where.wanted, *self.by)}
        return named & {*REVISION_CHOICES, "tags", *tag_names(record)}

    def _can_score(self, record: Record, gold: list[Revision], target: str) -> bool:
        if target == "alignment":
            return is_realigned(record) and has_gold_alignment(record) and self._chosen(record) <= {"op"}
        if "gold" not in record or not has_run(record, _stage(target)):
            return False
        return source_of(record, target, {}) != "unknown" or any(label_of(revision, target) for revision in gold)

    def _add(self, record: Record, gold: list[Revision], matches: list[Match], target: str) -> Iterator[str]:
        """Add a record's outcomes for one target, and yield what a reader must be warned of."""
        stage, train, pair = _stage(target), note_of(record, "train"), pair_name(record)
        trained_stage = stage_of(train["target"]) if "target" in train else None
        held_out = trained_stage == stage
        after_train = held_out or (trained_stage, stage) == ("label", "predict")
        scope = Where(train.get("where") if after_train else None)
        seed = train.get("seed") if after_train else None
        scheme = scheme_of(record, self.scheme) if target == "quality" else None
        name = _run_name(record, stage, held_out)
        # Equal provenance can hide different runs. A pair that comes again starts another, and never counts twice.
        self._copies[copy := (target, name, scheme, seed, pair)] += 1
        if (count := self._copies[copy]) > 1:
            name = f"{name} ({count})"
            yield "{pairs} came again with the same run and seed, so the repeats are scored as a run of their own."
        stages = [stage, "label"] if _uses_predicted_purposes(record, stage) and not held_out else [stage]
        trained_on = any(note_of(record, each).get("trained_on") for each in stages)
        whole = not held_out and not self._chosen(record) & {"position", "moved", "body"}

        def run_of(subject: Revision) -> Run:
            group = group_by(record, subject, self.by)
            key = target, name, scheme, *group.values()
            return self._runs.setdefault(key, Run(target, name, scheme, group, whole=whole))

        for match, subject, outcome in self._outcomes(record, pair, matches, target, scope):
            outcome = outcome._replace(seed=seed, fold=match.fold if held_out else None)
            if outcome.gold and outcome.chance is not None and outcome.fold is not None:
                origin = f"{note_of(record, 'import').get('format')} {source_of(record, target, match.gold)}"
                self._held_out[name, seed].append((outcome, origin))
            if not self.where.keeps(record, subject):
                continue
            if held_out and not outcome.predicted and is_realigned(record):
                yield "the alignment missed gold revisions in {pairs}; cross-validated scores leave those out."
            if trained_on:
                yield "a model was trained on the drafts of {pairs} here, so scores marked trained_on are too high."
            if scheme and outcome.predicted and scheme != scheme_of(record) and "rer" not in match.predicted:
                yield "the verdicts on {pairs} follow a scheme other than --scheme, and have no codes to convert."
            run = run_of(subject)
            run.sources.add(source_of(record, target, match.gold))
            run.trained_on |= trained_on
            run.realigned |= is_realigned(record)
            run.outcomes.append(outcome)
        if target == "alignment":
            plain = matches_of(record, gold, diffed(record))
            for _, subject, outcome in self._outcomes(record, pair, plain, target, scope):
                if self.where.keeps(record, subject):
                    run_of(subject).diffed.append(outcome)

    def _outcomes(
        self, record: Record, pair: str, matches: Iterable[Match], target: str, scope: Where
    ) -> Iterator[tuple[Match, Revision, Outcome]]:
        """Each match that can be scored, the revision by which it is chosen and grouped, and its outcome."""
        writer, banded = writer_of(record), "unsure" in note_of(record, "predict")
        for match in matches:
            sides = match.gold, match.predicted
            gold, predicted = (CHANGED if each and target == "alignment" else label_of(each, target) for each in sides)
            if not gold and not (predicted and _is_spurious(record, match, target)):
                continue
            # Gold decides where a revision belongs, so that every system is scored on the same ones.
            subject = without(match.predicted, _LABELS) | match.gold if gold else match.predicted
            if not scope.keeps(record, subject):
                continue
            key = (pair, match.number) if gold and match.number is not None else None
            outcome = Outcome(writer, gold, predicted, key)
            if target == "quality" and (chance := match.predicted.get("probability", {}).get("successful")) is not None:
                sure = not is_close_call(record, match.predicted) if banded else None
                outcome = outcome._replace(chance=chance, sure=sure, length=_length(record, match.predicted))
            if self.texts:
                about = {"id": record.get("id"), "op": subject["op"], **texts_of(record, match)}
                outcome = outcome._replace(about=about, confidence=_confidence(match.predicted, target))
            yield match, subject, outcome

    def _band_by_fold(self) -> None:
        """A cross-validated run's unsure band was chosen on the very predictions to be scored."""

        @cache
        def band_of_the_others(name: str, seed: int | None, fold: int) -> list[float]:
            others = [(each, origin) for each, origin in self._held_out[name, seed] if each.fold != fold]
            return unsure_band(*chances([each for each, _ in others]), [origin for _, origin in others])

        for run in self._runs.values():
            for place, each in enumerate(run.outcomes):
                if each.sure is not None and each.fold is not None and each.chance is not None:
                    low, high = band_of_the_others(run.name, each.seed, each.fold)
                    run.outcomes[place] = each._replace(sure=not low < each.chance < high)


def _stage(target: str) -> str:
    return {"alignment": "align", "type": "label"}.get(target) or stage_of(target)


def _length(record: Record, revision: Revision) -> int:
    """The characters that a revision adds. The paper's schemes judge a deleted sentence as if it were added."""
    added = len(revision["new"]) - len(revision["old"])
    return -added if revision["op"] == "delete" and scheme_of(record) != DEFAULT_SCHEME else added


def _confidence(revision: Revision, target: str) -> float | None:
    label, single = label_of(revision, target), revision.get("probability", {})
    if target == "quality":
        return None if "successful" not in single else abs((label != "successful") - single["successful"])
    chance: float | None = revision.get("probabilities", {}).get(target, {}).get(label, single.get(target))
    return chance


def has_gold_alignment(record: Record) -> bool:
    return "alignment" in record.get("gold", {}).get("source", {})


def _uses_predicted_purposes(record: Record, stage: str) -> bool:
    asked = str(note_of(record, "predict").get("purposes", ""))
    return stage == "predict" and has_run(record, "label") and not asked.startswith("gold")


def _run_name(record: Record, stage: str, held_out: bool) -> str:
    made = note_of(record, "train" if held_out else stage)
    parts = [made.get("run", "train") if held_out else made.get("model", stage)]
    if held_out and set(made.get("contexts", ())) & set(LLM_KINDS):
        parts.append(f"contexts by {note_of(record, 'context').get('llm', 'an unnamed model')}")
    if not held_out and _uses_predicted_purposes(record, stage):
        parts.append("on predicted purposes")
    if stage != "align" and is_realigned(record):
        parts.append("after align")
    return ", ".join(parts)


def _is_spurious(record: Record, match: Match, target: str) -> bool:
    """Whether gold rules out a prediction that it has no label for, as against being silent on it."""
    if not match.gold:
        return has_gold_alignment(record)
    return _stage(target) == "predict" and match.gold.get("purpose", JUDGED[0]) not in JUDGED
