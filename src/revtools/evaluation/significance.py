"""Whether a run beats a baseline."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

import numpy as np

from revtools.errors import RevtoolsError, log
from revtools.evaluation.metrics import OutcomeScorer, Writers
from revtools.evaluation.outcomes import Outcome, Run
from revtools.evaluation.run_rows import by_fold, named, row, size
from revtools.records import Row


class PairedRuns(NamedTuple):
    """A run and its baseline, with the outcomes of each on the same revisions, seeds and folds."""

    run: Run
    baseline: Run
    ours: Sequence[Outcome]
    theirs: Sequence[Outcome]

    def row(self, table: str, figures: Row) -> Row:
        about = {"baseline_run": self.baseline.name, "trained_on": self.run.trained_on or self.baseline.trained_on}
        return row(self.run, table, figures) | about


def comparisons(runs: Sequence[Run], baselines: Sequence[Run]) -> list[PairedRuns]:
    found = []
    for run in runs:
        rivals = [each for each in baselines if (each.target, each.group) == (run.target, run.group)]
        if len(rivals) > 1:
            names = "; ".join(each.name for each in rivals)
            raise RevtoolsError(f"the baseline holds {len(rivals)} runs ({names}). Give --baseline one run alone.")
        found += [_paired(run, baseline) for baseline in rivals]
    if not found:
        raise RevtoolsError(
            "the baseline predicts nothing that the run does. Give --baseline a run of the same target."
        )
    return found


def _paired(run: Run, baseline: Run) -> PairedRuns:
    ours, theirs = (each.outcomes if run.whole and baseline.whole else each.matched for each in (run, baseline))
    if by_fold(ours) and not by_fold(theirs):
        ours, theirs = _in_the_same_folds(ours, theirs)
    elif by_fold(theirs) and not by_fold(ours):
        theirs, ours = _in_the_same_folds(theirs, ours)
    _require_pairs(run, ours, theirs)
    return PairedRuns(run, baseline, ours, theirs)


def _in_the_same_folds(folded: list[Outcome], fixed: list[Outcome]) -> tuple[list[Outcome], list[Outcome]]:
    """A fixed model gives the same answers in any fold, so they are dealt out like the cross-validated run's."""
    answers = {outcome.key: outcome for outcome in fixed}
    shared = [outcome for outcome in folded if outcome.key in answers]
    if not shared or len(answers) < len(fixed):
        return folded, fixed
    if size(shared) < max(size(folded), size(fixed)):
        log.info(
            f"compared on the {size(shared):,} revisions that both runs label, of the cross-validated run's "
            f"{size(folded):,} and the fixed model's {size(fixed):,}."
        )
    return shared, [answers[each.key]._replace(seed=each.seed, fold=each.fold) for each in shared]


def baseline_rows(comparison: PairedRuns, seed: int) -> Iterator[Row]:
    run, baseline, ours, theirs = comparison

    def gap(figure: str, measure: str, score: float, rival: float, test: Row) -> Row:
        scores = {"score": score, "baseline": rival, "difference": score - rival}
        figures = {"figure": figure, "measure": measure, "n": size(ours), **scores, **test}
        return comparison.row("against the baseline", figures)

    if folds := by_fold(ours):
        own_scores, rival_scores = (
            [named(run, OutcomeScorer(side[fold]).scores()) for fold in folds] for side in (folds, by_fold(theirs))
        )
        for measure in own_scores[0]:
            left, right = ([each[measure] for each in side] for side in (own_scores, rival_scores))
            yield gap("mean over folds", measure, fmean(left), fmean(right), paired_t_test(left, right))
    writers = Writers([*ours, *theirs])
    own, rival = OutcomeScorer(ours, writers), OutcomeScorer(theirs, writers)
    interval = writers.interval(lambda weights: own.f1(weights) - rival.f1(weights), seed)
    figure = "end to end" if run.whole and baseline.whole else "pooled"
    (measure,) = named(run, {"f1": None})
    yield gap(figure, measure, own.scores()["f1"], rival.scores()["f1"], interval)


def paired_t_test(left: Sequence[float], right: Sequence[float]) -> Row:
    """Two-sided. It is undefined when the differences do not vary."""
    if np.ptp(np.subtract(left, right)) < 1e-12:
        return {"t": None, "df": len(left) - 1, "p": None}
    from scipy.stats import ttest_rel

    result = ttest_rel(left, right)
    return {"t": float(result.statistic), "df": len(left) - 1, "p": float(result.pvalue)}


def _require_pairs(run: Run, ours: Sequence[Outcome], theirs: Sequence[Outcome]) -> None:
    checks = (
        (("key",), "they cover different revisions", "the same records and --where"),
        (("key", "gold"), "their gold labels differ", "the same gold and --scheme"),
        (("seed",), "their seeds differ", "the same seeds"),
        (("key", "seed", "fold"), "their folds differ", "the same --folds, --split and --seed"),
    )
    for fields, cause, fix in checks:
        left, right = ({attrgetter(*fields)(each) for each in side if each.key} for side in (ours, theirs))
        if left != right:
            raise RevtoolsError(f"{run.name} and the baseline do not pair up: {cause}. Make both with {fix}.")
