"""Edits and passages as the cross-encoder's tokens, and the names of what it says of them."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from revtools.models.passages import Edit, Passage
from revtools.text.diff import diff
from revtools.text.normalise import straightened

EFFECTS = ("same", "corrects", "errors", "reverses", "sharpens", "blurs", "extends", "shortens", "other")
"""What an edit does to its sentence."""
FUNCTIONS = (
    "point", "supports", "explains", "answers", "neutral", "unrelated", "contradicts", "repetitive", "padding",
)  # fmt: skip
"""What a sentence does in its passage."""
GOOD = ("supports", "explains", "answers", "point")
BAD = ("unrelated", "contradicts", "repetitive", "padding")

MAX_CROSS_TOKENS = 320
ATTENTION_HEADS = 6
# Attention tells near distances apart exactly and far ones roughly, which is cheaper than DeBERTa's 512 steps.
_FAR = (14, 16, 18, 21, 24, 28, 32, 37, 43, 50, 58, 67, 78, 92, 110, 135, 170, 230)
DISTANCES = np.array(sorted({sign * distance for distance in (*range(13), *_FAR) for sign in (-1, 1)}))

_START, _SEPARATOR = 1, 2
_PLAIN, _REVISED, _CHANGED, _QUESTION, _THESIS, _BREAK, _OPENING, _CLOSING = range(8)
_HEADING_TOKENS = 44
_SENTENCE_TOKENS = 100
_COMMON_TOKENS = 12  # Kept on either side of what an edit changes.


class MarkedTokens(NamedTuple):
    ids: list[int]
    marks: list[int]
    groups: list[list[int]]
    """The places to average. Of an edit: all that changed. Of a passage: each sentence, and last the thesis."""


@cache
def distance_buckets() -> NDArray[Any]:
    """For each two places, the nearest of DISTANCES."""
    places = np.arange(MAX_CROSS_TOKENS)
    return np.searchsorted((DISTANCES[1:] + DISTANCES[:-1]) / 2, places[:, None] - places)


def marked_tokens(tokenizer: Tokenizer, source: Edit | Passage) -> MarkedTokens:
    def pieces(text: str) -> list[int]:
        ids: list[int] = tokenizer.encode(straightened(text)[:20_000]).ids
        return ids

    if isinstance(source, Edit):
        return _edit(pieces(source.old), pieces(source.new), source.in_opening)
    heading = (pieces(source.question)[:_HEADING_TOKENS], pieces(source.thesis)[:_HEADING_TOKENS])
    return _passage(source, *heading, [pieces(text) for text in source.sentences])


def _edit(old: list[int], new: list[int], in_opening: bool) -> MarkedTokens:
    changes = [stretch for stretch in diff(old, new) if not stretch.same]
    ids, marks = [_START], [_OPENING if in_opening else _PLAIN]
    for side, runs in ((old, [each.old for each in changes]), (new, [each.new for each in changes])):
        changed = {place for run in runs for place in range(run.start, run.stop)}
        start, stop = (runs[0].start, runs[-1].stop) if runs else (0, 0)
        kept = range(len(side))[max(0, start - _COMMON_TOKENS) : stop + _COMMON_TOKENS][: MAX_CROSS_TOKENS // 2 - 2]
        ids += [*(side[place] for place in kept), _SEPARATOR]
        marks += [*(_CHANGED if place in changed else _PLAIN for place in kept), _PLAIN]
    return MarkedTokens(ids, marks, [[place for place, mark in enumerate(marks) if mark == _CHANGED] or [0]])


def _passage(passage: Passage, question: list[int], thesis: list[int], sentences: list[list[int]]) -> MarkedTokens:
    ids, marks = [_START], [_OPENING if passage.in_opening else _CLOSING if passage.in_closing else _PLAIN]

    def add(pieces: list[int], mark: int) -> list[int]:
        ids.extend(pieces)
        marks.extend([mark] * len(pieces))
        return list(range(len(ids) - len(pieces), len(ids)))

    add(question, _QUESTION)
    thesis_places = add(thesis, _THESIS)
    # A separator on both sides sets a revised sentence off as entailment training set off a hypothesis.
    after_revised = (False, *passage.revised)
    parted = [any(each) for each in zip(passage.revised, after_revised, passage.opens_paragraph, strict=False)]
    room, most = MAX_CROSS_TOKENS - len(ids) - sum(parted) - 1, _SENTENCE_TOKENS
    while most > 1 and sum(min(len(each), most) for each in sentences) > room:
        most -= 1
    groups = []
    for pieces, revised, opens, apart in zip(sentences, passage.revised, passage.opens_paragraph, parted, strict=True):
        add([_SEPARATOR] * apart, _BREAK if opens else _PLAIN)
        groups.append(add(pieces[:most], _REVISED if revised else _PLAIN) or [0])
    add([_SEPARATOR], _PLAIN)
    return MarkedTokens(ids, marks, [*groups, thesis_places or [0]])
