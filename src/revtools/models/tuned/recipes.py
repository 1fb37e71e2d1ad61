"""What sets the two fine-tuned recipes apart."""

from dataclasses import dataclass
from typing import Literal

RecipeName = Literal["liu", "finetune"]

BATCH_SIZE = 16


@dataclass(frozen=True)
class Recipe:
    encoder: str
    epochs: int
    max_tokens: int


RECIPES: dict[RecipeName, Recipe] = {
    "liu": Recipe("distilbert/distilroberta-base", epochs=5, max_tokens=512),
    "finetune": Recipe("sentence-transformers/all-MiniLM-L6-v2", epochs=4, max_tokens=256),
}
