"""The counts and cross-tables of `stats`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean

from revtools.labels import OPERATIONS, POSITIONS, PURPOSES, QUALITIES
from revtools.records import REVISION_CHOICES, Row, stage_of
from revtools.stats.tally import GroupCounts, RevisionKind

# Each field that has a table of counts: the table's name, whose labels it rests on, and the fields that it crosses.
_TABLE_OF_FIELD = {
    "op": ("operation", "alignment", ()),
    "position": ("position", "alignment", ("op",)),
    "type": ("type", "purpose", ("op", "position")),
    "purpose": ("purpose", "purpose", ("op", "position")),
    "verdict": ("verdict", "quality", ("op",)),
    "reason": ("reason", "quality", ("op",)),
    "quality": ("quality", "quality", ("purpose", "op")),
    "rer": ("code", "quality", ("op",)),
}


def overview_row(group: GroupCounts) -> Row:
    revisions = group.kinds.total()
    return {
        "table": "overview",
        "pairs": len(group.pairs),
        "writers": len({pair.writer for pair in group.pairs}),
        "n": revisions,
        "per_pair": revisions / len(group.pairs),
        "moved": _with(group.kinds, "moved", True).total(),
        "no_purpose": _with(group.kinds, "purpose", None).total(),
        "labels": group.source("alignment"),
    }


def count_rows(group: GroupCounts) -> Iterator[Row]:
    """A label that no revision has gets no row, so a missing stage leaves its tables out."""
    kinds = group.kinds
    columns = {
        "op": OPERATIONS,
        "position": POSITIONS if any(kind.position for kind in kinds) else (),
        "purpose": [each for each in PURPOSES if any(kind.quality and kind.purpose == each for kind in kinds)],
    }
    for field, (table, fact, crossed) in _TABLE_OF_FIELD.items():
        labelled = kinds.total() - _with(kinds, field, None).total()
        for label in REVISION_CHOICES[field]:
            if not (own := _with(kinds, field, label)):
                continue
            row = {"table": table, field: label, "n": own.total(), "share": own.total() / labelled}
            row |= _unsure(own, kinds) if field == "quality" else {}
            for other in crossed:
                row |= _columns(own, other, columns[other])
            row |= {"scheme": group.source("scheme")} if field == "quality" else {}
            yield row | {"labels": group.source(fact)}
    for name, label in sorted({tag for kind in kinds for tag in kind.tags}):
        own = Counter({kind: count for kind, count in kinds.items() if (name, label) in kind.tags})
        tagged = sum(count for kind, count in kinds.items() if name in dict(kind.tags))
        row = {"table": "tags", "tag": name, "class": label, "n": own.total(), "share": own.total() / tagged}
        yield row | _columns(own, "op", OPERATIONS) | {"labels": group.source(stage_of(name))}


def cell_row(own: Counter[RevisionKind], group: GroupCounts) -> Row:
    """One cell of the cross-table that `--by` asks for. Its share is of its group of pairs."""
    row: Row = {"table": "revisions", "n": own.total(), "share": own.total() / group.kinds.total()}
    if not any(kind.quality for kind in group.kinds):
        tags = (fact for fact in list(group.sources) if fact.startswith("tags."))
        return row | {"labels": group.source("purpose", *tags, "alignment")}
    row |= _columns(own, "quality", QUALITIES) | _unsure(own, group.kinds)
    row |= {"scheme": group.source("scheme"), "labels": group.source("purpose", "alignment")}
    return row | ({} if group.source("quality") == row["labels"] else {"quality_labels": group.source("quality")})


def role_rows(group: GroupCounts) -> Iterator[Row]:
    pairs = [pair for pair in group.pairs if pair.roles]
    leading = Counter(max(pair.roles, key=pair.roles.__getitem__) for pair in pairs)
    for role in pairs[0].roles if pairs else ():
        yield {
            "table": "roles",
            "role": role,
            "share": fmean(pair.roles[role] for pair in pairs),
            "leads": leading[role],
            "n": len(pairs),
            "few_revisions": sum(pair.few_revisions for pair in pairs),
            "labels": group.source("roles"),
        }


def _with(kinds: Counter[RevisionKind], field: str, value: object) -> Counter[RevisionKind]:
    return Counter({kind: count for kind, count in kinds.items() if getattr(kind, field) == value})


def _columns(kinds: Counter[RevisionKind], field: str, choices: Iterable[str]) -> Row:
    return {choice: _with(kinds, field, choice).total() for choice in choices}


def _unsure(own: Counter[RevisionKind], kinds: Counter[RevisionKind]) -> Row:
    return {"unsure": _with(own, "unsure", True).total()} if any(kind.unsure for kind in kinds) else {}
