"""What a report opens with: the essay as a whole."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from revtools.errors import counted
from revtools.records import commented_passages
from revtools.report import phrases
from revtools.report.comparison import Comparison
from revtools.report.display import shortened
from revtools.report.marks import share_changed
from revtools.report.score_change import Scores
from revtools.schema import SIDES
from revtools.text.lines import word_count

_GAINS_AND_LOSSES = {"evidence": "Evidence", "rebuttal": "Answers to the other side"}


class Fact(NamedTuple):
    name: str
    text: str
    is_quote: bool = False

    def __str__(self) -> str:
        return f'{self.name}: "{self.text}"' if self.is_quote else f"{self.name}: {self.text}."


def summary(comparison: Comparison) -> list[str]:
    counts = comparison.counts
    said = ["These are passages, not whole drafts."] if comparison.is_excerpt else []
    if comparison.empty_side:
        return ["No changes are shown."]
    if comparison.is_unchanged:
        return [*said, "No changes: the two drafts say the same."]
    if not counts.total:
        return [f"{counted(len(comparison.breaks), 'change')} to the paragraph breaks. The sentences are the same."]
    actions = ", ".join(f"{count:,} {action}" for action, count in counts.actions.most_common())
    said.append(f"{counted(counts.total, 'change')}: {actions}.")
    if counts.purposes:
        content, surface = counts.types["content"], counts.types["surface"] - counts.aside
        aside = f" Outside the argument: {counts.aside:,}." * bool(counts.aside)
        said.append(f"Content (the ideas): {content:,}. Surface (the wording): {surface:,}.{aside}")
    if counts.verdicts:
        verdicts = (f"{n:,} {words}" for name, words in phrases.VERDICT_WORDS.items() if (n := counts.verdicts[name]))
        said.append(f"Verdicts: {', '.join(verdicts)}.")
    return said


def facts(comparison: Comparison) -> Iterator[Fact]:
    record, counts = comparison.record, comparison.counts
    if not (comparison.is_excerpt or comparison.empty_side or comparison.is_unchanged):
        yield from _thesis(comparison)
        old, new = (word_count(record[side]) for side in SIDES)
        yield Fact("Words", _from_to(old, new) + f" ({new - old:+,})" * (old != new))
        share = share_changed(comparison.marks, "new", range(len(comparison.sentences["new"])))
        percent = "under 1%" if 0 < share < 0.01 else f"{share:.0%}"
        yield Fact("Rewritten", f"{percent} of the new draft's words are new")
        yield Fact("Paragraphs", _paragraphs(comparison))
        for purpose, name in _GAINS_AND_LOSSES.items():
            both = {"added": counts.added[purpose], "cut": counts.deleted[purpose]}
            if said := [f"{counted(count, 'sentence')} {verb}" for verb, count in both.items() if count]:
                yield Fact(name, ", ".join(said))
    changed, commented = commented_passages(record)
    if commented and not comparison.empty_side:
        yield Fact("Comments", f"{changed:,} of {commented:,} passages with a comment have a change in or next to them")
    if comparison.view.verdicts and (scores := str(Scores.between(record, record))):
        yield Fact("Score", scores)


def _from_to(old: int, new: int) -> str:
    return f"{old:,} to {new:,}" if old != new else f"{new:,}, as before"


def _thesis(comparison: Comparison) -> Iterator[Fact]:
    found = comparison.record.get("thesis", {}) if comparison.shows("thesis") else {}
    texts = {
        side: shortened(draft[found[side]])
        for side, draft in comparison.sentences.items()
        if found.get(side, len(draft)) < len(draft)
    }
    changes = [comparison.owners[side].get(found[side]) for side in texts]
    has_both = len(texts) == 2
    is_one_change = has_both and changes[0] and changes[1] and changes[1] in (changes[0], changes[0].twin)
    if has_both and (texts["old"] == texts["new"] or [found["old"], found["new"]] in comparison.record["unchanged"]):
        yield Fact("Likely thesis, unchanged", texts["new"], is_quote=True)
    # A sentence that says the same in both drafts, and is the thesis of only one, shows that the model is guessing.
    elif is_one_change or all(each and each.revision.get("type") != "surface" for each in changes):
        for side, text in texts.items():
            yield Fact(f"Likely thesis {'before' if side == 'old' else 'now'}", text, is_quote=True)


def _paragraphs(comparison: Comparison) -> str:
    kinds = Counter(change.kind for change in comparison.paragraphs)
    said = [f"{kinds[kind]:,} {kind}" for kind in ("added", "cut", "moved", "rewritten") if kinds[kind]]
    breaks = Counter(comparison.breaks.values())
    said += [f"{counted(count, 'break')} {verb}" for verb, count in sorted(breaks.items())]
    old, new = (len(comparison.body[side]) for side in SIDES)
    return _from_to(old, new) + (f" ({', '.join(said)})" if said else "")
