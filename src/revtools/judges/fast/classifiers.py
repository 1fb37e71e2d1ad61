"""The fast recipe's models. Blocks and penalties were chosen by cross-validation on ArgRewrite and our corpus."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from revtools.contexts.pair import Pair
from revtools.errors import UsageError
from revtools.judges.fast.features import Features
from revtools.judges.label_sets import Fields
from revtools.judges.recipe import Classifier, Judgement, Recipe, TrainingData
from revtools.labels import Scheme, quality_of
from revtools.models.heads import Array, Block, Blocks, Head, fit_head, save_heads
from revtools.models.store import Card
from revtools.records import Revision, judged_text, label_of

_START_SCALE = 4


class Plan(NamedTuple):
    c: float
    block_scale: dict[str, float]
    """The blocks that a head reads. `context` stands for each of the model's contexts."""

    def fit(self, examples: Sequence[Blocks], answers: Array, classes: int, weights: Array, among: Array) -> Head:
        """A head for the examples whose numbers are in `among`."""
        offered = examples[among[0]] if len(among) else {}
        scales = {name: scale for name, scale in self.block_scale.items() if name != "context"}
        if "context" in self.block_scale:
            scales |= {name: self.block_scale["context"] for name in offered if name.startswith("context")}
        scales = {
            name: scale
            for name, scale in (scales | {"start": _START_SCALE}).items()
            if name in offered and len(offered[name].values)
        }
        return fit_head([examples[n] for n in among], answers[among], classes, weights[among], scales, self.c)


def _plan(c: float, *whole: str, **scaled: float) -> Plan:
    return Plan(c, dict.fromkeys(whole, 1.0) | {name.replace("_", " "): scale for name, scale in scaled.items()})


class Linear(Classifier):
    example = staticmethod(Features.for_quality)
    workers = 2  # A table's record holds one edit, which keeps one core busy.
    starts_from = ("quality", "rer")
    """The folder and the target of the bundled model to build on."""
    format1_classes: Sequence[str] = ()
    """Those of a starting model whose card does not say."""

    def __init__(self, recipe: Recipe, card: Card, heads: dict[str, Head], start: "Linear | None" = None) -> None:
        """The opinion of `start` is one more feature. It is saved along, so that this model stays as it is."""
        super().__init__(recipe, card)
        self.heads, self.start, self.explains = heads, start, False

    @classmethod
    def fitted(cls, recipe: Recipe, data: TrainingData, start: "Linear | None") -> Self:
        card = {"encoder": recipe.setup.encoder.name, "classes": recipe.setup.label_set.ordered(data.labels)}
        model = cls(recipe, card, {}, start)
        model.heads = model.learn(data._replace(examples=[model.informed(example) for example in data.examples]))
        model.card["features"] = model.features()
        if start:
            model.card["start"] = {"classes": start.classes, "features": start.features()}
            model.card["training"] = {"started_from": "the bundled model", "drafts": start.card["training"]["drafts"]}
        return model

    @abstractmethod
    def learn(self, data: TrainingData) -> dict[str, Head]: ...

    @abstractmethod
    def head_for(self, example: Blocks, label: str) -> tuple[Head, int]:
        """The head that decides on a label, and its column for it."""

    def answer(self, example: Blocks) -> Array:
        return self.head_for(example, self.classes[0])[0].probabilities(example)

    def explaining(self) -> Self:
        if any(head.weights and not head.means for head in self.heads.values()):
            raise UsageError("--explain needs the average of each feature, which this model lacks. Train it again.")
        self.explains = True
        return self

    def predict(self, examples: Sequence[Blocks], revisions: Sequence[Revision], scheme: Scheme) -> list[Fields]:
        predictions = super().predict(examples, revisions, scheme)
        for example, fields in zip(examples, predictions, strict=True):
            if self.explains and (label := label_of(fields, self.target)):
                head, column = self.head_for(example, label)
                fields["features"] = {self.target: head.heaviest(self.informed(example), column)}
        return predictions

    @property
    def outputs(self) -> int:
        """How many classes each head has."""
        return len(self.classes)

    def features(self) -> dict[str, list[str]]:
        return {block: list(names) for head in self.heads.values() for block, names in head.names.items()}

    def probabilities(self, examples: Sequence[Blocks]) -> Array:
        return np.array([self.answer(self.informed(example)) for example in examples])

    def informed(self, example: Blocks) -> Blocks:
        """An example as this model's heads see it."""
        if not self.start:
            return example
        return _with_opinion(example, self.start.classes, self.start.answer(example))

    def save(self, folder: Path) -> None:
        save_heads(folder / "heads.npz", self.heads)
        if self.start:
            save_heads(folder / "start.npz", self.start.heads)

    def judge(self, pair: Pair, revisions: Sequence[Revision], scheme: Scheme | None = None) -> Judgement:
        judgement = super().judge(pair, revisions, scheme)
        if self.setup.label_set.needs_context and "related" in self.setup.contexts:
            for number, fields in judgement.revisions.items():
                fields |= _cited_sentences(pair, revisions[number], fields.get("rer"))
        return judgement


