"""An encoder, mean pooling and a head."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import PreTrainedModel

from revtools.models.devices import turn_on
from revtools.models.heads import Array
from revtools.models.tuned.pretrained import pretrained, quiet, untrained
from revtools.models.tuned.stepping import BATCH_SIZE, only_words_in, repeatable
from revtools.models.tuned.tokenising import Example, Reader, TunedTokens

_WEIGHTS, _CONFIG, _TOKENIZER = "weights.safetensors", "encoder.json", "tokenizer.json"
# A CPU pays for every padded token and a GPU for every pass, so a CPU takes small groups of like length.
_TOKENS_A_PASS = {"cpu": 640}
_TOKENS_A_GPU_PASS = 16_384
_FIXED_TOKENS, _FIXED_STEP = 8192, 64


class TunedNetwork(nn.Module):  # type: ignore[misc]
    default_encoder: str
    max_tokens: int
    marked: bool

    def __init__(self, encoder: PreTrainedModel, tokenizer: Tokenizer, classes: int, max_tokens: int) -> None:
        super().__init__()
        self.encoder, self.reader = encoder, Reader(tokenizer, self.marked, max_tokens)
        self.head = nn.Sequential(*self.layers(encoder.config.hidden_size, classes))
        self._waiting: deque[tuple[list[TunedTokens], Future[Array]]] = deque()

    def layers(self, width: int, classes: int) -> list[nn.Module]:
        raise NotImplementedError

    def learn(
        self, tokens: Sequence[TunedTokens], targets: Tensor, weights: Tensor, groups: Sequence[str], epochs: int | None
    ) -> dict[str, Any]:
        """Returns what the card should say of the training."""
        raise NotImplementedError

    @classmethod
    def pretrained(cls, name: str, classes: int, device: str) -> Self:
        encoder, tokenizer = pretrained(name)
        # RoBERTa's first two positions are reserved. Encoders with relative positions give no number, or -1.
        positions = getattr(encoder.config, "max_position_embeddings", 0)
        network = cls(encoder, tokenizer, classes, min(cls.max_tokens, positions - 2 if positions > 0 else 2**31))
        return network.to(device)  # type: ignore[no-any-return]

    @classmethod
    def fitted(
        cls,
        examples: Sequence[Example],
        targets: Sequence[int],
        weights: Array,
        groups: Sequence[str],
        name: str | None,
        epochs: int | None,
        seed: int,
        device: str,
    ) -> tuple[Self, dict[str, Any]]:
        """Fine-tune a hub model or a folder. Where examples are held out, those of one group stay together."""
        name = name or cls.default_encoder
        with turn_on(device), repeatable(seed, device), quiet():
            network = cls.pretrained(name, max(targets) + 1, device)
            tokens, scaled = network.reader(examples), torch.tensor(weights / weights.mean(), dtype=torch.float32)
            with only_words_in(network, tokens):
                facts = network.learn(tokens, torch.tensor(targets), scaled, groups, epochs)
        known_as = Path(name).resolve().name if Path(name).is_dir() else name  # A card gives away no path.
        card = {"encoder": known_as, "max_tokens": network.reader.max_tokens, "batch_size": BATCH_SIZE}
        return network.eval(), card | facts

    def save(self, folder: Path) -> None:
        with turn_on(self.device.type):
            weights = {name: tensor.cpu().contiguous().clone() for name, tensor in self.state_dict().items()}
        # Written by Python, so that a full disk is an OSError and the files get the usual permissions.
        (folder / _WEIGHTS).write_bytes(save(weights))
        (folder / _CONFIG).write_text(self.encoder.config.to_json_string(), encoding="utf-8")
        (folder / _TOKENIZER).write_text(self.reader.tokenizer.to_str(), encoding="utf-8")

    @classmethod
    def opened(cls, folder: Path, classes: int, max_tokens: int, device: str) -> Self:
        """Open what `save` wrote, offline. A damaged file raises ValueError."""
        if not 0 < max_tokens <= cls.max_tokens:
            raise ValueError(f"max_tokens cannot be {max_tokens}")
        try:
            network = cls(
                untrained(folder / _CONFIG), Tokenizer.from_file(str(folder / _TOKENIZER)), classes, max_tokens
            )
            network.load_state_dict(load_file(folder / _WEIGHTS))
        except Exception as error:  # tokenizers raises the bare class.
            raise ValueError(str(error).partition("\n")[0].rstrip(":.")) from error
        with turn_on(device):
            return network.to(device).eval()  # type: ignore[no-any-return]

    @property
    def device(self) -> torch.device:
        return self.head[-1].weight.device

    def forward(self, batch: Sequence[TunedTokens], half: bool = False) -> Tensor:
        return self.logits(self.pooled(batch, half))

    def logits(self, pooled: Tensor) -> Tensor:
        scores = self.head(pooled)
        # A softmax over (0, x) is the sigmoid of x.
        return nn.functional.pad(scores, (1, 0)) if scores.shape[1] == 1 else scores

    def pooled(self, batch: Sequence[TunedTokens], half: bool = False) -> Tensor:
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

    def encode(self, batch: Sequence[TunedTokens], length: int) -> Tensor:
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

    def probabilities(self, examples: Sequence[Example]) -> Array:
        """A row an example, a column a class."""
        if self.device.type != "cpu":
            return self.in_shared_passes(self.reader(examples), self.device.type)
        with torch.inference_mode():
            return np.asarray(self(self.reader(examples)).double().softmax(1).numpy())

    def in_shared_passes(self, tokens: list[TunedTokens], device: str) -> Array:
        """Whichever thread gets the device serves all that are waiting for it. None waits for more to come."""
        own: Future[Array] = Future()
        self._waiting.append((tokens, own))
        with turn_on(device), torch.inference_mode(), _tensor_cores(self.device):
            jobs = [] if own.done() else [self._waiting.popleft() for _ in range(len(self._waiting))]
            try:
                rows = iter(self._in_fixed_shapes([each for batch, _ in jobs for each in batch]))
                for batch, future in jobs:
                    future.set_result(np.array([next(rows) for _ in batch]))
            except BaseException as error:
                for _, future in jobs:
                    future.set_exception(error)
            return own.result()

    def _in_fixed_shapes(self, batch: Sequence[TunedTokens]) -> list[Array]:
        """An example's length alone decides the shape of its pass, and so the kernels and how they round."""

        def length(index: int) -> int:
            return min(-(-len(batch[index].ids) // _FIXED_STEP) * _FIXED_STEP, self.reader.max_tokens)

        found: dict[int, Array] = {}
        for width, group in groupby(sorted(range(len(batch)), key=length), length):
            members, rows = list(group), _FIXED_TOKENS // width
            # One short row at least, because transformers takes other kernels for a batch without padding.
            filler = TunedTokens(batch[members[0]].ids[:1], [0], 1)
            for start in range(0, len(members), rows - 1):
                taken = members[start : start + rows - 1]
                pooled = self.encode([batch[index] for index in taken] + [filler] * (rows - len(taken)), width)
                found.update(zip(taken, self.logits(pooled).cpu().double().softmax(1).numpy(), strict=False))
        return [found[index] for index in range(len(batch))]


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
