"""Inputs for the benchmark, grown from real pairs."""

import math
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import cycle, groupby, islice
from pathlib import Path

import revtools
from revtools.records import Record, sentences, without

_WORD = re.compile(r"\b[a-z]{4,}\b")


class Workloads:
    """What the sections share. `folder` is for their scratch files."""

    def __init__(self, gold: Path, folder: Path, scale: float, sefora: Path | None, release: str | None) -> None:
        self.folder, self.scale, self.sefora, self.release = folder, scale, sefora, release
        self.gold = list(revtools.read_records(gold))
        self.raw = list(distinct_pairs(self.gold, self.size(120)))
        self.sample = self.raw[: self.size(40)]
        """The pairs on which slow baselines are timed."""

    @cached_property
    def checked(self) -> list[Record]:
        return list(revtools.check(self.sample))

    def size(self, usual: int) -> int:
        return max(2, round(usual * self.scale))

    def file(self, name: str, records: Iterable[Record]) -> Path:
        revtools.write_records(records, self.folder / name)
        return self.folder / name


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


def varied(records: Sequence[Record], count: int, seed: int = 0) -> Iterator[Record]:
    """Stored records again and again, as other writers', with words exchanged for others of their length.

    Every offset and label still fits, so no judge has to run. Contexts are left out.
    """
    rng = random.Random(seed)
    for number, record in enumerate(islice(cycle(records), count)):
        words = sorted(set(_WORD.findall(record["old"])))
        swaps = {}
        for _, group in groupby(sorted(rng.sample(words, len(words) // 3), key=len), len):
            alike = list(group)
            swaps |= zip(alike, rng.sample(alike, len(alike)), strict=True)
        revisions = [without(each, ["context", "context_index"]) for each in record["revisions"]]
        copy = {**record, "id": f"pair-{number}", "writer": f"{record['writer']}-{number // len(records)}"}
        for holder in (copy, *revisions):
            holder |= {side: _exchanged(holder[side], swaps) for side in ("old", "new")}
        yield copy | {"revisions": revisions}


def _splicer(records: Sequence[Record], rng: random.Random, longest: float = math.inf) -> Callable[[], str]:
    """Makes new sentences, each of the halves of two real ones."""
    split = (text.split() for record in records for text in sentences(record, "new"))
    pool = [words for words in split if 8 < len(words) <= longest]

    def fresh() -> str:
        first, second = rng.choice(pool), rng.choice(pool)
        return " ".join([*first[: len(first) // 2], *second[len(second) // 2 :]])

    return fresh


def short_pairs(records: Sequence[Record], count: int) -> Iterator[Record]:
    """Paragraphs of three short sentences, all different, in which one is added, deleted or edited."""
    rng = random.Random(0)
    fresh = _splicer(records, rng, longest=16)
    for number in range(count):
        first, middle, last = fresh(), fresh(), fresh()
        old, new = rng.choice([([], [middle]), ([middle], []), ([middle], [middle.replace(" ", " really ", 1)])])
        drafts = {"old": " ".join([first, *old, last]), "new": " ".join([first, *new, last])}
        yield {"id": f"pair-{number}", "writer": f"writer-{number}", **drafts}


def long_document(records: Sequence[Record], words: int, change: str) -> Record:
    """`change` is "a fifth changed", "rewritten", "reordered" or "one sentence"."""
    rng = random.Random(0)
    fresh = _splicer(records, rng)
    refrain = next(text for record in records for text in sentences(record, "new") if len(text.split()) > 8)
    old, length = [], 0
    while length < words:
        old.append(refrain if change == "one sentence" else fresh())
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
