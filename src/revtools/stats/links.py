"""The tests of `stats`: links between revising and scores, and differences between groups."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from revtools.models.heads import Array
from revtools.records import Row
from revtools.roles.regression import FEWEST_WRITERS, groups_differ, link_rows, with_holm
from revtools.stats.tally import MEASURES, GroupCounts, PairCounts

MOST_GROUPS = 30


def _measures(pairs: Sequence[PairCounts]) -> list[tuple[str, str, Array]]:
    """For every measure that some pair has: the labels that it rests on, its name, and each pair's value."""
    counts = zip(MEASURES.items(), np.array([pair.counts for pair in pairs]).T, strict=True)
    roles = next((pair.roles for pair in pairs if pair.roles), {})
    shares = (((role, "roles"), np.array([pair.roles.get(role, np.nan) for pair in pairs])) for role in roles)
    return [(fact, name, values) for (name, fact), values in (*counts, *shares) if (values > 0).any()]


def essay_score_rows(group: GroupCounts, scores: Array, scale: str) -> Iterator[Row]:
    """The mean scores and, given enough writers, what goes with a higher new score for the same old one."""
    pairs = [pair for pair in group.pairs if not np.isnan(scores[pair.number]).any()]
    if not pairs:
        return
    own, writers = scores[[pair.number for pair in pairs]], [pair.writer for pair in pairs]
    old, new = own.mean(axis=0).tolist()
    means = {"old_score": old, "new_score": new, "gain": new - old}
    yield {"table": "scores", **means, "n": len(pairs), "scale": scale, "labels": "given"}
    if len(set(writers)) < FEWEST_WRITERS:
        return
    measures = _measures(pairs)
    for table, column, facts in (
        ("score by purpose", "purpose", ("purpose", "alignment")),
        ("score by quality", "quality", ("quality",)),
        ("score by role", "role", ("roles",)),
    ):
        family = {name: values for fact, name, values in measures if fact in facts}
        for row in link_rows(column, family, own, writers):
            del row["p_independent"]
            yield {"table": table, **row, "labels": group.source(*facts)}


def comparison_rows(groups: Mapping[str, GroupCounts], everything: GroupCounts, scores: Array) -> list[Row]:
    """For each measure of a pair, the groups with the lowest and the highest mean, and whether the groups differ."""
    pairs = [pair for group in groups.values() for pair in group.pairs]
    numbers = np.repeat(np.arange(len(groups)), [len(group.pairs) for group in groups.values()])
    writers, names = np.array([pair.writer for pair in pairs]), list(groups)
    gains = np.diff(scores[[pair.number for pair in pairs]])[:, 0]
    rows: list[Row] = []
    for fact, measure, values in [*_measures(pairs), ("scores", "gain", gains)]:
        known = ~np.isnan(values)
        means = {names[each]: float(values[known & (numbers == each)].mean()) for each in np.unique(numbers[known])}
        if len(means) < 2:
            continue
        lowest, *_, highest = sorted(means, key=means.__getitem__)
        ends = {"lowest": lowest, "highest": highest, "difference": means[highest] - means[lowest]}
        p = groups_differ(values[known], numbers[known].tolist(), writers[known].tolist())
        test = {"p": p, "p_holm": None, "n": int(known.sum()), "labels": everything.source(fact) or "given"}
        rows.append({"table": "comparison", "measure": measure, **ends, **test})
    return with_holm(rows)
