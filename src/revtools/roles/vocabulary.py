"""The 63 revision words, and pairs of drafts as documents of such words."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from revtools.errors import RecordError
from revtools.labels import OPERATIONS, POSITIONS, PURPOSES, SURFACE, Labels
from revtools.records import Record, Revision, require_alignment, require_purposes, resolve

Array = NDArray[np.float64]

_SIGNS = {"add": "+", "delete": "-", "modify": ""}


class Word(NamedTuple):
    op: str
    purpose: str
    position: str

    def __str__(self) -> str:
        return f"{_SIGNS[self.op]}{self.purpose}_{self.position}"


WORDS = tuple(
    Word(op, purpose, position)
    for purpose in PURPOSES
    for op in (("modify",) if purpose in SURFACE else OPERATIONS)
    for position in POSITIONS
)
_NUMBERS = {word: number for number, word in enumerate(WORDS)}


def word_of(revision: Revision) -> Word:
    """A surface addition or deletion counts as the unsigned word."""
    purpose = revision["purpose"]
    return Word("modify" if purpose in SURFACE else revision["op"], purpose, revision["position"])


def count_words(revisions: Iterable[Revision]) -> Array:
    return np.bincount([_NUMBERS[word_of(each)] for each in revisions], minlength=len(WORDS)).astype(np.float64)


def history(record: Record, labels: Labels | None = None) -> Array:
    """How often a pair uses each word. An excerpt uses none, since it has no positions."""
    require_alignment(record)
    if record.get("excerpt") or not record["revisions"]:
        return count_words(())
    require_purposes(record, labels)
    labelled = [revision for revision in resolve(record, labels) if "purpose" in revision]
    if any("position" not in revision for revision in labelled):
        raise RecordError("a revision has no `position`. Run `rev align --redo` first.")
    return count_words(labelled)
