"""What the writer could do next."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from revtools.alignment.positions import sentence_positions
from revtools.labels import DEFAULT_SCHEME, quality_of
from revtools.records import paragraphs
from revtools.report.reading import Change, Reading, shortened

MOST_STEPS = 3

_ALIKE = 80
# Each is sought in the whole draft, and only one becomes a step.
_MOST_LOSSES = 20

_FIXES = {
    "repeated": "Your essay already says this. Swap it for a new fact or example, or take it out.",
    "irrelevant": "This does not back up your point. Swap it for a detail that does, or take it out.",
    "non-text-based": "Back this story up with a fact or a quote from something you read.",
    "not-lce": "Tie this to your point. Say how your evidence proves that you are right.",
    "paraphrase": "This says your evidence again. Tell your reader why that evidence matters.",
    "generic": "This could go in any essay. Say what your own evidence shows, and why.",
    "commentary": "This tells what you think, but not why. Give a reason, or take it out.",
    "minimal": "This change did not make your point stronger. Add a new fact, or explain why it matters.",
}
_FIX = "This did not make your point stronger. Add a new fact, or explain why it matters."
_RESTORE = "You took this out, but it helped prove your point. Think about putting it back."
_EXPLAIN = "This is good evidence. Now add a sentence after it that says how it proves your point."
_REREAD = "Read this again. Does it tell your reader something new that helps prove your point?"
_DEEPEN = "Now work on your ideas. Start with this part: add a fact or example, and say why it matters."
_KEEP = "This made your essay stronger. Find another paragraph where you can do the same."


class Step(NamedTuple):
    advice: str
    quote: str
    change: Change | None = None


def next_steps(reading: Reading) -> list[Step]:
    """The most useful first. No advice is given twice, and no sentence is quoted twice."""
    steps: list[Step] = []
    for step in _candidates(reading):
        if all(step.advice != other.advice and step.quote != other.quote for other in steps):
            steps.append(step)
        if len(steps) == MOST_STEPS:
            break
    return steps


def _candidates(reading: Reading) -> Iterator[Step]:
    written = [change for change in reading.changes if change.op != "delete"]
    failed = [change for change in written if change.verdict == "unsuccessful"]
    helped = [change for change in written if change.verdict == "successful"]
    failed.sort(key=lambda change: change.revision.get("probability", {}).get("successful", 0))

    def about(changes: list[Change], advice: str | None = None) -> Iterator[Step]:
        return (Step(advice or _FIXES.get(each.code or "", _FIX), each.quote, each) for each in changes)

    yield from about([change for change in failed if change.code != "minimal"])
    yield from about(_losses(reading), _RESTORE)
    yield from about([change for change in helped if _unexplained(reading, change)], _EXPLAIN)
    yield from about([change for change in failed if change.code == "minimal"])
    yield from about([change for change in written if change.verdict == "unsure"], _REREAD)
    if helped:
        yield from about(helped, _KEEP)
    elif not failed and (reading.tally.purposes or not reading.changes) and (thin := _thinnest_paragraph(reading)):
        yield Step(_DEEPEN, thin)


def _losses(reading: Reading) -> list[Change]:
    """Deletions that hurt the essay, whatever the scheme calls them, and whose words did not just move elsewhere."""

    def hurt(change: Change) -> bool:
        if change.code:
            return quality_of(change.code, "add", DEFAULT_SCHEME) == "successful"
        return change.verdict == "unsuccessful" and change.scheme == DEFAULT_SCHEME

    deleted = [change for change in reading.changes if change.op == "delete" and hurt(change)][:_MOST_LOSSES]
    draft = [shortened(sentence) for sentence in reading.sentences["new"]]
    return [
        each for each in deleted if not process.extractOne(each.quote, draft, scorer=fuzz.ratio, score_cutoff=_ALIKE)
    ]


def _unexplained(reading: Reading, change: Change) -> bool:
    """Whether it is new evidence that ends its paragraph."""
    if change.op != "add" or change.purpose != "evidence" or reading.record.get("excerpt"):
        return False
    spans, last = reading.record["new_sentences"], max(change.revision["new_index"])
    return last + 1 == len(spans) or bool(spans[last + 1]["paragraph"] != spans[last]["paragraph"])


def _thinnest_paragraph(reading: Reading) -> str | None:
    """The opening of the middle paragraph with the fewest words; in an essay with no middle, its longest sentence."""
    draft = reading.sentences["new"]
    if not draft or reading.record.get("excerpt"):
        return None
    positions = sentence_positions(reading.record, "new")
    middle = [each for each in paragraphs(reading.record, "new") if len(each) > 1 and positions[each[0]] == "mid"]
    if not middle:
        return shortened(max(draft, key=len))
    return shortened(draft[min(middle, key=lambda each: sum(len(draft[index]) for index in each))[0]])
