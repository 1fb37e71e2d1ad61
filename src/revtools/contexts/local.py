"""The contexts that need no LLM, for the revisions of one record."""

from revtools.contexts import neighbours
from revtools.contexts.argument import Argument
from revtools.contexts.essay import essays
from revtools.contexts.kinds import ARGUMENT_KINDS
from revtools.records import Record, Revision, side_of


class LocalContexts:
    def __init__(self, record: Record, device: str = "cpu") -> None:
        self.essays = essays(record, device)
        self._arguments = {side: Argument(essay) for side, essay in self.essays.items()}
        self._of_draft: dict[tuple[str, str], str] = {}

    def text(self, revision: Revision, kind: str) -> str:
        side = side_of(revision)
        essay, argument = self.essays[side], self._arguments[side]
        if kind in ARGUMENT_KINDS:
            if (side, kind) not in self._of_draft:
                self._of_draft[side, kind] = essay.text(argument.central(kind))
            return self._of_draft[side, kind]
        own = revision[f"{side}_index"]
        if kind == "related":
            return essay.text(argument.related(own))
        return essay.text((neighbours.short if kind == "short" else neighbours.long)(essay, own))
