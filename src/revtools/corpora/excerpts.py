"""Records from passages in which only some revisions are given. The sentences around those are aligned here."""

from collections.abc import Sequence
from typing import NamedTuple

from revtools.alignment.assemble import assemble
from revtools.alignment.search import search
from revtools.corpora.annotated import with_gold
from revtools.records import Group, Record, group_of, sentences
from revtools.schema import SIDES
from revtools.text.paragraphs import Span
from revtools.text.sentences import split


class CodedRevision(NamedTuple):
    spans: dict[str, Span]
    """Where its sentence stands in the old passage, the new one, or both."""
    labels: dict[str, str]


def align_excerpt(record: Record, revisions: Sequence[CodedRevision]) -> Record:
    """The record, aligned and with these revisions as gold."""
    gold: list[Record] = [{"old_index": [], "new_index": [], **coded.labels} for coded in revisions]
    free, texts = [], []
    for side in SIDES:
        given = {coded.spans[side]: n for n, coded in enumerate(revisions) if side in coded.spans}
        spans = record[f"{side}_sentences"] = _split_around(record[side], sorted(given))
        others = {}
        for index, (span, text) in enumerate(zip(spans, sentences(record, side), strict=True)):
            if (place := (span["start"], span["end"])) in given:
                gold[given[place]][f"{side}_index"].append(index)
            else:
                others[index] = text
        free.append(list(others))
        texts.append(list(others.values()))
    old, new = free

    def renumbered(group: Group) -> Group:
        return tuple(old[index] for index in group[0]), tuple(new[index] for index in group[1])

    found = search(texts[0], texts[1])
    record = assemble(
        record,
        [(old[left], new[right]) for left, right in found.unchanged],
        [*map(group_of, gold), *map(renumbered, found.changed)],
        set(map(renumbered, found.moved)),
    )
    # No source for the alignment: most of it is ours, and must not be scored as gold.
    return with_gold(record, {"revisions": gold, "source": {"purpose": "human", "rer": "human"}})


def _split_around(text: str, given: Sequence[Span]) -> list[dict[str, int]]:
    """Sentences of a passage, each given span being exactly one. A passage has lost its paragraphs."""
    spans: list[Span] = []
    done = 0
    for start, end in [*given, (len(text), len(text))]:
        spans += [(done + each["start"], done + each["end"]) for each in split(text[done:start])]
        spans.append((start, end))
        done = end
    return [{"start": start, "end": end, "paragraph": 0} for start, end in spans[:-1]]
