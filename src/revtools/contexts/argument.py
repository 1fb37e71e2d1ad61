"""Contexts from the argument itself, found without an LLM."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from revtools.contexts.essay import Essay
from revtools.contexts.parts import centrality, part_chances
from revtools.labels import PARTS
from revtools.models.encoder import Array

_PARTS_OF_KIND = {
    "claim": {"position": 1.0, "claim": 1.0, "conclusion": 1.0},
    # The two blur into each other, and either is a better stand-in for the other than an opening or a claim is.
    "reasoning": {"reasoning": 1.0, "evidence": 0.5},
    "evidence": {"evidence": 1.0, "reasoning": 0.5},
}
_CENTRALITY_WEIGHT = 0.1
_MOST_ALIKE = 3
# Sentences on either side that a revision is compared with: any essay whole, and a chapter of a thesis.
_REACH = 200
_CLAIM_REACH = 12


class Argument:
    def __init__(self, essay: Essay) -> None:
        self.essay = essay

    @cached_property
    def _parts(self) -> dict[str, Array]:
        return dict(zip(PARTS, part_chances(self.essay).T, strict=True))

    @cached_property
    def _theses(self) -> list[int]:
        return [int(index) for index in np.argsort(-self._parts["position"], kind="stable")[:2]]

    def central(self, kind: str) -> list[int]:
        """The two most central sentences of a kind, in reading order. A repeated sentence counts once."""
        score = sum(weight * self._parts[part] for part, weight in _PARTS_OF_KIND[kind].items())
        best: dict[str, int] = {}
        for index in np.argsort(-(score + _CENTRALITY_WEIGHT * centrality(self.essay)), kind="stable"):
            best.setdefault(self.essay.sentences[index], int(index))
        return sorted(list(best.values())[:2])

    def served(self, own: Sequence[int]) -> int | None:
        """The claim that a sentence is there to support: its paragraph's point, or else the thesis."""
        start, parts, meaning = min(own), self._parts, self.essay.reading.meaning
        paragraph = self.essay.paragraph_of[start]
        scores = {index: 0.3 * parts["position"][index] for index in self._theses}
        for index in range(max(paragraph.start, start - _CLAIM_REACH), min(paragraph.stop, start + _CLAIM_REACH)):
            asserts = parts["claim"][index] + parts["position"][index]
            asserts += 0.5 * (parts["counter"][index] + parts["rebuttal"][index] + parts["conclusion"][index])
            scores[index] = asserts * (0.95 if index < start else 0.5) ** abs(start - index)
        scores = {i: score + 0.2 * meaning[i] @ meaning[start] for i, score in scores.items() if i not in own}
        return max(scores, key=scores.__getitem__, default=None)

    def related(self, own: Sequence[int]) -> list[int]:
        """The claim served, then the other sentences most like this one."""
        claim, meaning = self.served(own), self.essay.reading.meaning
        start = max(0, min(own) - _REACH)
        likeness = (meaning[start : min(own) + _REACH] @ meaning[list(own)].T).max(axis=1)
        ranked = start + np.argsort(-likeness, kind="stable")[: _MOST_ALIKE + len(own) + 1]
        alike = [int(index) for index in ranked if index != claim and index not in own][:_MOST_ALIKE]
        return alike if claim is None else [claim, *alike]
