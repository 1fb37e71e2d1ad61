"""Each comment that the writer was given, beside its passage before and after."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from revtools.report import phrases
from revtools.report.comparison import Comparison
from revtools.report.display import one_line, several_lines, shortened
from revtools.report.marks import MarkedRun

_MOST_SENTENCES = 4
_AROUND = 160


class CommentOutcome(NamedTuple):
    text: str
    status: str
    outcome: str
    before: tuple[str, str, str]
    """The words under the comment, between the rest of their sentences."""
    after: list[list[MarkedRun]]
    """The sentences that stand there now, as many as there is room for."""
    old_indices: range
    new_indices: list[int]


def comments(comparison: Comparison) -> Iterator[CommentOutcome]:
    """Those on the whole essay, then the others in the order of their passages."""
    record = comparison.record
    given, uptakes = record.get("given", {}).get("comments", ()), record.get("uptake", ())
    if len(given) != len(uptakes) or comparison.empty_side:
        return
    starts, ends = ([span[edge] for span in record["old_sentences"]] for edge in ("start", "end"))
    unchanged = dict(map(tuple, record["unchanged"]))
    changes = {change.index: change for change in comparison.changes}
    for comment, uptake in sorted(zip(given, uptakes, strict=True), key=lambda pair: pair[0].get("start", -1)):
        text, outcome = several_lines(comment["text"]), phrases.UPTAKE_WORDS[uptake["status"]]
        if "addressed" in uptake and comparison.view.verdicts:
            outcome += f". A model thinks that the new draft {phrases.ADDRESSED_WORDS[uptake['addressed']]}"
        start = comment.get("start", 0)
        end = comment.get("end", start)
        old = range(bisect_right(ends, start), bisect_left(starts, max(end, start + 1)))
        if uptake["status"] == "general" or not old:
            yield CommentOutcome(text, uptake["status"], outcome, ("", "", ""), [], range(0), [])
            continue
        near = [changes[number] for number in uptake.get("revisions", ()) if number in changes]
        near += filter(None, map(comparison.owners["old"].get, old))
        changed = {index for change in near for index in change.indices("new")}
        new = sorted(changed | {unchanged[index] for index in old if index in unchanged})
        # Where there is no room for all, the changed sentences are the ones to see.
        shown = sorted(sorted(new, key=lambda index: index not in changed)[:_MOST_SENTENCES])
        after = [comparison.marks["new"][index] for index in shown]
        after += [[MarkedRun("kept", " ", "…")]] * (len(shown) < len(new))
        if uptake["status"] == "nearby":
            # A neighbour that was taken out may be the only change near the passage.
            gone, marks = sorted({each.first for each in near if each.op == "delete"}), comparison.marks["old"]
            after = [marks[i] for i in gone if i < old.start] + after + [marks[i] for i in gone if i >= old.stop]
        before = _passage(record["old"][starts[old[0]] : ends[old[-1]]], start - starts[old[0]], end - starts[old[0]])
        yield CommentOutcome(text, uptake["status"], outcome, before, after, old, new)


def _passage(text: str, start: int, end: int) -> tuple[str, str, str]:
    start = max(0, start)
    head, words, tail = one_line(text[:start]), shortened(one_line(text[start:end])), one_line(text[end:])
    if len(head) > _AROUND:
        head = f"… {head[-_AROUND:].partition(' ')[2]}"
    gap_before = " " * bool(head and any(map(str.isspace, text[start - 1 : start + 1])))
    gap_after = " " * bool(tail and any(map(str.isspace, text[max(0, end - 1) : end + 1])))
    return head + gap_before, words, gap_after + shortened(tail, _AROUND)
