"""What the writer could do next. A step rests on a verdict that the report shows, or on a fact about the text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from revtools.errors import counted
from revtools.records import grouped, sentences
from revtools.report.changes import Change
from revtools.report.comments import comments
from revtools.report.comparison import Comparison
from revtools.report.display import several_lines, shortened
from revtools.reviews import find_quote

MOST_STEPS = 3

_ALIKE = 80
# Each is sought in the whole draft, and only one becomes a step.
_MOST_LOSSES = 20

_FIXES = {
    "contradicts": "This works against your own point. Answer it, swap it for something on your side, or take it out.",
    "unrelated": "This is not about your point. Swap it for something that is, or take it out.",
    "repetitive": "Your essay already says this. Swap it for something new, or take it out.",
    "padding": "This tells your reader nothing new. Say something more exact, or take it out.",
    "errors": "This has new mistakes in spelling, grammar or punctuation. Read it aloud, and fix them.",
    "weakens": "This backs up your point less than before. Look at what you took out, and think about keeping it.",
    "blurs": "Your point is less clear here than it was. Say exactly what you think.",
    "non-text-based": "Back this story up with a fact or a quote from something you read.",
    "not-lce": "Tie this to your point. Say how your evidence proves that you are right.",
}
_FIX = "This change did not make your essay stronger. Think about what your reader needs here."
_RESTORE = "You took this out, but your essay was stronger with it. Think about putting it back."
_STAND = "You changed your stand here. If you meant to, check that the rest of your essay agrees with it."
_SOURCE_FIXES = {
    "copied": "These words are copied from the source. Put them in quotation marks, or say it in your own words.",
    "misquoted": "This quotation is not in the source. Check its words, and say where it comes from.",
}
_QUESTION = "A comment asks about this passage, and it has not changed. Read the comment again: “{}”"
_EXPLAIN = "This new evidence ends its paragraph. If you have not yet said how it proves your point, add that."
_DEEPEN = "{}Pick one part to build up with a fact, an example or a reason. You could start here, in {}."
_KEEPS = {
    "supports": "This fact or example made your essay stronger. Find another point that needs one.",
    "explains": "This explanation made your essay stronger. Find another place where your reader may ask why.",
    "answers": "Answering the other side made your essay stronger. Think about what else they might say.",
    "sharpens": "Saying your point clearly made your essay stronger. Check that each paragraph does that.",
}
_KEEP = "This made your essay stronger. Find another place where you can do the same."


class Suggestion(NamedTuple):
    advice: str
    side: str = "new"
    sentence: int | None = None
    address: str = ""
    """The sentence's own words, by which a correction knows the step."""
    quote: str = ""
    change: Change | None = None
    review: dict[str, object] | None = None
    """The teacher's version of it."""

    @property
    def words(self) -> str:
        return several_lines(str((self.review or {}).get("advice", ""))) or self.advice

    @property
    def is_teachers(self) -> bool:
        return bool(self.review and self.review.get("advice"))


def next_steps(comparison: Comparison, current: bool) -> list[Suggestion]:
    """The teacher's own, then the most useful. The model advises only on a draft that is still `current`."""
    steps: list[Suggestion] = []
    for step in _candidates(comparison) if current and comparison.view.verdicts else ():
        if all(step.advice != other.advice and step.quote != other.quote for other in steps):
            steps.append(step)
        if len(steps) == MOST_STEPS:
            break
    by_place = {(step.side, step.address): number for number, step in enumerate(steps)}
    own = []
    for review in comparison.review.get("next_steps", ()):
        side = review.get("side", "new")
        if (number := by_place.get((side, review.get("quote")))) is not None:
            steps[number] = steps[number]._replace(review=review)
        elif "quote" not in review:
            own.append(Suggestion("", review=review))
        elif (index := find_quote(comparison.record, review)) is not None:
            own.append(_at(comparison, "", side, index)._replace(review=review))
    shown = [step for step in own + steps if step.words and not (step.review or {}).get("hidden")]
    return own + steps if comparison.view.edit else shown


