"""An encoder, mean pooling and a head."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from revtools.models.tuned.inputs import Tokens
from revtools.models.tuned.recipes import RecipeName

# A CPU pays for every padded token and a GPU for every pass, so a CPU takes small groups of like length.
_TOKENS_A_PASS = {"cpu": 640}
_TOKENS_A_GPU_PASS = 16_384


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: PreTrainedModel, recipe: RecipeName, classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        width = encoder.config.hidden_size
        if recipe == "liu":
            layers = [nn.BatchNorm1d(width), nn.ReLU(), nn.Dropout(0.5), nn.Linear(width, classes - (classes == 2))]
        else:
            layers = [nn.Dropout(0.1), nn.Linear(width, classes)]
        self.head = nn.Sequential(*layers)

    @property
    def device(self) -> torch.device:
        return self.head[-1].weight.device

    def forward(self, batch: Sequence[Tokens], half: bool = False) -> Tensor:
        return self.logits(self.pooled(batch, half))

    def logits(self, pooled: Tensor) -> Tensor:
        scores = self.head(pooled)
        # A softmax over (0, x) is the sigmoid of x.
        return nn.functional.pad(scores, (1, 0)) if scores.shape[1] == 1 else scores

    def pooled(self, batch: Sequence[Tokens], half: bool = False) -> Tensor:
        """A vector an example. `half` lets the encoder multiply in bfloat16."""
        order = sorted(range(len(batch)), key=lambda index: -len(batch[index].ids))
        budget = _TOKENS_A_PASS.get(self.device.type, _TOKENS_A_GPU_PASS)
        vectors, start = [], 0
        with torch.autocast("cuda" if self.device.type == "cuda" else "cpu", torch.bfloat16, enabled=half):
            while start < len(order):
                length = len(batch[order[start]].ids)
                group = order[start : start + max(1, budget // length)]
                vectors.append(self.encode([batch[index] for index in group], length))
                start += len(group)
        return torch.cat(vectors)[np.argsort(order)]

    def encode(self, batch: Sequence[Tokens], length: int) -> Tensor:
        """One pass through the encoder, padded to `length`."""
        config = self.encoder.config
        table = np.zeros((4, len(batch), length), np.int64)
        table[0] = getattr(config, "pad_token_id", None) or 0
        for row, (ids, segments, count) in enumerate(batch):
            table[:2, row, : len(ids)] = ids, segments
            table[2, row, : len(ids)] = 1
            table[3, row, :count] = 1
        tokens, types, attended, pooled = torch.from_numpy(table).to(self.device)
        extra = {"token_type_ids": types} if getattr(config, "type_vocab_size", 0) > 1 else {}
        states = self.encoder(input_ids=tokens, attention_mask=attended, **extra)[0].float()
        return (states * pooled[..., None]).sum(1) / pooled.sum(1, keepdim=True)

    def probabilities(self, batch: Sequence[Tokens]) -> np.ndarray:
        with torch.inference_mode(), _tensor_cores(self.device):
            return np.asarray(self(batch).cpu().double().softmax(1).numpy())


@contextmanager
def _tensor_cores(device: torch.device) -> Iterator[None]:
    """TF32 rounds eight times finer than bfloat16 and cannot overflow, so labels stay those of the CPU."""
    if device.type != "cuda":
        yield
        return
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("high")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)
