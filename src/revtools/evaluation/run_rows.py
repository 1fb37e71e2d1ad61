"""The summary rows of one run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from statistics import fmean, stdev

import numpy as np

from revtools.errors import log
from revtools.evaluation import metrics
from revtools.evaluation.metrics import Floats, OutcomeScorer, Writers, number
from revtools.evaluation.outcomes import Outcome, Run
from revtools.records import Row, grouped


def row(run: Run, table: str, figures: Row) -> Row:
    """Figures with all that is needed to quote them."""
    facts = {"gold": ", ".join(sorted(run.sources)), "trained_on": run.trained_on, "scheme": run.scheme}
    about = {name: value for name, value in facts.items() if value is not None}
    return {"table": f"{run.target} {table}".strip(), **run.group, **figures, **about, "run": run.name}


def by_seed(outcomes: Iterable[Outcome]) -> list[list[Outcome]]:
    return list(grouped(outcomes, lambda each: each.seed).values())


def by_fold(outcomes: Iterable[Outcome]) -> dict[tuple[int | None, int | None], list[Outcome]]:
    return grouped((each for each in outcomes if each.fold is not None), lambda each: (each.seed, each.fold))


def size(outcomes: Iterable[Outcome]) -> int:
    """How many gold revisions there are. Another seed adds none."""
    return len({outcome.key for outcome in outcomes if outcome.key})


def score_rows(run: Run, seed: int) -> Iterator[Row]:
    if run.target == "alignment":
        simple = {"diff_f1": OutcomeScorer(run.diffed).scores()["f1"] if run.diffed else None}
        yield row(run, "", _with_faults(run.outcomes) | _pooled(run, run.outcomes, seed) | simple)
        return
    matched = run.matched
    seeds = by_seed(matched)
    if folds := by_fold(matched):
        if len({frozenset(outcome.key for outcome in each) for each in seeds}) > 1:
            log.warning(f"the seeds of {run.name} cover different revisions. Check that every file is whole.")
        each = [OutcomeScorer(outcomes).scores() for outcomes in folds.values()]
        figures: Row = {"figure": "mean over folds", "n": size(matched)}
        figures |= named(run, {name: fmean(scores[name] for scores in each) for name in each[0]})
        figures["sd"] = stdev(scores["f1"] for scores in each) if len(each) > 1 else None
        majority = metrics.majority_of(matched)
        figures["majority_f1"] = fmean(OutcomeScorer(majority(outcomes)).scores()["f1"] for outcomes in folds.values())
        design = {"folds": len({fold for _, fold in folds}), "seeds": len(seeds)}
        yield row(run, "", figures | design)
        yield row(run, "", {"figure": "pooled", "n": size(matched), **_pooled(run, matched, seed), **design})
        return
    if run.whole and (run.realigned or len(matched) < len(run.outcomes)):
        yield row(run, "", {"figure": "end to end", **_with_faults(run.outcomes), **_pooled(run, run.outcomes, seed)})
    if matched:
        yield row(run, "", {"figure": "matched", "n": size(matched), **_pooled(run, matched, seed)})


def named(run: Run, scores: Row) -> Row:
    """Alignment has one class, so its F1 is no macro average."""
    return {"macro_f1" if name == "f1" and run.target != "alignment" else name: each for name, each in scores.items()}


def _with_faults(outcomes: Sequence[Outcome]) -> Row:
    seeds = len(by_seed(outcomes))
    missed, spurious = sum(not each.predicted for each in outcomes), sum(not each.gold for each in outcomes)
    return {"n": size(outcomes), "missed": round(missed / seeds), "spurious": round(spurious / seeds)}


def _pooled(run: Run, outcomes: Sequence[Outcome], seed: int) -> Row:
    scorer = OutcomeScorer(outcomes)
    figures = named(run, scorer.scores()) | scorer.writers.interval(scorer.f1, seed)
    if run.target == "alignment":
        return figures
    majority = metrics.majority_of(outcomes)(outcomes)
    simple = {"majority_f1": OutcomeScorer(majority).scores()["f1"], "majority_accuracy": metrics.accuracy(majority)}
    return figures | {"accuracy": metrics.accuracy(outcomes)} | simple


def probability_rows(run: Run, seed: int) -> Iterator[Row]:
    outcomes = [outcome for outcome in run.matched if outcome.chance is not None]
    if not outcomes:
        return
    writers, seeds = Writers(outcomes), by_seed(outcomes)
    measures = [metrics.auc_measure(each, writers) for each in seeds]

    def auc(weights: Floats) -> Floats:
        return np.asarray(np.mean([measure(weights) for measure in measures], axis=0))

    figures: Row = {"n": size(outcomes), "auc": number(auc(writers.once)[0]), **writers.interval(auc, seed)}
    by_length = metrics.auc_measure([each._replace(chance=each.length) for each in outcomes], writers)
    figures["length_auc"] = number(by_length(writers.once)[0])
    figures["calibration_error"] = fmean(map(metrics.calibration_error, seeds))
    if any(outcome.sure is not None for outcome in outcomes):
        sure = [outcome for outcome in outcomes if outcome.sure is not False]
        figures |= {"sure_share": len(sure) / len(outcomes), "sure_accuracy": metrics.accuracy(sure)}
        figures["majority_accuracy"] = metrics.accuracy(metrics.majority_of(sure)(sure))
    yield row(run, "probabilities", figures)


def class_rows(run: Run) -> Iterator[Row]:
    if run.target == "alignment" or not (matched := run.matched):
        return
    scorer = OutcomeScorer(matched)
    counts = scorer.counts()
    # Naming one class every time finds all of it, and has the class's share as its precision.
    scores = counts.by_class() | {"always_f1": 2 * counts.gold / (counts.gold + counts.gold.sum(-1, keepdims=True))}
    for name in run.classes:
        if name in scorer.classes:
            column = scorer.classes.index(name)
            figures = {measure: float(each[..., column].mean()) for measure, each in scores.items()}
            yield row(run, "classes", {"class": name, "n": round(counts.gold[..., column].mean()), **figures})


def confusion_rows(run: Run) -> Iterator[Row]:
    """A row for each pair of classes that occurs. The counts of several seeds are added up."""
    if run.target == "alignment":
        return
    counts = Counter((outcome.gold, outcome.predicted) for outcome in run.matched)
    seeds = {"seeds": count} if (count := len(by_seed(run.matched))) > 1 else {}
    in_gold, in_predictions = (Counter(cell[side] for cell in counts.elements()) for side in (0, 1))
    for gold, predicted in product(run.classes, repeat=2):
        if n := counts[gold, predicted]:
            cell = {"class": gold, "predicted": predicted, "n": n}
            by_chance = in_gold[gold] * in_predictions[predicted] / counts.total()
            yield row(run, "confusion", {**cell, "by_chance": by_chance, **seeds})
