"""Inputs for the benchmark, grown from real pairs."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from revtools.records import Record, sentences

_WORD = re.compile(r"\b[a-z]{4,}\b")


def distinct_pairs(records: Sequence[Record], count: int) -> Iterator[Record]:
    """The pairs as they are, then again and again with a third of their words exchanged, alike in both drafts.

    Hardly a sentence comes twice, so no cache can help.
    """
    rng = random.Random(0)
    for number, record in enumerate(islice(cycle(records), count)):
        words = sorted(set(_WORD.findall(record["old"])))
        chosen = rng.sample(words, len(words) // 3 if number >= len(records) else 0)
        swaps = dict(zip(chosen, rng.sample(chosen, len(chosen)), strict=True))
        drafts = {side: _exchanged(record[side], swaps) for side in ("old", "new")}
        yield {"id": f"pair-{number}", "writer": f"writer-{number}", **drafts}


def _exchanged(text: str, swaps: dict[str, str]) -> str:
    return _WORD.sub(lambda word: swaps.get(word[0], word[0]), text)


def long_document(records: Sequence[Record], words: int, change: str) -> Record:
    """`change` is "a fifth changed", "rewritten", "reordered" or "one sentence"."""
    rng = random.Random(0)
    pool = [text for record in records for text in sentences(record, "new") if len(text.split()) > 8]

    def fresh() -> str:
        first, second = rng.choice(pool).split(), rng.choice(pool).split()
        return " ".join([*first[: len(first) // 2], *second[len(second) // 2 :]])

    old, length = [], 0
    while length < words:
        old.append(pool[0] if change == "one sentence" else fresh())
        length += len(old[-1].split())
    if change == "rewritten":
        new = [fresh() for _ in old]
    elif change == "reordered":
        new = rng.sample(old, len(old))
    else:
        new = []
        for text in old:
            edits = [[], [text, fresh()], [text.replace(" ", " really ", 1)]]
            new += rng.choice(edits) if rng.random() < 0.2 else [text]
    paragraphs = ("\n\n".join(" ".join(each[at : at + 6]) for at in range(0, len(each), 6)) for each in (old, new))
    return dict(zip(("old", "new"), paragraphs, strict=True))
