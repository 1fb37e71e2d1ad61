"""What the page for editing knows of each thing that a teacher can correct: its address, and its saved correction."""

from typing import Any

from revtools.corpora.review_file import pair_identity
from revtools.records import resolve
from revtools.report.changes import Change
from revtools.report.comparison import Comparison
from revtools.report.steps import Suggestion
from revtools.reviews import addresses

Target = dict[str, Any]


class Editing:
    def __init__(self, comparison: Comparison) -> None:
        self._review = comparison.review
        self._predicted = resolve(comparison.record, comparison.view.labels, comparison.view.scheme)
        self._addresses = addresses(self._predicted)
        self.pair = pair_identity(comparison.record)

    def change(self, change: Change) -> Target:
        own = self._predicted[change.index]
        model = {field: own[field] for field in ("purpose", "verdict", "reason", "reverses") if field in own}
        return {"kind": "change", "address": self._addresses[change.index], "saved": change.review, "model": model}

    def step(self, step: Suggestion) -> Target:
        saved = {field: value for field, value in (step.review or {}).items() if field in ("advice", "hidden")}
        return {"kind": "step", "address": {"side": step.side, "quote": step.address}, "saved": saved}

    @property
    def essay(self) -> Target:
        review = self._review
        own = "\n".join(step.get("advice", "") for step in review.get("next_steps", ()) if "quote" not in step)
        saved = {"note": review.get("note"), "steps": own} | dict.fromkeys(review.get("hidden", ()), True)
        return {"kind": "essay", "address": {}, "saved": {field: value for field, value in saved.items() if value}}
