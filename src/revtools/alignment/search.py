"""Which sentences of one draft became which of the next."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from revtools.records import Group


class Alignment(NamedTuple):
    unchanged: list[tuple[int, int]]
    changed: list[Group]
    moved: set[Group]
    """Those of the changed groups that stand somewhere else in the new draft."""


def search(
    old_texts: Sequence[str],
    new_texts: Sequence[str],
    old_paragraphs: Sequence[int] | None = None,
    new_paragraphs: Sequence[int] | None = None,
) -> Alignment:
    old, new = (["".join(text.split()) for text in texts] for texts in (old_texts, new_texts))
    unchanged = [(b.a + n, b.b + n) for b in Indel.opcodes(old, new).as_matching_blocks() for n in range(b.size)]
    changed: list[Group] = []
    for (i, j), (old_end, new_end) in zip([(-1, -1), *unchanged], [*unchanged, (len(old), len(new))], strict=True):
        free = range(j + 1, new_end)
        for left in range(i + 1, old_end):
            score, right = max(((Indel.normalized_similarity(old[left], new[n]), n) for n in free), default=(0, 0))
            if score > 0.55:
                changed += [*(((), (n,)) for n in range(free.start, right)), ((left,), (right,))]
                free = range(right + 1, new_end)
            else:
                changed.append(((left,), ()))
        changed += [((), (n,)) for n in free]
    return Alignment(unchanged, changed, set())
