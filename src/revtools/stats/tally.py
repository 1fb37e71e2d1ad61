"""What `stats` keeps of the records that pass by: counts for each group, and a few numbers for each pair."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Any, NamedTuple

from revtools.labels import PURPOSES, QUALITIES, TYPES, Labels, Scheme
from revtools.readers.jsonl import dumps
from revtools.records import (
    REVISION_CHOICES,
    Record,
    Revision,
    Where,
    field_value,
    has_run,
    is_close_call,
    label_source,
    note_of,
    resolve,
    scheme_of,
    stage_of,
    tag_names,
    writer_of,
)
from revtools.roles.mix import FEW_REVISIONS

Key = tuple[Any, ...]

MEASURES = {"revisions": "alignment"} | dict.fromkeys(TYPES + PURPOSES, "purpose") | dict.fromkeys(QUALITIES, "quality")
"""What is counted for each pair, with the labels that each count rests on."""


class RevisionKind(NamedTuple):
    """Revisions that no table tells apart."""

    op: str
    moved: bool | None
    position: str | None
    type: str | None
    purpose: str | None
    quality: str | None
    rer: str | None
    unsure: bool
    verdict: str | None
    reason: str | None
    tags: tuple[tuple[str, str], ...]


class PairCounts(NamedTuple):
    number: int
    writer: str
    counts: "array[float]"
    """One for each of MEASURES, NaN where the pair lacks such labels."""
    roles: dict[str, float]
    few_revisions: bool


@dataclass
class GroupCounts:
    pairs: list[PairCounts] = field(default_factory=list)
    kinds: Counter[RevisionKind] = field(default_factory=Counter)
    sources: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def absorb(self, other: "GroupCounts") -> None:
        self.pairs += other.pairs
        self.kinds.update(other.kinds)
        for fact, names in other.sources.items():
            self.sources[fact] |= names

    def source(self, *facts: str) -> str | None:
        """Where the first of these that is known came from."""
        return next((" + ".join(sorted(self.sources[fact])) for fact in facts if self.sources[fact]), None)


class Tally:
    def __init__(self, by: Sequence[str], where: Where, labels: Labels | None, scheme: Scheme | None) -> None:
        self.by, self.where, self.labels, self.scheme = by, where, labels, scheme
        self.everything = GroupCounts()
        self._groups: defaultdict[Key, GroupCounts] = defaultdict(GroupCounts)
        """By the values that pairs have for the `by` fields."""
        self.cells: defaultdict[Key, Counter[RevisionKind]] = defaultdict(Counter)
        """By the values that revisions have for them."""
        self.revision_fields: set[str] = set(REVISION_CHOICES)
        self.found: set[str] = set()
        """The fields of `by` and `where` for which anything had a value."""
        self.stages: set[str] = set()
        """The stages whose labels, predicted or gold, any record had."""

    def add(self, record: Record) -> bool:
        """Whether the pair met the conditions."""
        if mix := record.get("roles"):
            record = {"role": max(mix, key=mix.__getitem__), **record}
        revisions = resolve(record, self.labels, self.scheme)
        for name in (*self.by, *self.where.wanted):
            if any(name.split(".")[0] in (*revision, *revision.get("tags", ())) for revision in revisions):
                self.revision_fields.add(name)
            if any(field_value(record, revision, name) is not None for revision in (*revisions, {})):
                self.found.add(name)
        sources = self._sources(record)
        had = {"label": "purpose" in sources, "predict": "quality" in sources, "roles": has_run(record, "roles")}
        self.stages.update(stage for stage in had if had[stage])
        kept = [revision for revision in revisions if self.where.keeps(record, revision)]
        if not kept and not self.where.keeps_pair(record):
            return False
        kinds = [_kind(record, revision) for revision in kept]
        for revision, kind in zip(kept, kinds, strict=True):
            self.cells[self._key(record, revision)][kind] += 1
        behind_mix = note_of(record, "roles").get("revisions")
        few = (behind_mix if isinstance(behind_mix, int) else len(revisions)) < FEW_REVISIONS
        counts = _counts(kinds, revisions, sources)
        pair = PairCounts(len(self.everything.pairs), writer_of(record), counts, mix or {}, few)
        alone = GroupCounts([pair], Counter(kinds), defaultdict(set, {fact: {name} for fact, name in sources.items()}))
        self.everything.absorb(alone)
        self._groups[self._key(record, {})].absorb(alone)
        return True

    def grouped(self, numbers: Sequence[int]) -> dict[Key, GroupCounts]:
        """The pairs, grouped by some of the `by` fields. Which belong to pairs is known only once all are read."""
        groups: defaultdict[Key, GroupCounts] = defaultdict(GroupCounts)
        for key, group in self._groups.items():
            groups[tuple(key[number] for number in numbers)].absorb(group)
        return groups

    def _key(self, record: Record, revision: Revision) -> Key:
        values = (field_value(record, revision, name) for name in self.by)
        return tuple(dumps(value) if isinstance(value, list | dict) else value for value in values)

    def _sources(self, record: Record) -> dict[str, str]:
        aligned_by = record.get("gold", {}).get("source", {}).get("alignment")
        as_given = f"gold ({aligned_by})" if aligned_by else "given"
        purposes, quality = (label_source(record, stage, self.labels) for stage in ("label", "predict"))
        made = note_of(record, "roles")
        sources = {
            "alignment": "predicted" if note_of(record, "align") else as_given,
            "purpose": purposes,
            "quality": quality,
            "scheme": quality and scheme_of(record, self.scheme),
            "roles": record.get("roles") and (made.get("labels") or purposes or "unknown"),
            "role model": record.get("roles") and made.get("model"),
            **{stage: label_source(record, stage, self.labels) for stage in map(stage_of, tag_names(record))},
        }
        return {fact: str(source) for fact, source in sources.items() if source}


def _kind(record: Record, revision: Revision) -> RevisionKind:
    unsure, tags = is_close_call(record, revision), tuple(revision.get("tags", {}).items())
    return RevisionKind._make(map((revision | {"unsure": unsure, "tags": tags}).get, RevisionKind._fields))


def _counts(kinds: list[RevisionKind], revisions: list[Revision], sources: dict[str, str]) -> "array[float]":
    found = Counter(label for kind in kinds for label in ("revisions", kind.type, kind.purpose, kind.quality))
    # A pair that nobody labelled did not make zero revisions of each kind: how many it made is unknown.
    return array("d", (nan if revisions and fact not in sources else found[name] for name, fact in MEASURES.items()))
