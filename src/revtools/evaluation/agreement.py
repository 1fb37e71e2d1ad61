"""How far two sets of gold labels agree."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from revtools.errors import RevtoolsError
from revtools.evaluation.metrics import OutcomeScorer, accuracy, number
from revtools.evaluation.outcomes import Outcome, Run, group_by, in_order, pair_name, source_of, targets_of
from revtools.labels import Scheme
from revtools.records import (
    Record,
    Revision,
    Row,
    Where,
    gold_revisions,
    gold_spans,
    group_of,
    label_of,
    scheme_of,
    writer_of,
)
from revtools.schema import SIDES


def agreements(
    first: Iterable[Record], second: Iterable[Record], where: Where, by: Sequence[str], scheme: Scheme | None
) -> list[Run]:
    """Runs in which the first set stands as gold and the second as the predictions."""
    others = dict(_named(second))
    runs: dict[tuple[Any, ...], Run] = {}
    for pair, record in _named(first):
        if (other := others.get(pair)) is None:
            continue
        in_force = scheme_of(record, scheme)
        left, right = _by_place(record, in_force), _by_place(other, in_force)
        targets = [each for each in dict.fromkeys(targets_of(record) + targets_of(other)) if each != "alignment"]
        for index, place in enumerate(left | right):
            sides = [(record, left.get(place, {})), (other, right.get(place, {}))]
            # Either set may meet the condition, or the order of the files would change the figure.
            if not any(revision and where.keeps(owner, revision) for owner, revision in sides):
                continue
            group = group_by(record, left.get(place) or right[place], by)
            for target in targets:
                ours, theirs = (label_of(revision, target) for _, revision in sides)
                if ours or theirs:
                    used = in_force if target == "quality" else None
                    run = runs.setdefault((target, used, *group.values()), Run(target, "agreement", used, group))
                    run.sources |= {source_of(owner, target, each) for owner, each in sides if label_of(each, target)}
                    run.outcomes.append(Outcome(writer_of(record), ours, theirs, (pair, index)))
    if not (shared := [run for run in runs.values() if run.matched]):
        raise RevtoolsError(
            "no revision has a gold label in both sets. Pairs are matched by id, writer and text, so import both "
            "sheets onto the same records."
        )
    return in_order(shared)


def _named(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    seen = set()
    for record in records:
        if "gold" in record:
            if (name := pair_name(record)) in seen:
                raise RevtoolsError(
                    f"pair {record.get('id')} stands twice in one set of gold. Give each set its own file."
                )
            seen.add(name)
            yield name, record


def _by_place(record: Record, scheme: Scheme) -> dict[tuple[Any, ...], Revision]:
    """Gold revisions by the offsets of their sentences, which two splittings of one text have in common."""
    gold = gold_spans(record) | record["gold"]
    spans = {side: dict(enumerate(map(tuple, gold[f"{side}_spans"]))) for side in SIDES}
    layout = {group_of(each): {name: each.get(name) for name in ("position", "moved")} for each in record["revisions"]}
    return {
        tuple(tuple(spans[side].get(index, index) for index in sorted(given[f"{side}_index"])) for side in SIDES): (
            layout.get(group_of(revision), {}) | revision
        )
        for given, revision in zip(gold.get("revisions", ()), gold_revisions(record, scheme), strict=True)
    }


def agreement_row(run: Run, seed: int) -> Row:
    both = run.matched
    scorer = OutcomeScorer(both)
    return {
        "table": "agreement",
        "target": run.target,
        **run.group,
        "n": len(both),
        "one_only": len(run.outcomes) - len(both),
        "agreement": accuracy(both),
        "by_chance": float(scorer.counts().by_chance()[0, 0]),
        "kappa": number(scorer.counts().kappa()[0, 0]),
        **scorer.writers.interval(lambda weights: scorer.counts(weights).kappa()[:, 0], seed),
        "gold": ", ".join(sorted(run.sources)),
    } | ({"scheme": run.scheme} if run.scheme else {})
