"""Drawing training examples from the material. Each draw varies the context, so that no two are quite alike."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from material import Choices, Debate, Essay, LabelledEdit, Material, Statement, is_held_out
from slips import Slips

from revtools.labels import CONTENT
from revtools.models.cross_tokens import GOOD
from revtools.models.passages import Edit, Passage, passages

_OPPOSITES = {"corrects": "errors", "sharpens": "blurs", "extends": "shortens"}
OPPOSITES = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}
_CONCESSIONS = (
    "Some people say that", "Of course,", "Admittedly,", "Critics argue that", "One might object that",
    "It is true that", "Opponents claim that", "Granted,", "Some may think", "Although some believe",
)  # fmt: skip
_CONCLUSIONS = ("", "", "", "Therefore", "That is why", "So", "I think", "In my opinion,", "For these reasons", "Yes,")
_LINKS = ("", "", "", "", "Besides,", "Also,", "After all,", "Moreover,", "And", "For one thing,")


class Answer(NamedTuple):
    group: int
    """Which of the example's groups of tokens it is about."""
    kind: Choices
    purpose: Choices
    code: Choices
    annotated: bool
    points_to: int | None = None


class Sample(NamedTuple):
    source: str
    shown: Edit | Passage
    answers: list[Answer]


def _opened(opener: str, text: str) -> str:
    return f"{opener} {text[0].lower()}{text[1:]}" if opener else text


