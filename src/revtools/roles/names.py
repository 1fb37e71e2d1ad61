"""The paper's five roles, and names for fitted topics."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from revtools.labels import PURPOSES, SURFACE
from revtools.models.heads import Array
from revtools.roles.vocabulary import WORDS

# Our weights for the purposes that Afrin and Litman name when they describe each role.
DESCRIPTIONS = {
    "proofreader": {"grammar": 0.9, "word-usage": 0.1},
    "copy-editor": {"word-usage": 0.6, "organization": 0.25, "precision": 0.15},
    "descriptive": {"general": 0.75, "precision": 0.15, "word-usage": 0.1},
    "analytical": {"reasoning": 0.45, "rebuttal": 0.25, "organization": 0.1, "word-usage": 0.1, "general": 0.1},
    "persuasive": {"claim": 0.35, "evidence": 0.35, "reasoning": 0.2, "general": 0.1},
}
_GOOD_MATCH = 0.65
# The paper's content roles develop and add, so a topic that mostly deletes is none of them.
_DELETED = 0.25

_MEANINGS = {
    "proofreader": "A proofreader works on spelling, grammar and punctuation.",
    "copy-editor": "A copy editor works on the choice of words and the order of sentences.",
    "descriptive": "A descriptive editor works on details and background.",
    "analytical": "An analytical editor works on explanations, and on answers to the other side.",
    "persuasive": "A persuasive editor works on main points, facts and examples.",
}
_VERBS = {"add": "adding", "delete": "cutting", "modify": "changing"}
_ACTIONS = {"adding": "adds", "cutting": "takes out", "changing": "changes", "revising": "works on"}
_THINGS = {
    "grammar": "spelling and grammar",
    "word-usage": "wording",
    "organization": "the order of ideas",
    "claim": "main points",
    "reasoning": "explanations",
    "evidence": "facts and examples",
    "rebuttal": "answers to the other side",
    "precision": "words that make a point exact",
    "general": "details and background",
}
_PLACES = {"beg": " at the start of the essay", "mid": " in the middle of the essay", "end": " at the end of the essay"}
_PURPOSE = "|".join(PURPOSES)
_PLAIN_NAME = re.compile(rf"({'|'.join(_ACTIONS)})-(mixed|{_PURPOSE})(?:-({_PURPOSE}))?(?:-(beg|mid|end))?(?:-\d+)?")


class Name(NamedTuple):
    role: str
    closest: str
    """The paper's role that the topic was named for, or else the one that it is most like."""
    match: float
    good: bool
    """Whether the match is close enough to earn that name."""


def describe(role_name: str) -> str:
    """One plain sentence on what an editor in this role does."""
    if role_name in _MEANINGS:
        return _MEANINGS[role_name]
    if not (parts := _PLAIN_NAME.fullmatch(role_name)):
        return "This editor makes a group of changes that often go together."
    verb, first, second, place = parts.groups()
    things = _THINGS.get(first, "all kinds of things") + (f", and also {_THINGS[second]}" if second else "")
    return f"This editor mostly {_ACTIONS[verb]} {things}{',' * bool(second and place)}{_PLACES.get(place, '')}."


def name_topics(topics: Array) -> list[Name]:
    """Give each of the paper's names to at most one topic that is like it, and a plain name to the others."""
    from scipy.optimize import linear_sum_assignment

    roles = list(DESCRIPTIONS)
    topics = topics.reshape(len(topics), -1, len(WORDS)).sum(axis=1)  # A name gives no credit, so verdicts merge.
    kinds = sorted({(word.purpose, word.op == "delete") for word in WORDS})
    grouping = np.array([[(word.purpose, word.op == "delete") == kind for kind in kinds] for word in WORDS], float)
    described = np.array([[_weight(role, *kind) for kind in kinds] for role in roles])
    match = _cosines(topics @ grouping, described)
    # A topic with a little of everything is somewhat like the broader descriptions, and is still none of them.
    shapeless = _cosines(topics @ grouping, grouping.sum(axis=0, keepdims=True))
    good = np.where((match >= _GOOD_MATCH) & (match > shapeless), match, 0)
    matched = {topic: role for topic, role in zip(*linear_sum_assignment(-good), strict=True) if good[topic, role]}
    used: Counter[str] = Counter()
    names = []
    for number, topic in enumerate(topics):
        closest = matched.get(number, match[number].argmax())
        name = roles[closest] if number in matched else _plain_name(topic)
        used[name] += 1
        numbered = name if used[name] == 1 else f"{name}-{used[name]}"
        names.append(Name(numbered, roles[closest], float(match[number, closest]), bool(good[number, closest])))
    return names


def _weight(role: str, purpose: str, deleted: bool) -> float:
    return DESCRIPTIONS[role].get(purpose, 0) * (1 if purpose in SURFACE else _DELETED if deleted else 1 - _DELETED)


def _cosines(rows: Array, others: Array) -> Array:
    cosines: Array = rows @ others.T / np.outer(np.linalg.norm(rows, axis=1), np.linalg.norm(others, axis=1))
    return cosines


def _plain_name(topic: Array) -> str:
    """Such as `cutting-claim-evidence-end`: each part is there only if most of the topic's revisions share it."""

    def shares(aspect: str) -> list[tuple[str, float]]:
        total: dict[str, float] = {}
        for word, share in zip(WORDS, topic, strict=True):
            total[getattr(word, aspect)] = total.get(getattr(word, aspect), 0) + share
        return sorted(total.items(), key=lambda item: -item[1])

    (op, op_share), (position, position_share) = shares("op")[0], shares("position")[0]
    (first, first_share), (second, second_share) = shares("purpose")[:2]
    if first_share >= 0.6:
        purposes = [first]
    else:
        purposes = sorted([first, second], key=PURPOSES.index) if first_share + second_share >= 0.55 else ["mixed"]
    # Most of an essay is its middle, so it takes more for that to be telling.
    place = [position] if position_share >= (0.9 if position == "mid" else 0.6) else []
    return "-".join([_VERBS[op] if op_share >= 0.7 else "revising", *purposes, *place])
