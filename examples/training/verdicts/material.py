"""Labelled sentences and edits, whatever corpus they come from."""

import hashlib
from dataclasses import dataclass, field

Choices = tuple[str, ...]
"""The labels that would be right. With none, nothing is known."""


def is_held_out(group: str) -> bool:
    """Over a fifth of the writers, and of the topics, teach nothing. They set the thresholds, and measure."""
    return hashlib.md5(group.encode()).digest()[0] < 56


@dataclass(eq=False)
class Statement:
    text: str
    function: Choices = ()
    purpose: Choices = ()
    code: Choices = ()
    points_to: "Statement | None" = None
    """The point that it serves, or the sentence that it repeats."""
    revised: bool = False
    annotated: bool = False
    """Whether its purpose is that of ArgRewrite's annotators."""


@dataclass
class Insertion:
    kind: str
    after: Statement
    sentence: Statement


@dataclass
class Essay:
    source: str
    group: str
    question: str
    paragraphs: list[list[Statement]]
    thesis: Statement | None = None
    insertions: list[Insertion] = field(default_factory=list)


@dataclass
class LabelledEdit:
    source: str
    group: str
    old: str
    new: str
    effect: Choices = ()
    purpose: Choices = ()
    code: Choices = ()
    in_opening: bool = False
    annotated: bool = False


@dataclass
class Debate:
    """One motion of IBM's corpora: claims for it and against it, and the evidence for some of them."""

    motion: str
    sides: tuple[list[str], list[str]]
    evidence: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Material:
    drafts: list[Essay] = field(default_factory=list)
    edits: list[LabelledEdit] = field(default_factory=list)
    debates: list[Debate] = field(default_factory=list)
    fingerprints: dict[str, set[str]] = field(default_factory=dict)
    """Of each writer's or topic's drafts, so that the card can say which the network has seen."""
