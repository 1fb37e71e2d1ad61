"""Showing a pair's revisions to the cross-encoder: edits first, and then sentences in their paragraphs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from revtools.alignment.positions import body_of
from revtools.contexts.pair import Pair
from revtools.judges.bundled.counterparts import Counterparts
from revtools.judges.label_sets import Fields
from revtools.models.cross_encoder import CrossEncoder, Opinion
from revtools.models.passages import Edit, passages
from revtools.records import Revision, own_indices, side_of
from revtools.schema import SIDES
from revtools.text.diff import diff
from revtools.text.normalise import repaired

_SURE_OF_TWIN = 0.8
_OPENING_SENTENCES = 10
_SURE_OF_THESIS = 0.8
_HAS_CLAUSE = 0.4
_LEAST_CLAUSE_WORDS = 6


class Fragment(NamedTuple):
    """A sentence of a draft, or the clause that an edit added to one or cut from it."""

    sentence: int
    text: str
    revision: int | None


Pieces = dict[str, dict[int, list[Fragment]]]
"""For each draft, what to show in place of some of its sentences."""


class PairReading:
    def __init__(self, pair: Pair, network: CrossEncoder) -> None:
        self.pair, self.network, self.counterparts = pair, network, Counterparts(pair)
        self.body = {side: body_of(pair.record, side) for side in SIDES}
        self.revisions = self.counterparts.body
        self.question = _question(pair.given.get("question", ""))

    def fields(self) -> dict[int, Fields]:
        """By revision: the `probabilities` of its purpose and code, of its effect or function, and any `twin`."""
        found = self._edits()
        for pieces in self._pieces(found):
            for number, opinion, points_to in self._in_passages(pieces):
                known = found.setdefault(number, {"probabilities": {}})["probabilities"]
                known |= {"purpose": known.get("purpose", opinion.purpose), "function": opinion.kind}
                known |= {"code": known.get("code", opinion.code), "points-to": points_to}
        return dict(sorted(found.items()))

    def _edits(self) -> dict[int, Fields]:
        """The modifications, and each deletion and addition that prove to be one sentence."""
        revisions, found = self.revisions, dict[int, Fields]()
        twins = self.counterparts.possible_twins() if self.pair.may_have_twins else {}
        sides = {number: number for number, each in revisions.items() if each["op"] == "modify"} | twins
        edits = [self._edit(revisions[old], revisions[new]) for old, new in sides.items()]
        for (old, new), edit, opinions in zip(sides.items(), edits, self.network.read(edits), strict=True):
            effect, purpose, code, _ = opinions[0]
            read = {"purpose": purpose, "effect": effect, "code": code}
            if old == new:
                found[old] = {"probabilities": read}
            elif _is_one_sentence(edit, effect):
                found |= {old: {"probabilities": read, "twin": new}, new: {"probabilities": dict(read), "twin": old}}
        return found

    def _pieces(self, edits: dict[int, Fields]) -> tuple[Pieces, Pieces]:
        """What came or went. A surplus copy is read apart, or the one that counts would look like a repeat too."""
        pieces: Pieces = {side: {} for side in SIDES}
        copies: Pieces = {side: {} for side in SIDES}
        for number, each in self.revisions.items():
            if number not in edits:
                side, index = side_of(each), own_indices(each)[0]
                pieces[side] |= {own: [] for own in own_indices(each)}
                chosen = copies if number in self.counterparts.copies else pieces
                chosen[side][index] = [Fragment(index, each[side], number)]
            elif each["op"] == "modify":
                effect = edits[number]["probabilities"]["effect"]
                if max(effect["extends"], effect["shortens"]) > _HAS_CLAUSE:
                    side = "new" if effect["extends"] > effect["shortens"] else "old"
                    pieces[side] |= _clause(each, number, side)
        return pieces, copies

    def _edit(self, old: Revision, new: Revision) -> Edit:
        opening = any(new["new_index"][0] in paragraph for paragraph in self.body["new"].paragraphs[:1])
        return Edit(repaired(old["old"]), repaired(new["new"]), opening)

    def _in_passages(self, revised: Pieces) -> Iterable[tuple[int, Opinion, dict[str, float]]]:
        shown = []
        for side, replaced in revised.items():
            if not replaced:
                continue
            texts, thesis = self.pair.drafts[side].sentences, self._likeliest_theses[side][0]
            indices = sorted({*self.body[side].sentences, *replaced})
            pieces = [each for index in indices for each in replaced.get(index, [Fragment(index, texts[index], None)])]
            spans = self.pair.record[f"{side}_sentences"]
            for passage, places in passages(
                [repaired(each.text) for each in pieces],
                [spans[each.sentence]["paragraph"] for each in pieces],
                {place for place, each in enumerate(pieces) if each.revision is not None},
                self.question,
                next((place for place, each in enumerate(pieces) if each.sentence == thesis), None),
            ):
                shown.append((passage, [pieces[place] for place in places], thesis))
        for (_, own, thesis), opinions in zip(shown, self.network.read([each[0] for each in shown]), strict=True):
            for place, opinion in opinions.items():
                chance, target = max(zip(opinion.points_to, [*(each.sentence for each in own), thesis], strict=True))
                number = own[place].revision
                assert number is not None
                yield number, opinion, {str(target): chance} if target not in (own[place].sentence, -1) else {}

    def thesis(self) -> dict[str, int]:
        """The sentence that states the writer's position, in each draft whose opening clearly has one."""
        return {side: index for side, (index, chance) in self._likeliest_theses.items() if chance > _SURE_OF_THESIS}

    @cached_property
    def _likeliest_theses(self) -> dict[str, tuple[int, float]]:
        shown = []
        for side in SIDES:
            texts, paragraphs = self.pair.drafts[side].sentences, self.body[side].paragraphs
            opening = paragraphs[0] if paragraphs else []
            # A lone paragraph is the whole essay and opens with its point; an introduction leads up to it.
            opening = opening[:_OPENING_SENTENCES] if len(paragraphs) == 1 else opening[-_OPENING_SENTENCES:]
            everything = range(len(opening))
            for passage, places in passages(
                [repaired(texts[i]) for i in opening], [0] * len(opening), everything, "", None
            ):
                shown.append((side, passage._replace(in_opening=len(paragraphs) > 1), [opening[at] for at in places]))
        best = dict.fromkeys(SIDES, (-1, 0.0))
        for (side, _, indices), opinions in zip(shown, self.network.read([each[1] for each in shown]), strict=True):
            found = [(indices[place], opinion.kind["point"]) for place, opinion in opinions.items()]
            best[side] = max(best[side], *found, key=lambda each: each[1])
        return best


