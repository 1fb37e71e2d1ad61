"""From what the cross-encoder read to the reason that a reader might be given, and how sure that is."""

from collections.abc import Mapping
from typing import NamedTuple

from revtools.judges.bundled.counterparts import Counterparts
from revtools.labels import VERDICT_OF_REASON
from revtools.models.cross_tokens import BAD, GOOD
from revtools.records import Revision

EDITS = ("corrects", "errors", "sharpens", "blurs")
# Out of its context a harmless change of tense looks like an error, and a caption or a line of dialogue like clutter.
_RARER_IN_DRAFTS = {(*BAD, "weakens", "blurs"): 1, ("errors",): 2, ("trims",): 2, ("corrects",): 1}
_CEILING = 0.975  # Training smooths the labels, so no probability comes nearer to 1.


class Candidate(NamedTuple):
    reason: str
    probability: float
    """That its verdict is right."""

    @property
    def helped(self) -> bool:
        return VERDICT_OF_REASON[self.reason] == "helped"

    def with_odds_times(self, factor: float) -> "Candidate":
        weighed = factor * self.probability
        return self._replace(probability=weighed / (weighed + max(0, 1 - self.probability)))


def candidate_reasons(revisions: Mapping[int, Revision], counterparts: Counterparts) -> dict[int, list[Candidate]]:
    """The reasons that could be given for each revision that the cross-encoder has read, the likeliest first.

    A third of what the network learned from was faulty, and far less of a real draft is. So a fault must be the
    plainer, the fewer of the pair's other revisions look faulty. The same goes for corrections and for clutter cut.
    """
    offered = {number: _candidates(each, number, counterparts) for number, each in revisions.items()}
    for reasons, power in _RARER_IN_DRAFTS.items():
        likeliest = {
            number: max((each.probability for each in own if each.reason in reasons), default=0)
            for number, own in offered.items()
        }
        total = sum(likeliest.values())
        for number, own in offered.items():
            factor = min(1, 3 * (total - likeliest[number] + 1) / (len(offered) + 2)) ** power
            offered[number] = [each.with_odds_times(factor) if each.reason in reasons else each for each in own]
    return {number: sorted(own, key=lambda each: -each.probability) for number, own in offered.items()}


def _candidates(revision: Revision, number: int, counterparts: Counterparts) -> list[Candidate]:
    read, op = revision["probabilities"], revision["op"]
    effect, function = read.get("effect", {}), read.get("function", {})
    if number in counterparts.copies:
        return [Candidate("trims" if op == "delete" else "repetitive", 1.0)]
    if revision.get("reverses") or ("twin" in revision and op == "delete"):
        return []
    found = [Candidate(name, _unsmoothed(effect[name])) for name in EDITS if effect]
    if not function:
        return found
    is_cut = effect["shortens"] > effect["extends"] if effect else op == "delete"
    # A clause that sharpens also extends, and one whose loss blurs also shortens.
    certainty = (
        sum(effect[name] for name in (("shortens", "blurs") if is_cut else ("extends", "sharpens"))) if effect else 1
    )
    good, bad = (_likeliest(function, names, certainty) for names in (GOOD, BAD))
    if not is_cut:
        return [*found, good._replace(reason="sharpens") if good.reason == "point" else good, bad]
    if counterparts.is_replaced(number):  # It may have gone for the sake of what came, and not for its faults.
        return [*found, bad._replace(reason="trims").with_odds_times(1 / 3)]
    return [*found, bad._replace(reason="trims"), *[good._replace(reason="weakens")] * counterparts.is_lone_cut(number)]


def _likeliest(function: Mapping[str, float], names: tuple[str, ...], certainty: float) -> Candidate:
    return Candidate(
        max(names, key=function.__getitem__), _unsmoothed(certainty * sum(function[name] for name in names))
    )


def _unsmoothed(probability: float) -> float:
    return min(0.995, probability / _CEILING)