class Sampler:
    def __init__(self, material: Material, held_out: bool) -> None:
        self.drafts, self.edits = defaultdict(list), defaultdict(list)
        for draft in material.drafts:
            if is_held_out(draft.group) == held_out and draft.paragraphs:
                self.drafts[draft.source].append(draft)
        for edit in material.edits:
            if is_held_out(edit.group) == held_out:
                self.edits[edit.source].append(edit)
        self.debates = [each for each in material.debates if is_held_out(each.motion) == held_out and all(each.sides)]
        self.labelled = [draft for source, drafts in self.drafts.items() if "paragraphs" in source for draft in drafts]
        self.every_draft = [draft for drafts in self.drafts.values() for draft in drafts]
        self.texts = sorted({each.text for draft in self.every_draft for run in draft.paragraphs for each in run})
        self.slips = Slips(self.texts)
        self.rng = random.Random()

    def draw(self, count: int, seed: int) -> Iterator[Sample]:
        self.rng.seed(seed)
        shares: list[tuple[Callable[[], Sample | None], float]] = [
            (self.inserted, 36),
            (self.put_back, 7),
            (self.misplaced, 1.5),
            (self.debated, 4),
            (self.corrupted, 9),
            (self.unlike, 3),
            *(
                (lambda name=name: self.revised(name), share)
                for name, share in _REVISED_SHARES.items()
                if self.drafts[name]
            ),
            *((lambda name=name: self.edited(name), share) for name, share in _EDIT_SHARES.items() if self.edits[name]),
        ]
        makers, weights = zip(*shares, strict=True)
        return filter(None, (make() for make in self.rng.choices(makers, weights, k=count)))

    def passage(self, source: str, draft: Essay, runs: list[list[Statement]], marked: list[Statement]) -> Sample | None:
        rng = self.rng
        own = next((number for number, run in enumerate(runs) if marked and marked[0] in run), None)
        if own is None:
            return None
        if rng.random() < 0.15 and len(runs[own]) > 3:  # A paragraph as short as a child's.
            needed = {*marked, *(each.points_to for each in marked), runs[own][0]}
            needed |= {before for before, each in zip(runs[own], runs[own][1:], strict=False) if each in marked}
            runs = [*runs[:own], [each for each in runs[own] if each in needed], *runs[own + 1 :]]
        flat = [each for run in runs for each in run]
        numbers = [number for number, run in enumerate(runs) for _ in run]
        if rng.random() < 0.08:  # An essay without paragraph breaks.
            numbers = [0] * len(flat)
        thesis = draft.thesis if draft.thesis in flat and rng.random() < 0.8 else rng.choice(runs[0])
        question = draft.question if rng.random() < 0.25 else ""
        revised = {index for index, each in enumerate(flat) if each in marked}
        found = list(passages([each.text for each in flat], numbers, revised, question, flat.index(thesis)))
        shown, indices = rng.choice(found)
        places = {thesis: len(indices)} if thesis is draft.thesis else {}
        places |= {flat[index]: place for place, index in enumerate(indices)}
        answers = [
            Answer(place, each.function, each.purpose, each.code, each.annotated, places.get(each.points_to))
            for place, each in enumerate(flat[index] for index in indices)
            if shown.revised[place]
        ]
        return Sample(source, shown._replace(sentences=self.roughened(shown.sentences)), answers)

    def roughened(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        """As a weaker writer would have typed them, now and then: errors say nothing of what a sentence does."""
        if self.rng.random() > 0.4:
            return texts
        rate = self.rng.uniform(0.02, 0.14)
        counts = (sum(self.rng.random() < rate for _ in text.split()) for text in texts)
        return tuple(self.slips.put_in(text, count, self.rng) for text, count in zip(texts, counts, strict=True))

    def revised(self, source: str) -> Sample | None:
        """A real revision, with those around it or alone."""
        draft = self.rng.choice(self.drafts[source])
        revised = [(each, run) for run in draft.paragraphs for each in run if each.revised]
        if not revised or self.rng.random() > len(revised) / 8:
            return None
        chosen, run = self.rng.choice(revised)
        others = [each for each in run if each.revised] if self.rng.random() < 0.65 else []
        return self.passage(source, draft, draft.paragraphs, [chosen, *others])

    def inserted(self) -> Sample | None:
        rng, draft = self.rng, self.rng.choice(self.labelled)
        if not draft.insertions:
            return None
        weights = [{"against": 1.6, "reword": 0.5, "padding": 0.7}.get(each.kind, 1) for each in draft.insertions]
        chosen = {id(each): each for each in rng.choices(draft.insertions, weights, k=rng.choice((1, 1, 1, 1, 2, 3)))}
        runs, marked = [list(run) for run in draft.paragraphs], []
        for insertion in chosen.values():
            run = next((run for run in runs if insertion.after in run), None)
            if run is None:
                return None
            sentence = insertion.sentence
            if rng.random() < 0.05:  # Run on, so that it is only a part of a sentence.
                sentence = replace(sentence, text=_opened(rng.choice(("and", "because", ",")), sentence.text))
            place = run.index(insertion.after) + 1
            run.insert(rng.randint(place, len(run)) if rng.random() < 0.15 else place, sentence)
            marked.append(sentence)
        if rng.random() < 0.25:
            share = rng.random()
            marked += [each for each in run if each.revised and rng.random() < share]
        return self.passage(insertion.kind if len(marked) == 1 else "several", draft, runs, marked)

    def put_back(self) -> Sample | None:
        """A writer's own sentence, as if just added."""
        rng = self.rng
        if rng.random() < 0.2:
            draft = rng.choice(self.drafts["unlabelled"])
            runs = [list(run) for run in draft.paragraphs]
            run = rng.choice(runs)
            place = rng.randrange(len(run))
            run[place] = Statement(run[place].text, (*GOOD, "neutral"))
            return self.passage("unlabelled", draft, runs, [run[place]])
        draft = rng.choice(self.labelled)
        own = [each for run in draft.paragraphs for each in run if each.revised]
        return self.passage(
            "put back", draft, draft.paragraphs, rng.sample(own, min(len(own), rng.choice((1, 1, 2, 9))))
        )

    def misplaced(self) -> Sample | None:
        """A real sentence said twice, or taken from an essay on something else."""
        rng, draft, other = self.rng, self.rng.choice(self.every_draft), self.rng.choice(self.labelled)
        runs = [list(run) for run in draft.paragraphs]
        run = rng.choice(runs)
        place = rng.randrange(len(run))
        if rng.random() < 0.25:
            said = rng.choice(run[max(0, place - 2) : place + 1])
            sentence = Statement(said.text, ("repetitive",), (), ("repeated", "paraphrase"), said)
        else:
            taken = [
                each for own in other.paragraphs for each in own if each.function in (("supports",), ("explains",))
            ]
            if not taken or other.question == draft.question or other.group == draft.group:
                return None
            sentence = Statement(rng.choice(taken).text, ("unrelated",), (), ("irrelevant", "commentary"))
        run.insert(place + 1, sentence)
        return self.passage("misplaced", draft, runs, [sentence])

    def debated(self) -> Sample | None:
        """A short argument put together from one motion's claims, with its point first, last or between."""
        rng: random.Random = self.rng
        debate: Debate = rng.choice(self.debates)
        side = rng.randrange(2)
        own, others = debate.sides[side], debate.sides[1 - side]
        if debate.evidence:
            backed, opposed = ([claim for claim in each if claim in debate.evidence] for each in (own, others))
            if not backed:
                return None
            point = Statement(claim := rng.choice(backed), ("point",), ("claim",))
            texts, functions = debate.evidence[claim], ("supports",)
            others = [text for each in opposed for text in debate.evidence[each]]
        else:
            stand, turned = re.subn(r"\b(should|is|are)\b", r"\1 not" if side else r"\1", debate.motion, count=1)
            if side and not turned:
                return None
            point = Statement(_opened(rng.choice(_CONCLUSIONS), stand), ("point",), ("claim",))
            texts, functions = own, ("supports", "explains")
        chosen = rng.sample(texts, min(len(texts), rng.randint(1, 3)))
        run = [Statement(_opened(rng.choice(_LINKS), text), functions, points_to=point) for text in chosen]
        marked = rng.choice(run)
        if others and rng.random() < 0.4:
            place = rng.randrange(len(run))
            run[place].text = _opened(rng.choice(("But", "However,", "Yet", "Still,")), chosen[place])
            run[place].function = (*functions, "answers")
            run.insert(place, Statement(_opened(rng.choice(_CONCESSIONS), rng.choice(others)), ("answers",)))
            marked = rng.choice(run)
        elif others and rng.random() < 0.6:
            marked = Statement(_opened(rng.choice(_LINKS), rng.choice(others)), ("contradicts",))
            run.insert(rng.randint(1, len(run)), marked)
        run.insert(rng.choice((0, 0, len(run), len(run), rng.randint(0, len(run)))), point)
        marked = point if rng.random() < 0.08 else marked
        return self.passage("debate", Essay("", "", debate.motion, [run], point), [run], [marked])

    def edit(self, edit: LabelledEdit) -> Sample:
        rng, old, new, effect, code = self.rng, edit.old, edit.new, edit.effect, edit.code
        if rng.random() < (0.15 if edit.annotated else 0.5):
            old, new, effect, code = new, old, tuple(OPPOSITES.get(each, each) for each in effect), ()
        if rng.random() < 0.3:  # Errors that both drafts have.
            shared = [word for word in old.split() if word in new.split()]
            for word in rng.sample(shared, min(len(shared), rng.randint(1, 4))):
                slip = self.slips.misspelt(word, rng)
                old, new = (" ".join(slip if each == word else each for each in text.split()) for text in (old, new))
        if rng.random() < 0.06:
            old, new = (re.sub(r"(?<=\w)(?=[,.;:!?]|n't|'s)", " ", text) for text in (old, new))
        opening = edit.in_opening if rng.random() < 0.8 else rng.random() < 0.3
        return Sample(edit.source, Edit(old, new, opening), [Answer(0, effect, edit.purpose, code, edit.annotated)])

    def edited(self, source: str) -> Sample | None:
        rng = self.rng
        edit = rng.choice(self.edits[source])
        if source in ("worse", "fixed", "learners") and rng.random() < 0.5:  # More errors, on the side that has them.
            side = "new" if source == "worse" else "old"
            edit = replace(edit, **{side: self.slips.put_in(getattr(edit, side), rng.randint(1, 3), rng)})
        return self.edit(edit)

    def corrupted(self) -> Sample | None:
        rng = self.rng
        text = rng.choice(self.texts)
        if not 4 < len(text.split()) < 55:
            return None
        if rng.random() < 0.2:
            text = self.slips.put_in(text, rng.randint(1, 3), rng)
        count = rng.choice((1, 1, 2, 2, 3, 3, 4, 5, 7))
        worse, purpose = text, ("grammar",)
        if count > 1 and rng.random() < 0.25:  # A tutor often rewords while correcting.
            reworded = rng.choice(self.edits[rng.choice(("reword", "tetra", "corpus"))])
            if reworded.effect == ("same",):
                text, worse = rng.sample((reworded.old, reworded.new), 2)
                count, purpose = count + 1, ("grammar", "word-usage")
        worse = self.slips.put_in(worse, count, rng)
        if worse.split() == text.split():
            return None
        return self.edit(LabelledEdit("corrupted", "", worse, text, ("corrects",), purpose))

    def unlike(self) -> Sample | None:
        """A sentence replaced by a neighbour or by a repeat of itself, or with another run on to it."""
        rng, draft = self.rng, self.rng.choice(self.labelled)
        if not draft.insertions:
            return None
        insertion = rng.choice(draft.insertions)
        old, new = insertion.after.text, insertion.sentence
        if rng.random() < 0.35:
            joined = _opened(old.rstrip(".") + rng.choice(("", "", ",", " and", ", because")), new.text)
            return self.edit(LabelledEdit("unlike", "", old, joined, ("extends",), new.purpose or CONTENT))
        if new.function == ("repetitive",):
            sides = (new.points_to or insertion.after).text, new.text
            return self.edit(LabelledEdit("unlike", "", *sides, ("same",), ("word-usage",)))
        effects = ("other", "reverses") if insertion.kind == "against" else ("other",)
        effects += ("blurs",) if insertion.kind == "padding" else ()
        return self.edit(LabelledEdit("unlike", "", old, new.text, effects, CONTENT))


_REVISED_SHARES = {"sefora": 5, "argrewrite": 4.5, "corpus": 2, "arguments": 4}
_EDIT_SHARES = {
    "sefora": 2.5, "argrewrite": 4, "corpus": 4, "iterater": 3, "tetra": 2,
    "flip": 3, "reword": 3, "worse": 1.5, "fixed": 2, "learners": 5, "vague": 0.7, "sharp": 1.3,
}  # fmt: skip
