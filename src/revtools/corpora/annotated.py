"""Records whose sentences, alignment and labels a corpus gives."""

from collections.abc import Iterable
from typing import NamedTuple

from revtools.alignment.assemble import assemble
from revtools.records import Record, gold_spans, group_of


class SplitText(NamedTuple):
    text: str
    sentences: list[dict[str, int]]


def join_sentences(sentences: Iterable[tuple[int, str]]) -> SplitText:
    """Build a draft from its sentences, each with any number that changes when the paragraph does."""
    text, previous, paragraph = "", None, -1
    spans: list[dict[str, int]] = []
    for mark, sentence in sentences:
        if spans:
            text += " " if mark == previous else "\n\n"
        paragraph += mark != previous
        start, previous = len(text), mark
        text += sentence.strip()
        spans.append({"start": start, "end": len(text), "paragraph": paragraph})
    return SplitText(text, spans)


def as_annotated(fields: Record, old: SplitText, new: SplitText, unchanged: list[list[int]], gold: Record) -> Record:
    """A record whose revisions are those of its gold."""
    record = fields | {"old": old.text, "new": new.text, "old_sentences": old.sentences, "new_sentences": new.sentences}
    return with_gold(assemble(record, unchanged, map(group_of, gold["revisions"])), gold)


def with_gold(record: Record, gold: Record) -> Record:
    given = {group_of(revision): revision for revision in gold["revisions"]}
    in_order = [given[group] for group in map(group_of, record["revisions"]) if group in given]
    return record | {"gold": gold | {"revisions": in_order} | gold_spans(record)}
