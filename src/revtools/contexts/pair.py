"""The view of an aligned record that its stages share, and the loop that hands it to them."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from revtools.contexts.draft import Draft
from revtools.contexts.kinds import ARGUMENT_KINDS, DRAFT_KINDS, GIVEN_KINDS
from revtools.errors import RecordError
from revtools.models.encoder import Encoder
from revtools.models.heads import Array
from revtools.records import Record, Revision, group_of, judged_text, note_of, own_indices, require_alignment, side_of
from revtools.schema import SIDES, validate
from revtools.streams import failed, run_filter
from revtools.text.language import is_english
from revtools.text.sentences import sentences_in

_SOURCE_SENTENCES = 3


class Pair:
    """It holds what alignment settled and no labels, so it outlives any stage. Each part is made on first use."""

    def __init__(self, record: Record, encoder: Encoder) -> None:
        self.record, self.encoder = record, encoder
        self.given: dict[str, Any] = record.get("given", {})
        self.revisions: list[Revision] = record["revisions"]

    @cached_property
    def drafts(self) -> dict[str, Draft]:
        return {side: Draft(self.record, side, self.encoder) for side in SIDES}

    @cached_property
    def english(self) -> bool:
        return all(is_english(self.record[side]) for side in SIDES)

    @property
    def may_have_twins(self) -> bool:
        """An alignment that came with a corpus has already said which sentences are one."""
        return not note_of(self.record, "import") or "model" in note_of(self.record, "align")

    def draft(self, revision: Revision) -> Draft:
        """The draft in which a revision is judged: the old one for a deletion."""
        return self.drafts[side_of(revision)]

    def number(self, revision: Revision) -> int:
        return self._numbers[group_of(revision)]

    @cached_property
    def _numbers(self) -> dict[object, int]:
        return {group_of(revision): number for number, revision in enumerate(self.revisions)}

    def indices(self, revision: Revision, kind: str) -> list[int] | None:
        """A context as sentences of the revision's draft, or None if it is made of other text."""
        if kind not in DRAFT_KINDS:
            return None
        draft, own, stored = self.draft(revision), own_indices(revision), revision.get("context", {}).get(kind)
        indices: list[int] | None = None if stored is None else revision.get("context_index", {}).get(kind)
        if indices is None or max(indices, default=0) >= len(draft):
            indices = draft.central[kind] if kind in ARGUMENT_KINDS else getattr(draft, kind)(own)
        return indices if stored is None or stored == draft.text(indices) else None

    def sentences(self, revision: Revision, kind: str) -> list[str]:
        """A context's sentences. Text in the revision's `context` comes first, since a user may have written it."""
        if (indices := self.indices(revision, kind)) is not None:
            return [self.draft(revision).sentences[index] for index in indices]
        return sentences_in(self.text(revision, kind))

    def text(self, revision: Revision, kind: str) -> str:
        if kind in revision.get("context", {}):
            return str(revision["context"][kind])
        if kind in GIVEN_KINDS:
            return " ".join(getattr(self, f"_{kind}")(revision))
        if (indices := self.indices(revision, kind)) is None:
            raise RecordError(f"a revision has no {kind} context. Run `rev context --kind {kind} --llm NAME` first.")
        return self.draft(revision).text(indices)

    def _question(self, _: Revision) -> list[str]:
        return str(self.given.get("question", "")).split()

    @cached_property
    def _sources(self) -> tuple[list[str], Array]:
        sentences = list(dict.fromkeys(chain.from_iterable(map(sentences_in, self.given.get("sources", ())))))
        return sentences, self.encoder.read(sentences).meaning

    def _source(self, revision: Revision) -> list[str]:
        sentences, vectors = self._sources
        if not sentences:
            return []
        likeness = vectors @ self.encoder.read([judged_text(revision)]).meaning[0]
        return [sentences[index] for index in np.argsort(-likeness, kind="stable")[:_SOURCE_SENTENCES]]

    @cached_property
    def _comments(self) -> dict[int, list[str]]:
        """By the number of each revision that `uptake` ties them to."""
        comments: dict[int, list[str]] = {}
        for comment, uptake in zip(self.given.get("comments", ()), self.record.get("uptake", ()), strict=False):
            for number in uptake.get("revisions", ()):
                comments.setdefault(number, []).append(comment["text"])
        return comments

    def _feedback(self, revision: Revision) -> list[str]:
        return self._comments.get(self.number(revision), [])


class Step(NamedTuple):
    """A stage's work on one record."""

    stage: str
    apply: Callable[[Record, Pair], Record]
    """Returns a new record, or raises RecordError."""
    workers: int = 1
    """How many records it can usefully take at once, each in a thread."""
    resources: AbstractContextManager[Any] = nullcontext()
    """Entered before the first record, and left when the stream ends or is closed."""


def run_steps(
    records: Iterable[Record], steps: Sequence[Step], encoder: Encoder, check: Callable[[Any], None] = validate
) -> Generator[Record, None, None]:
    """Take each record through the steps, with one check and one view for them all."""

    def apply(record: Record) -> Record:
        require_alignment(record)
        pair = Pair(record, encoder)
        for step in steps:
            try:
                record = step.apply(record, pair)
            except RecordError as error:
                return failed(record, step.stage, str(error))
        return record

    def run() -> Generator[Record, None, None]:
        with ExitStack() as stack:
            for step in steps:
                stack.enter_context(step.resources)
            yield from results

    results = run_filter(steps[0].stage, records, apply, workers=max(step.workers for step in steps), check=check)
    return run()
