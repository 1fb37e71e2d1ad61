"""The `eval` command: predictions and alignments against gold."""

from collections.abc import Iterable, Sequence
from functools import partial

from revtools.errors import RevtoolsError, UsageError
from revtools.evaluation.agreement import agreement_row, agreements
from revtools.evaluation.mistakes import difference_rows, error_rows
from revtools.evaluation.outcomes import Collector, Run
from revtools.evaluation.run_rows import class_rows, confusion_rows, probability_rows, score_rows
from revtools.evaluation.significance import baseline_rows, comparisons
from revtools.labels import Scheme, require_options
from revtools.records import Record, Records, Row, Where, field_names
from revtools.results import Tables
from revtools.streams import sound

_OWN_COLUMNS = {"table", "figure", "target", "class", "n", "gold", "run", "scheme", "score", "baseline", "agreement"}


def eval(
    records: Records,
    *,
    baseline: Records | None = None,
    agreement: Records | None = None,
    where: Iterable[str] | str | None = None,
    by: Sequence[str] | str | None = None,
    scheme: Scheme | None = None,
    seed: int = 0,
    brief: bool = False,
    errors: bool = False,
    limit: int = 20,
    skip_errors: bool = False,
) -> Tables:
    """Score whatever was predicted and has gold, each run apart.

    `baseline` adds each run's difference from that one. `agreement` compares the gold of `records` with a second set
    instead. `brief` leaves out the rows for classes and confusion. `seed` draws the bootstrap's resamples.
    `errors` gives each run's `limit` most confident mistakes (0 for all), or its differences from the baseline.
    """
    require_options(scheme=scheme)
    conditions, fields = Where(where), field_names(by)
    if taken := _OWN_COLUMNS.intersection(fields):
        raise UsageError(f"--by cannot take {min(taken)}, which is a column of the result. Rename that field.")
    if limit < 0:
        raise UsageError(f"--limit cannot be {limit}. Give a number of rows, or 0 for all.")
    read = partial(sound, skip_errors=skip_errors, labels="predicted")
    if agreement is not None:
        if baseline is not None:
            raise UsageError("--agreement compares gold, and --baseline predictions. Pass one of them.")
        if errors:
            raise UsageError("--agreement compares gold, and --errors lists a run's mistakes. Pass one of them.")
        runs = agreements(read(records), read(agreement), conditions, fields, scheme)
        rows = [agreement_row(run, seed) for run in runs]
        return Tables(rows if brief else rows + [_as_disagreement(row) for run in runs for row in confusion_rows(run)])

    collector = partial(Collector, conditions, fields, scheme, texts=errors)
    runs = _runs(read(records), collector(), "the input")
    paired = [] if baseline is None else comparisons(runs, _runs(read(baseline), collector(), "the baseline"))
    # A wrong type is a wrong purpose too, and is listed there.
    if errors and paired:
        return Tables(row for each in paired if each.run.target != "type" for row in difference_rows(each, limit))
    if errors:
        return Tables(row for run in runs if run.target != "type" for row in error_rows(run, limit))
    rows = [row for run in runs for row in (*score_rows(run, seed), *probability_rows(run, seed))]
    rows += [row for each in paired for row in baseline_rows(each, seed)]
    return Tables(rows if brief else rows + [row for run in runs for row in (*class_rows(run), *confusion_rows(run))])


def _runs(records: Iterable[Record], collector: Collector, name: str) -> list[Run]:
    if runs := collector.collect(records):
        for field in collector.by:
            if all(run.group[field] is None for run in runs):
                raise UsageError(f"--by {field}: nothing in {name} has that field. Check its spelling.")
        return runs
    raise RevtoolsError(
        f"nothing to score: no revision in {name} has both gold and a prediction"
        f"{' and meets --where' * bool(collector.where.conditions)}. Get gold with `rev import`, then run "
        "`rev align --redo`, `rev label`, `rev predict` or `rev train --folds N`. "
        "An alignment is scored only if `gold.source` has `alignment` and `provenance` has `align`."
    )


def _as_disagreement(row: Row) -> Row:
    names = {"class": "first", "predicted": "second"}
    return {names.get(name, name): value for name, value in row.items() if name not in ("run", "trained_on")}
