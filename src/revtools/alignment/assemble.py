"""From groups of sentence indices to the `revisions` and `unchanged` of a record."""

from collections.abc import Collection, Iterable, Sequence

from revtools.alignment.gaps import gaps_of
from revtools.alignment.positions import body_of, positions
from revtools.records import Group, Record, Revision, operation, sentences
from revtools.schema import FORMAT, SIDES


def assemble(
    record: Record, unchanged: Iterable[Sequence[int]], changed: Iterable[Group], moved: Collection[Group] = ()
) -> Record:
    """A copy of a record that has sentences, with its alignment in reading order."""
    pairs = sorted(list(pair) for pair in unchanged)
    revisions = [_revision(record, group, group in moved) for group in changed]
    aligned = {**record, "revtools_format": FORMAT, "unchanged": pairs, "revisions": revisions}
    gaps = gaps_of(aligned)

    def place(revision: Revision) -> tuple[float, int]:
        if revision["new_index"]:
            return revision["new_index"][0], 0
        return gaps[revision["old_index"][0]].place - 0.5, revision["old_index"][0]

    revisions.sort(key=place)
    if revisions and not record.get("excerpt"):
        old, new = (body_of(record, side) for side in SIDES)
        for revision, position in zip(revisions, positions(aligned, gaps, old.paragraphs, new.paragraphs), strict=True):
            apart = old.sentences.isdisjoint(revision["old_index"]) and new.sentences.isdisjoint(revision["new_index"])
            revision |= {"body": not apart, "position": position}
    return aligned


def _revision(record: Record, group: Group, moved: bool) -> Revision:
    texts = {side: " ".join(sentences(record, side, own)) for side, own in zip(SIDES, group, strict=True)}
    indices = {"old_index": list(group[0]), "new_index": list(group[1])}
    return {"op": operation(*group), **texts, **indices, "moved": moved, "body": True}