def _with_opinion(example: Blocks, classes: Sequence[str], probabilities: Array, name: str = "start") -> Blocks:
    opinion = np.log(probabilities + 0.01)
    return {**example, name: Block(opinion - opinion.mean(), tuple(classes))}


def _cited_sentences(pair: Pair, revision: Revision, code: str | None) -> dict[str, int]:
    """The claim that the revision serves and, if it says something again, the sentence that said it."""
    if not (indices := pair.indices(revision, "related")):
        return {}
    if code not in QUESTIONS["again"][0]:
        return {"serves": indices[0]}
    meaning = pair.encoder.read([judged_text(revision), *(pair.draft(revision).sentences[i] for i in indices)]).meaning
    return {"serves": indices[0], "repeats": indices[int((meaning[1:] @ meaning[0]).argmax())]}


class ByOperation(Linear):
    """For purposes: one head for modifications, and one for whole sentences."""

    example = staticmethod(Features.for_purpose)
    starts_from = ("purpose", "purpose")
    format1_classes = "grammar word-usage organization claim reasoning evidence rebuttal precision general".split()
    emphasis = -0.4
    plans = (
        _plan(0.01, "operation", "sentence", "signals", "part", "place", "setting", "context"),
        _plan(0.03, "edit", "edit signals", "part", edit_meaning=0.25, context=0.5),
    )

    def __init__(self, recipe: Recipe, card: Card, heads: dict[str, Head], start: Linear | None = None) -> None:
        super().__init__(recipe, card, heads, start)
        # Some cards do not list their operations, but a head that had no examples has only a flat bias.
        for name, operations in (("whole", ("add", "delete")), ("edit", ("modify",))):
            if name in heads and not heads[name].weights and not np.ptp(heads[name].bias):
                self.unseen = operations

    def learn(self, data: TrainingData) -> dict[str, Head]:
        answers = np.array([self.classes.index(label) for label in data.labels])
        is_edit = np.array(["edit" in example for example in data.examples])
        # A class's probability is weighed by a power of its share, so that rare ones get named too.
        emphasis = (np.bincount(answers, data.weights) / data.weights.sum()) ** self.emphasis
        self.card |= {"emphasis": emphasis.round(3).tolist(), "content_above": 0.45}
        whole = self.plans[0].fit(data.examples, answers, self.outputs, data.weights, np.flatnonzero(~is_edit))
        examples = [self.with_sentence_opinion(example, whole) for example in data.examples]
        edit = self.plans[1].fit(examples, answers, self.outputs, data.weights, np.flatnonzero(is_edit))
        return {"whole": whole, "edit": edit}

    def informed(self, example: Blocks) -> Blocks:
        example = super().informed(example)
        return self.with_sentence_opinion(example, self.heads["whole"]) if self.heads else example

    def with_sentence_opinion(self, example: Blocks, whole: Head) -> Blocks:
        """What a modified sentence would be if it had been added whole."""
        if "edit" not in example or "as a whole" not in self.plans[1].block_scale:
            return example
        return _with_opinion(example, self.classes, whole.probabilities(example), "as a whole")

    def head_for(self, example: Blocks, label: str) -> tuple[Head, int]:
        return self.heads["edit" if "edit" in example else "whole"], self.classes.index(label)


class Tags(ByOperation):
    """Nothing is known of a user's own labels, so it also reads the vectors. Chosen by cross-validation on Re3-Sci."""

    example = staticmethod(Features.for_tag)
    emphasis = -0.3
    plans = (
        _plan(
            0.01, "operation", "sentence", "signals", "part", "place", "setting", "context",
            meaning=0.5, form=0.5, words=0.2,
        ),
        _plan(
            0.01, "edit signals", "part", edit=2, characters=2, as_a_whole=2, edit_meaning=0.25, edit_form=0.25,
            meaning=0.15, signals=0.5, sentence=0.5, context=0.5,
        ),
    )  # fmt: skip


