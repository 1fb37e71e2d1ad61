"""A fine-tuned classifier, and its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from revtools.models.tuned.inputs import Example, Reader
from revtools.models.tuned.recipes import RECIPES

if TYPE_CHECKING:
    import numpy as np

    from revtools.models.tuned.network import Network

_WEIGHTS, _CONFIG, _TOKENIZER = "weights.safetensors", "encoder.json", "tokenizer.json"


@dataclass(frozen=True)
class Tuned:
    network: "Network"
    reader: Reader
    classes: list[str]
    settings: dict[str, Any]
    """What the card must hold for the model to open again, and how it was trained."""

    def probabilities(self, examples: Sequence[Example]) -> "np.ndarray":
        """A row an example, a column a class."""
        import numpy as np

        return self.network.probabilities(self.reader(examples)) if examples else np.empty((0, len(self.classes)))

    def save(self, folder: Path) -> None:
        from safetensors.torch import save

        # Written by Python, so that a full disk is an OSError and the files get the usual permissions.
        weights = {name: tensor.cpu().contiguous().clone() for name, tensor in self.network.state_dict().items()}
        (folder / _WEIGHTS).write_bytes(save(weights))
        (folder / _CONFIG).write_text(self.network.encoder.config.to_json_string(), encoding="utf-8")
        (folder / _TOKENIZER).write_text(self.reader.tokenizer.to_str(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, card: dict[str, Any], device: str) -> Self:
        from safetensors.torch import load_file
        from tokenizers import Tokenizer

        from revtools.models.tuned.encoders import untrained
        from revtools.models.tuned.network import Network

        settings = {field: card[field] for field in ("recipe", "classes", "max_tokens")}
        recipe, classes, max_tokens = settings.values()
        if not 0 < max_tokens <= RECIPES[recipe].max_tokens:
            raise ValueError(f"max_tokens cannot be {max_tokens}")
        try:
            network = Network(untrained(folder / _CONFIG), recipe, len(classes))
            network.load_state_dict(load_file(folder / _WEIGHTS))
            tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        except Exception as error:  # tokenizers raises the bare class.
            raise ValueError(str(error).partition("\n")[0].rstrip(":.")) from error
        return cls(network.to(device).eval(), Reader(tokenizer, recipe, max_tokens), list(classes), settings)
