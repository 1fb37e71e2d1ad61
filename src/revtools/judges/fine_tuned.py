"""The recipes that fine-tune a whole encoder. torch and transformers load only when a model is fitted or opened."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from revtools.contexts.pair import Pair
from revtools.errors import UsageError
from revtools.judges.recipe import Classifier, Recipe, Setup, TrainingData
from revtools.models.devices import require_torch
from revtools.models.heads import Array
from revtools.models.store import Card
from revtools.models.tuned.tokenising import Example
from revtools.records import Revision

if TYPE_CHECKING:
    from revtools.models.tuned.network import TunedNetwork

_PAIRS_A_GPU_BATCH = 64


class Tuned(Classifier):
    def __init__(self, recipe: Recipe, card: Card, network: "TunedNetwork") -> None:
        super().__init__(recipe, card)
        self.network = network
        self.workers = 1 if self.setup.device == "cpu" else _PAIRS_A_GPU_BATCH

    def probabilities(self, examples: Sequence[Example]) -> Array:
        return self.network.probabilities(examples)

    def save(self, folder: Path) -> None:
        self.network.save(folder)


class Finetune(Recipe):
    contexts: tuple[str, ...] = ("related",)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        require_torch("a fine-tuned model", "Use the fast recipe", ("torch", "transformers"))
        if setup.epochs is not None and setup.epochs < 1:
            raise UsageError(f"--epochs must be at least 1, not {setup.epochs}.")

    @staticmethod
    def network_class() -> type["TunedNetwork"]:
        from revtools.models.tuned.marked import MarkedNetwork

        return MarkedNetwork

    def examples(self, pair: Pair, revisions: Sequence[Revision]) -> list[Example]:
        return [
            Example(each["op"], each["old"], each["new"], " ".join(pair.text(each, k) for k in self.setup.contexts))
            for each in revisions
        ]

    def fit(self, data: TrainingData) -> Tuned:
        setup, classes = self.setup, sorted(set(data.labels))
        targets = [classes.index(label) for label in data.labels]
        network, facts = self.network_class().fitted(
            data.examples, targets, data.weights, data.groups, setup.pretrained, setup.epochs, setup.seed, setup.device
        )
        return Tuned(self, {"classes": classes} | facts, network)

    def load(self, folder: Path, card: Card) -> Tuned:
        network = self.network_class().opened(folder, len(card["classes"]), card["max_tokens"], self.setup.device)
        # Where a card does not say, an encoder of the user's choice may know other languages.
        return Tuned(self, {"english_only": card["encoder"] == network.default_encoder} | card, network)


class Liu(Finetune):
    contexts = ("short",)

    @staticmethod
    def network_class() -> type["TunedNetwork"]:
        from revtools.models.tuned.liu import LiuNetwork

        return LiuNetwork