# Each has the codes that a yes gives to evidence and to reasoning, so both purposes teach every head. Saved models
# know their heads by these names.
QUESTIONS = {
    "astray": (("irrelevant", "commentary"), _plan(0.3, "context", "novelty", "purpose", sentence=0.5)),
    "again": (
        ("repeated", "paraphrase"),
        _plan(0.3, "context", "novelty", "purpose", "operation", "echo", signals=0.3),
    ),
    "slight": (("minimal", "minimal"), _plan(0.3, "change", "operation", sentence=0.3)),
    "good": (
        ("relevant", "lce"),
        _plan(0.01, "operation", "sentence", "signals", "novelty", purpose=3, form=0.3, meaning=0.3, context=0.2),
    ),
    "stock": (("non-text-based", "generic"), _plan(0.1, "sentence", "signals", "novelty")),
}
_OTHERWISE = ("non-text-based", "not-lce")


class Questions(Linear):
    """For codes: it asks QUESTIONS in turn, each of its own head, and the first yes settles the code."""

    format1_classes = (
        "relevant irrelevant repeated non-text-based minimal lce not-lce paraphrase generic commentary".split()
    )
    outputs = 2

    def learn(self, data: TrainingData) -> dict[str, Head]:
        self.card["classes"] = self.classes = list(self.format1_classes)
        heads, unsettled = {}, np.ones(len(data.labels), bool)
        for question, (codes, plan) in QUESTIONS.items():
            yes = np.isin(data.labels, [code for code in codes if code not in _OTHERWISE])
            heads[question] = plan.fit(data.examples, yes.astype(int), 2, data.weights, np.flatnonzero(unsettled))
            unsettled &= ~yes
        return heads

    def answer(self, example: Blocks) -> Array:
        probabilities, left, column = np.zeros(len(self.classes)), 1.0, 0 if example["purpose"].values[0] else 1
        for question, (codes, _) in QUESTIONS.items():
            no, yes = self.heads[question].probabilities(example)
            probabilities[self.classes.index(codes[column])] += left * yes
            left *= no
        probabilities[self.classes.index(_OTHERWISE[column])] += left
        return probabilities

    def head_for(self, example: Blocks, label: str) -> tuple[Head, int]:
        if label in _OTHERWISE:  # What is left when it is not good.
            return self.heads["good"], 0
        return next(self.heads[question] for question, (codes, _) in QUESTIONS.items() if label in codes), 1


# What makes a sentence good to add makes it bad to delete.
_FLIPPED_FOR_DELETION = ("sentence", "signals", "form", "meaning", "passage", "echo", "novelty", "purpose", "context")
_VECTORS = ("form", "meaning", "passage")
_INNER_FOLDS = 4


class OneHead(Linear):
    """For quality, under one scheme."""

    plan = _plan(
        0.01, "sentence", "signals", "novelty", "context",
        operation=2, change=2, purpose=2, form=0.2, meaning=0.4, passage=0.4, echo=0.5,
    )  # fmt: skip

    def informed(self, example: Blocks) -> Blocks:
        op = "delete" if example["operation"].values[0] else "add"
        if self.start:
            good = np.array([quality_of(code, op, self.setup.scheme) == "successful" for code in self.start.classes])
            codes = self.start.answer(example)
            example = _with_opinion(example, self.classes, np.array([codes[~good].sum(), codes[good].sum()]))
        if quality_of("lce", op, self.setup.scheme) == "successful":
            return example
        return {
            name: block._replace(values=-block.values) if name.split()[0] in _FLIPPED_FOR_DELETION else block
            for name, block in example.items()
        }

    def learn(self, data: TrainingData) -> dict[str, Head]:
        """How far to trust the vectors differs between corpora: they carry what is said, but also who says it.

        So a cross-validation within the training data settles that, and the penalty.
        """
        from sklearn.model_selection import GroupKFold

        examples, answers = data.examples, np.array([self.classes.index(label) for label in data.labels])
        # The classes weigh the same, or a cautious head would give every revision the commoner verdict.
        weights = data.weights * (data.weights.sum() / 2 / np.bincount(answers, data.weights))[answers]

        def loss(plan: Plan) -> float:
            total = 0.0
            for taught, held_out in GroupKFold(_INNER_FOLDS).split(answers, groups=data.groups):
                head = plan.fit(examples, answers, 2, weights, taught)
                total -= sum(weights[n] * np.log(head.probabilities(examples[n])[answers[n]] + 0.01) for n in held_out)
            return total

        c, usual = self.plan
        choices = usual, usual | {"passage": 1}, {name: scale for name, scale in usual.items() if name not in _VECTORS}
        plans = [Plan(each, scales) for each in (c, c / 4) for scales in choices]
        best = min(plans, key=loss) if len(set(data.groups)) >= _INNER_FOLDS else self.plan
        return {"quality": best.fit(examples, answers, 2, weights, np.arange(len(answers)))}

    def head_for(self, example: Blocks, label: str) -> tuple[Head, int]:
        return self.heads["quality"], self.classes.index(label)