def _at(comparison: Comparison, advice: str, side: str, index: int) -> Suggestion:
    change = comparison.owners[side].get(index)
    whole = change and change.indices(side)[0] == index and change.text(side)
    address = " ".join(sentences(comparison.record, side, [index])[0].split())
    return Suggestion(advice, side, index, address, whole or shortened(comparison.sentences[side][index]), change)


def _candidates(comparison: Comparison) -> Iterator[Suggestion]:
    def about(changes: Iterable[Change], advice: str) -> Iterator[Suggestion]:
        return (_at(comparison, advice, each.side, each.first) for each in changes)

    def chance(change: Change) -> float:
        chances = change.revision.get("probability", {})
        return float(chances.get("helped", chances.get("successful", change.verdict == "helped")))

    changes = comparison.changes
    failed = [each for each in changes if each.verdict == "did-not-help" and each.reason != "minimal"]
    failed.sort(key=chance)
    helped = [each for each in changes if each.verdict == "helped" and each.op != "delete"]
    # A sentence whose point is known makes the safer example: a caption or a stray line has none.
    helped = sorted(helped, key=lambda each: ("serves" in each.revision, chance(each)))[::-1]
    yield from about((each for each in changes if each.reverses), _STAND)
    for status, advice in _SOURCE_FIXES.items():
        yield from about((each for each in changes if each.source and each.source.status == status), advice)
    faults = grouped((each for each in failed if each.op != "delete"), lambda each: _FIXES.get(each.reason or "", _FIX))
    faults[_RESTORE] = list(_losses(comparison, [each for each in failed if each.op == "delete"]))
    for advice, alike in faults.items():
        more = f" The same goes for {counted(len(alike) - 1, 'other change')}." * (len(alike) > 1)
        yield from about(alike, advice + more)
    # Only a question surely asks for something: many comments are praise.
    for comment in [each for each in comments(comparison) if each.status == "untouched" and "?" in each.text][:1]:
        advice = _QUESTION.format(shortened(" ".join(comment.text.split()), 300))
        yield from (_at(comparison, advice, "new", index) for index in comment.new_indices[:1])
    # A line on its own is more often a caption than evidence left hanging.
    ends = {paragraph[-1] for paragraph in comparison.body["new"] if len(paragraph) > 1}
    evidence = (each for each in helped if (each.op, each.reason, each.purpose) == ("add", "supports", "evidence"))
    yield from about((each for each in evidence if each.indices("new")[-1] in ends), _EXPLAIN)
    if examples := [each for each in helped if each.reason != "corrects"]:
        reason = examples[0].reason
        yield from about((each for each in examples if each.reason == reason), _KEEPS.get(reason or "", _KEEP))
    if comparison.counts.only_surface or comparison.is_unchanged:
        yield from _deepen(comparison)


def _losses(comparison: Comparison, deleted: list[Change]) -> Iterator[Change]:
    """The deletions whose words did not just move elsewhere, and that no comment may have asked for."""
    acted_on = [each for each in comparison.record.get("uptake", ()) if each["status"] in ("removed", "changed")]
    asked = {index for each in acted_on for index in each.get("revisions", ())}
    draft = [shortened(sentence) for sentence in comparison.sentences["new"]]
    for change in [each for each in deleted if each.index not in asked][:_MOST_LOSSES]:
        if not process.extractOne(change.text("old"), draft, scorer=fuzz.ratio, score_cutoff=_ALIKE):
            yield change


def _deepen(comparison: Comparison) -> Iterator[Suggestion]:
    """It opens the shortest middle paragraph or, in an essay with no middle, the body."""
    draft = comparison.sentences["new"]
    if not draft or comparison.is_excerpt or comparison.warnings:
        return
    body = comparison.body["new"]
    middle = [each for each in body[1:-1] if len(each) > 1]
    fact = "Your changes are all to the wording. Now work on your ideas. " * bool(comparison.changes)
    if len(middle) > 1:
        shortest = min(middle, key=lambda each: sum(len(draft[index]) for index in each))
        yield _at(comparison, _DEEPEN.format(fact, "your shortest middle paragraph"), "new", shortest[0])
    elif body:
        yield _at(comparison, _DEEPEN.format(fact, "this paragraph"), "new", (middle or body)[0][0])