def _is_one_sentence(edit: Edit, effect: dict[str, float]) -> bool:
    """Whether a deletion and an addition are one sentence reworded or reversed, or one thesis made anew."""
    ways = [effect["same"] + effect["corrects"] + effect["errors"], effect["reverses"]]
    return max(ways + [effect["sharpens"], effect["blurs"]] * edit.in_opening) > _SURE_OF_TWIN


def _clause(revision: Revision, number: int, side: str) -> dict[int, list[Fragment]]:
    """An edited sentence in pieces, with the clause that came or went marked. Failing one, a new sentence whole."""
    words = {name: revision[name].split() for name in SIDES}
    runs: Sequence[slice] = [getattr(each, side) for each in diff(words["old"], words["new"]) if not each.same]
    sizes = [run.stop - run.start for run in runs]
    if max(sizes, default=0) >= max(_LEAST_CLAUSE_WORDS, 0.7 * sum(sizes)):
        clause = runs[sizes.index(max(sizes))]
    elif side == "new" and sum(sizes) >= _LEAST_CLAUSE_WORDS:
        clause = slice(0, len(words[side]))
    else:
        return {}
    first, *others = revision[f"{side}_index"]
    parts = ((words[side][: clause.start], None), (words[side][clause], number), (words[side][clause.stop :], None))
    pieces = [Fragment(first, " ".join(part), own) for part, own in parts if part]
    return {first: pieces} | {index: [] for index in others}


def _question(assignment: str) -> str:
    """An assignment may run to a page. What it asks is in its questions, if it has any."""
    asked = [each.rpartition(". ")[2].strip() + "?" for each in " ".join(assignment.split()).split("?")[:-1]]
    return " ".join(asked) or assignment
