"""Contexts by location: the baselines of Liu et al. (2023)."""

from collections.abc import Sequence
from itertools import takewhile

from revtools.contexts.essay import Essay

LONG_REACH = 10


def short(essay: Essay, own: Sequence[int]) -> list[int]:
    return [index for index in (min(own) - 1, max(own) + 1) if 0 <= index < len(essay)]


def long(essay: Essay, own: Sequence[int]) -> list[int]:
    before = range(min(own) - 1, min(own) - 1 - LONG_REACH, -1)
    after = range(max(own) + 1, max(own) + 1 + LONG_REACH)
    return sorted(index for side in (before, after) for index in takewhile(essay.changed.__contains__, side))
