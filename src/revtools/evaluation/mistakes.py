"""`eval --errors`: a run's most confident mistakes, or the revisions on which it differs from a baseline."""

from collections.abc import Sequence
from statistics import fmean, mode

from revtools.errors import log
from revtools.evaluation.outcomes import Outcome, Run
from revtools.evaluation.run_rows import by_seed, row
from revtools.evaluation.significance import PairedRuns
from revtools.records import Row, grouped


def error_rows(run: Run, limit: int) -> list[Row]:
    """With several seeds, a revision comes once, and the mistakes that all of them make come first."""
    aligning, seeds = run.target == "alignment", len(by_seed(run.outcomes))
    wrong = [each for each in (run.outcomes if aligning else run.matched) if each.gold != each.predicted]
    # A spurious group has no key, and stands alone.
    found = list(grouped(wrong, lambda each: each.key or object()).values())
    found.sort(key=lambda same: (-len(same), -(_confidence(same) or 0)))
    rows = []
    for same in found:
        if aligning:
            figures: Row = {"fault": "missed" if same[0].gold else "spurious"}
        else:
            figures = {"class": same[0].gold, **_said("predicted", "confidence", same)}
        figures |= {"seeds_wrong": len(same)} if seeds > 1 else {}
        rows.append(row(run, "errors", figures | dict(same[0].about) | {"n": len(found)}))
    return _first(rows, limit, f"{run.target} mistakes of {run.name}")


def difference_rows(comparison: PairedRuns, limit: int) -> list[Row]:
    """Each run answers with the label that most of its seeds gave. The surest disagreements come first."""
    run, _, ours, theirs = comparison
    rivals = grouped(theirs, lambda each: each.key)
    found = []
    for key, same in grouped((each for each in ours if each.key), lambda each: each.key).items():
        figures = _said("predicted", "confidence", same) | _said("baseline", "baseline_confidence", rivals[key])
        if figures["predicted"] != figures["baseline"]:
            right = {figures["predicted"]: "run", figures["baseline"]: "baseline"}.get(same[0].gold, "neither")
            found.append({"class": same[0].gold, **figures, "right": right, **same[0].about})
    found.sort(key=lambda each: -(each["confidence"] or 0) - (each["baseline_confidence"] or 0))
    won, lost = (sum(each["right"] == side for each in found) for side in ("run", "baseline"))
    totals = {"n": len(found), "run_right": won, "baseline_right": lost}
    shown = _first(found, limit, f"{run.target} differences between {run.name} and the baseline")
    return [comparison.row("differences", each | totals) for each in shown]


def _said(label: str, confidence: str, same: Sequence[Outcome]) -> Row:
    commonest = mode(each.predicted for each in same)
    return {label: commonest, confidence: _confidence([each for each in same if each.predicted == commonest])}


def _confidence(same: Sequence[Outcome]) -> float | None:
    known = [each.confidence for each in same if each.confidence is not None]
    return fmean(known) if known else None


def _first(found: list[Row], limit: int, what: str) -> list[Row]:
    if not found:
        log.info(f"there are no {what}.")
    elif 0 < limit < len(found):
        log.info(f"showing {limit} of the {len(found):,} {what}. --limit 0 shows all.")
    return found[: limit or None]
