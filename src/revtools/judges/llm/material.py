"""What the model reads of a pair, in as many parts as its length needs.

Each line opens with a label of ours, and users' text never breaks a line, so it cannot pose as another part.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from revtools.alignment.uptake import with_uptake
from revtools.contexts.pair import Pair
from revtools.judges.llm.validation import letters
from revtools.records import Revision, sentences
from revtools.schema import SIDES
from revtools.text.diff import diff
from revtools.text.normalise import encodable, repaired

# Models lose count in longer lists. With the sources, these keep a request and its reply inside 32,000 tokens.
_PART_REVISIONS = 60
_PART_CHARACTERS = 40_000
_SOURCE_CHARACTERS = 20_000
_OPENING_SENTENCES = 12
_NEIGHBOURS = 6
_COMMENTED_CHARACTERS = 300

SentenceId = tuple[str, int]
"""A draft and a sentence of it."""


class Portion(NamedTuple):
    revisions: dict[int, Revision]
    """By the numbers that the model sees, which count from 1."""
    comments: list[int]
    text: str


def prompt_line(text: str) -> str:
    return " ".join(encodable(repaired(text)).split())


def edit_of(revision: Revision) -> tuple[str, str]:
    """A revision's text, with a modification's changes marked; and the changed words alone."""
    old, new = (prompt_line(revision[side]).split() for side in SIDES)
    marked, changed = [], []
    for stretch in diff(old, new):
        cut, put = " ".join(old[stretch.old]), " ".join(new[stretch.new])
        changed += [] if stretch.same else [cut, put]
        marked.append(put if stretch.same else f"[-{cut}-]" * bool(cut) + f"{{+{put}+}}" * bool(put))
    return " ".join(marked if old and new else old + new), " ".join(filter(None, changed))


def sentence_name(place: SentenceId) -> str:
    return f"{place[0][0].upper()}{place[1] + 1}"


class Material:
    def __init__(self, pair: Pair) -> None:
        self.pair, self.record = pair, pair.record
        self.sentences = {side: [prompt_line(text) for text in sentences(self.record, side)] for side in SIDES}
        self.kept: dict[int, int] = dict(self.record["unchanged"])
        self.uptake: list[dict[str, Any]] = with_uptake(self.record).get("uptake", [])
        links = [*self.kept.items()]
        links += [(each["old_index"][0], each["new_index"][0]) for each in pair.revisions if each["op"] == "modify"]
        self._partners = {"new": dict(links), "old": {new: old for old, new in links}}

    @cached_property
    def quotable(self) -> str:
        given = self.pair.given
        texts = [self.record["old"], self.record["new"], given.get("question", ""), *given.get("sources", ())]
        texts += [comment["text"] for comment in given.get("comments", ())]
        return " ".join(letters(prompt_line(text)) for text in texts)

    def index_of(self, name: str, side: str) -> int | None:
        """Where a sentence that the model named stands in one draft. LookupError if there is no such sentence."""
        found = re.fullmatch(r"([ON])([1-9]\d{0,5})", name)
        named = "old" if name.startswith("O") else "new"
        if not found or (index := int(found[2]) - 1) >= len(self.sentences[named]):
            raise LookupError(name)
        return index if named == side else self._partners[side].get(index)

    def parts(self, revisions: Mapping[int, Revision], notes: Mapping[int, str]) -> Iterator[Portion]:
        """`notes` go beside the revisions. A comment goes with its revisions or, if it has none, with every part."""
        tied = [{n + 1 for n in each.get("revisions", ())} & revisions.keys() for each in self.uptake]
        everything = {(side, index) for side in SIDES for index in range(len(self.sentences[side]))}
        whole = self._size(everything) <= _PART_CHARACTERS
        for group, shown in self._groups(revisions, everything if whole else self._opening()):
            asked = [n for n, numbers in enumerate(tied, 1) if not numbers or numbers & group.keys()]
            if group or (asked and self.pair.revisions):
                sections = [
                    self._given(group.values(), whole),
                    self._draft("new", shown),
                    self._draft("old", shown),
                    [self._comment(number) for number in asked],
                    ["REVISIONS", *(_listed(number, each, notes.get(number)) for number, each in group.items())],
                ]
                yield Portion(group, asked, "\n\n".join("\n".join(lines) for lines in sections if lines))

    def _opening(self) -> set[SentenceId]:
        """Where the thesis mostly is."""
        return {(side, index) for side in SIDES for index in range(len(self.sentences[side]))[:_OPENING_SENTENCES]}

    def _size(self, places: Iterable[SentenceId]) -> int:
        return sum(
            len(self.sentences[side][index]) for side, index in places if side == "new" or index not in self.kept
        )

    def _groups(
        self, revisions: Mapping[int, Revision], always: set[SentenceId]
    ) -> Iterator[tuple[dict[int, Revision], set[SentenceId]]]:
        group: dict[int, Revision] = {}
        shown = always
        for number, revision in revisions.items():
            around = {
                (side, near)
                for side in SIDES
                for index in revision[f"{side}_index"]
                for near in range(len(self.sentences[side]))[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
            }
            around |= {("new", self.kept[index]) for side, index in around if side == "old" and index in self.kept}
            if group and (len(group) == _PART_REVISIONS or self._size(shown | around) > _PART_CHARACTERS):
                yield group, shown
                group, shown = {}, always
            group[number], shown = revision, shown | around
        yield group, shown

    def _given(self, revisions: Iterable[Revision], whole: bool) -> list[str]:
        question, sources = self.pair.given.get("question"), self.pair.given.get("sources", ())
        lines = [f"QUESTION: {prompt_line(question)}"] if question else []
        if sum(map(len, sources)) <= _SOURCE_CHARACTERS:
            lines += [f"SOURCE {number}: {prompt_line(text)}" for number, text in enumerate(sources, 1)]
        else:
            nearest = (self.pair.sentences(each | {"context": {}}, "source") for each in revisions)
            ranked = sorted(((rank, text) for texts in nearest for rank, text in enumerate(texts)), key=lambda x: x[0])
            passages = " … ".join(dict.fromkeys(prompt_line(text) for _, text in ranked))
            lines.append(f"PASSAGES OF THE SOURCES: {passages[:_SOURCE_CHARACTERS]}")
        if self.record.get("excerpt") or not whole:
            lines.append("NOTE: Only passages of the drafts are shown. Do not hold what is missing against the writer.")
        if not self.pair.may_have_twins:
            lines.append("NOTE: Each addition and deletion counts as content of its own, and is no other one reworded.")
        return lines

    def _draft(self, side: str, shown: set[SentenceId]) -> list[str]:
        """Unchanged sentences of the old draft are given by their place in the new."""
        spans, indices = self.record[f"{side}_sentences"], sorted(index for own, index in shown if own == side)

        def run_of(index: int) -> tuple[int, int, int | None]:
            is_known = side == "old" and ("new", self.kept.get(index)) in shown
            return spans[index]["paragraph"], index - position[index], self.kept[index] - index if is_known else None

        position = {index: number for number, index in enumerate(indices)}
        lines, last = [f"{side.upper()} DRAFT"], None
        for (paragraph, skipped, shift), members in groupby(indices, run_of):
            run = list(members)
            if last and last != (paragraph, skipped):
                lines.append("" if last[1] == skipped else "…")
            if shift is None:
                lines += [f"{sentence_name((side, index))} {self.sentences[side][index]}" for index in run]
            else:
                lines.append(f"{_range('old', run)} = {_range('new', [index + shift for index in run])}")
            last = paragraph, skipped
        return lines

    def _comment(self, number: int) -> str:
        comment = self.pair.given["comments"][number - 1]
        passage = prompt_line(self.record["old"][comment.get("start", 0) : comment.get("end", 0)])
        about = f"the old draft's words «{passage[:_COMMENTED_CHARACTERS]}»" if passage else "the whole essay"
        return f"COMMENT {number}, on {about}: {prompt_line(comment['text'])}"


def _range(side: str, run: Sequence[int]) -> str:
    return "-".join(dict.fromkeys(sentence_name((side, index)) for index in (run[0], run[-1])))


def _listed(number: int, revision: Revision, note: str | None) -> str:
    places = [" ".join(sentence_name((side, index)) for index in revision[f"{side}_index"]) for side in SIDES]
    notes = ", ".join(filter(None, ["moved" * revision.get("moved", False), note]))
    where = " to ".join(filter(None, places)) + f" ({notes})" * bool(notes)
    return f"{number}. {revision['op']} {where}: {edit_of(revision)[0]}"
