"""How new writing stands to the sources that the writer was given. Reports and tables both say it."""

from collections.abc import Sequence

from revtools.records import Record, Revision, paragraphs, sentences
from revtools.schema import SIDES
from revtools.text.quotations import Trace, indexed

_GRAVEST_FIRST = ("copied", "misquoted", "quoted", "not-found")


def source_use(record: Record, revisions: Sequence[Revision]) -> list[Trace | None]:
    """For each resolved revision. Quoting and copying are told whatever its purpose, which may be wrong."""
    texts = tuple(record.get("given", {}).get("sources", ()))
    if not texts:
        return [None] * len(revisions)
    sources = indexed(texts)
    homes = {side: [own for own in paragraphs(record, side) for _ in own] for side in SIDES}

    def trace(side: str, index: int) -> Trace:
        spans, home = record[f"{side}_sentences"], homes[side][index]
        start, end = spans[home[0]]["start"], spans[home[-1]]["end"]
        above = sentences(record, side, [home[0] - 1])[0] if home[0] else ""
        return sources.trace(record[side][start:end], spans[index]["start"] - start, spans[index]["end"] - start, above)

    def news(revision: Revision) -> Trace | None:
        if not revision.get("body", True) or revision.get("review", {}).get("hidden"):
            return None
        before, after = ([trace(side, index) for index in revision[f"{side}_index"]] for side in SIDES)
        # An edit that leaves an earlier quotation as it was brings nothing new from the source.
        fresh = [each for each in after if each.status == "not-found" or each not in before]
        found = min(fresh, key=lambda each: _GRAVEST_FIRST.index(each.status), default=None)
        # Words that no source has, such as a line of dialogue, matter only as evidence.
        unrelated = found and (found.status == "not-found" or not found.sentence)
        return None if unrelated and revision.get("purpose") != "evidence" else found

    return list(map(news, revisions))
