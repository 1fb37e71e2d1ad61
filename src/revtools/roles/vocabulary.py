"""The revision words, and pairs of drafts as documents of such words."""

from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from revtools.errors import RecordError
from revtools.labels import OPERATIONS, POSITIONS, PURPOSES, SURFACE, Labels
from revtools.models.heads import Array
from revtools.records import Record, Revision, label_source, require_alignment, require_purposes, resolve, writer_of

Integers = NDArray[np.intp]
Vocabulary = Literal["paper", "verdict"]

_SIGNS = {"add": "+", "delete": "-", "modify": ""}
_VERDICTS = ("", "helped", "did-not-help")


class Word(NamedTuple):
    op: str
    purpose: str
    position: str
    verdict: str = ""
    """Empty for a revision that is unsure or was not judged."""

    def __str__(self) -> str:
        return f"{_SIGNS[self.op]}{self.purpose}_{self.position}{':' * bool(self.verdict)}{self.verdict}"


WORDS = tuple(
    Word(op, purpose, position)
    for purpose in PURPOSES
    for op in (("modify",) if purpose in SURFACE else OPERATIONS)
    for position in POSITIONS
)
ALL_WORDS = tuple(word._replace(verdict=verdict) for verdict in _VERDICTS for word in WORDS)
"""The paper's words come first, so a word has one number in both vocabularies."""
VOCABULARIES: dict[Vocabulary, tuple[Word, ...]] = {"paper": WORDS, "verdict": ALL_WORDS}


def word_of(revision: Revision) -> Word:
    """The paper's word. A surface addition or deletion counts as the unsigned one."""
    purpose = revision["purpose"]
    return Word("modify" if purpose in SURFACE else revision["op"], purpose, revision["position"])


# A revision is coded as two numbers, so that a shuffle can move its label and leave its place.
_PLACES = {place: number for number, place in enumerate(product(OPERATIONS, POSITIONS))}
_LABELS = {label: number for number, label in enumerate(product(_VERDICTS, PURPOSES))}
_WORD_NUMBERS = np.array(
    [
        [
            WORDS.index(word_of({"op": op, "position": position, "purpose": purpose}))
            + len(WORDS) * _VERDICTS.index(verdict)
            for verdict, purpose in _LABELS
        ]
        for op, position in _PLACES
    ]
)


class History(NamedTuple):
    """The revisions that count towards roles, in the order of the text."""

    places: Integers
    """Each one's operation and position."""
    labels: Integers
    """Its purpose and verdict."""
    width: int
    """The size of the vocabulary."""
    writer: str = ""

    @property
    def purposes(self) -> Integers:
        return self.labels % len(PURPOSES)

    @property
    def words(self) -> Integers:
        return _WORD_NUMBERS[self.places, self.labels]

    @property
    def counts(self) -> Array:
        return np.bincount(self.words, minlength=self.width).astype(np.float64)


def history(record: Record, labels: Labels | None = None, vocabulary: Vocabulary = "paper") -> History:
    """The revisions of the body that have a purpose. An excerpt has none, since it has no positions."""
    require_alignment(record)
    counted: list[Revision] = []
    if record["revisions"] and not record.get("excerpt"):
        require_purposes(record, labels)
        counted = [each for each in resolve(record, labels) if "purpose" in each and each.get("body", True)]
    if any("position" not in revision for revision in counted):
        raise RecordError("a revision has no `position`. Run `rev align --redo` first.")
    if counted and vocabulary == "verdict" and not label_source(record, "predict", labels):
        fix = "Import gold that has them" if labels == "gold" else "Run `rev predict` first"
        raise RecordError(f"these roles need verdicts, and the revisions have none. {fix}.")
    told = _VERDICTS if vocabulary == "verdict" else ()
    places = [_PLACES[each["op"], each["position"]] for each in counted]
    coded = [_LABELS[each["verdict"] if each.get("verdict") in told else "", each["purpose"]] for each in counted]
    width = len(VOCABULARIES[vocabulary])
    return History(np.array(places, np.intp), np.array(coded, np.intp), width, writer_of(record))


def source_of_words(record: Record, labels: Labels | None, vocabulary: Vocabulary) -> str | None:
    purposes, verdicts = (label_source(record, stage, labels) for stage in ("label", "predict"))
    return f"{purposes}, verdicts {verdicts}" if vocabulary == "verdict" and verdicts != purposes else purposes
