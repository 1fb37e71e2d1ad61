"""A person's labels, merged into the gold that a record already has."""

from collections.abc import Iterable, Sequence
from copy import deepcopy

from revtools.records import Record, Revision, gold_revisions, gold_spans, group_of

_JUDGEMENTS = ("rer", "quality", "verdict", "reason")
_FIELDS = ("purpose", *_JUDGEMENTS)


def with_human_gold(record: Record, given: list[Revision], by: str = "human") -> tuple[Record, int]:
    """A copy, and how many earlier labels it lacks: a pair's labels of one kind have one source and one alignment."""
    gold = record.get("gold", {})
    source = dict(gold.get("source", {}))
    dropped = 0
    # By the record's own sentence numbers, though each keeps the numbers that go with gold's spans.
    earlier = {
        group_of(here): deepcopy(stored)
        for here, stored in zip(gold_revisions(record), gold.get("revisions", ()), strict=True)
    }
    place = {group_of(revision): number for number, revision in enumerate(record["revisions"])}
    if any(group_of(revision) not in earlier for revision in given):
        dropped += _drop((*_FIELDS, "tags"), (entry for group, entry in earlier.items() if group not in place))
        earlier = {group: entry for group, entry in earlier.items() if group in place}
        for (old, new), entry in earlier.items():
            entry |= {"old_index": list(old), "new_index": list(new)}
        spans = gold_spans(record)
        same_sentences = all(gold.get(name, value) == value for name, value in spans.items())
        gold = (gold if same_sentences else {}) | spans
        source.pop("alignment", None)
    for fields in (("purpose",), _JUDGEMENTS):
        if any(field in revision for revision in given for field in fields):
            dropped += _drop([field for field in fields if source.get(field) != by], earlier.values())
            source |= dict.fromkeys(fields, by)
    for name in {name: None for revision in given for name in revision.get("tags", ())}:
        dropped += _drop([name] * (source.get(name) != by), (entry.get("tags", {}) for entry in earlier.values()))
        source[name] = by
    for revision in given:
        entry = earlier.setdefault(group_of(revision), dict(revision))
        entry |= {"tags": entry.get("tags", {}) | revision["tags"]} if "tags" in revision else {}
        purpose = revision.get("purpose", entry.get("purpose"))
        if any(field in revision for field in _JUDGEMENTS) or purpose != entry.get("purpose", purpose):
            _drop(_JUDGEMENTS, [entry])
        entry |= {field: revision[field] for field in _FIELDS if field in revision}
    absent = [field for field in _FIELDS if not any(field in entry for entry in earlier.values())]
    source = {field: who for field, who in source.items() if field not in absent}
    ordered = sorted(earlier, key=place.__getitem__) if earlier.keys() <= place.keys() else earlier
    return record | {"gold": {**gold, "revisions": [earlier[group] for group in ordered], "source": source}}, dropped


def _drop(fields: Sequence[str], entries: Iterable[Revision]) -> int:
    return sum(entry.pop(field, None) is not None for entry in entries for field in fields)
