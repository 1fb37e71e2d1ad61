"""Reading the model-labelled files in labels/. Its README gives their format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from revtools.records import Record
from revtools.text.sentences import split

FOLDER = Path(__file__).with_name("labels")


class RevisionLabel(NamedTuple):
    name: str
    purpose: str
    point: int | None
    """Where, in the new draft, the sentence that it serves begins."""
    unsure: bool


@cache
def _revisions() -> dict[tuple[str, str, str], RevisionLabel]:
    labels = {}
    for pair, *entries in map(str.split, (FOLDER / "revisions.txt").read_text().splitlines()):
        for old, new, name, purpose, point, unsure in (entry.split(",") for entry in entries):
            labels[pair, old, new] = RevisionLabel(name, purpose, int(point) if point else None, bool(unsure))
    return labels


def revision_labels(record: Record) -> list[RevisionLabel | None]:
    """For each revision its label, if one was given to a revision that begins at the same places."""

    def start(side: str, indices: list[int]) -> str:
        return str(record[f"{side}_sentences"][indices[0]]["start"]) if indices else ""

    keys = (
        (record["id"], start("old", each["old_index"]), start("new", each["new_index"])) for each in record["revisions"]
    )
    return [_revisions().get(key) for key in keys]


class LabelledLine(NamedTuple):
    kind: str
    place: int
    target: int | None
    text: str


@dataclass
class LabelledParagraph:
    essay: str
    is_opening: bool
    spans: list[tuple[int, int]]
    sentences: list[str]
    functions: list[tuple[str, int | None]]
    lines: list[LabelledLine]

    def spans_in(self, text: str) -> list[dict[str, int]]:
        """The essay's sentences, with this paragraph's as they were labelled."""
        before, after = split(text[: self.spans[0][0]]), split(text[self.spans[-1][1] :])
        number, end = before[-1]["paragraph"] + 1 if before else 0, self.spans[-1][1]
        own = [{"start": start, "end": stop, "paragraph": number} for start, stop in self.spans]
        shifts = {"start": end, "end": end, "paragraph": number + 1}
        return [*before, *own, *({name: span[name] + shift for name, shift in shifts.items()} for span in after)]


def labelled_paragraphs(source: str, essays: Mapping[str, str]) -> Iterator[LabelledParagraph]:
    for block in (FOLDER / f"paragraphs-{source}.txt").read_text().split("\n\n"):
        (_, essay, place), (_, *entries), *rest = (line.split(" ") for line in block.splitlines())
        found = [re.fullmatch(r"(\d+)-(\d+):(\w*)>?(\d*)", entry).groups() for entry in entries]
        spans = [(int(start), int(end)) for start, end, _, _ in found]
        texts = [essays[essay][start:end] for start, end in spans]
        lines = []
        for kind, numbers, *words in rest:
            own, _, target = numbers.partition(">")
            text = " ".join(_expanded(word, texts[int(own)]) for word in words)
            lines.append(LabelledLine(kind, int(own), int(target) if target else None, text))
        functions = [(function, int(target) if target else None) for _, _, function, target in found]
        yield LabelledParagraph(essay, place == "intro", spans, texts, functions, lines)


def _expanded(word: str, original: str) -> str:
    kept = re.fullmatch(r"\{(\d+):(\d+)\}", word)
    return " ".join(original.split()[int(kept[1]) : int(kept[2])]) if kept else word
