"""One step of training, as cheap and as repeatable as the device allows."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from revtools.models.tuned.tokenising import TunedTokens

BATCH_SIZE = 16


class Stepper:
    def __init__(self, network: nn.Module, rate: float, head_rate: float, clip: float | None = None) -> None:
        self.network, self.clip = network, clip
        self.half = has_bfloat16(network.device)
        parts = [(network.encoder, rate), (network.head, head_rate)]
        self.optimizer = torch.optim.Adam([{"params": part.parameters(), "lr": lr} for part, lr in parts], fused=True)

    def __call__(self, batch: Sequence[TunedTokens], targets: Tensor, weights: Tensor) -> None:
        logits = self.network(batch, self.half)
        losses = nn.functional.cross_entropy(logits, targets.to(logits.device), reduction="none")
        (losses * weights.to(logits.device)).mean().backward()
        if self.clip:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.clip)
        self.optimizer.step()
        self.optimizer.zero_grad()


def shuffled(indices: Sequence[int]) -> list[int]:
    return [indices[place] for place in torch.randperm(len(indices)).tolist()]


def batches(indices: Sequence[int]) -> list[list[int]]:
    order = shuffled(indices)
    cut = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
    # Batch norm cannot take one example alone.
    if len(cut) > 1 and len(cut[-1]) == 1:
        cut[-2:] = [cut[-2] + cut[-1]]
    return cut


def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


@contextmanager
def repeatable(seed: int, device: str) -> Iterator[None]:
    """Seed torch for the block, and leave the caller's generators and settings as they were."""
    with ExitStack() as stack:
        stack.enter_context(torch.random.fork_rng(devices=[torch.cuda.current_device()] if device == "cuda" else []))
        torch.manual_seed(seed)
        if device == "cuda":
            # The fused kernels sum gradients in any order, and cuDNN's plans anew for every length: 8x slower.
            stack.enter_context(sdpa_kernel(SDPBackend.MATH))
            strict = torch.are_deterministic_algorithms_enabled()
            lenient = torch.is_deterministic_algorithms_warn_only_enabled()
            stack.callback(torch.use_deterministic_algorithms, strict, warn_only=lenient)
            torch.use_deterministic_algorithms(True, warn_only=True)
        yield


class _SomeRows(nn.Module):  # type: ignore[misc]
    def __init__(self, table: nn.Embedding, rows: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(table.weight.detach()[rows])
        self.places = torch.zeros(table.num_embeddings, dtype=torch.long, device=rows.device)
        self.places[rows] = torch.arange(len(rows), device=rows.device)

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(self.places[ids], self.weight)


@contextmanager
def only_words_in(network: nn.Module, examples: Sequence[TunedTokens]) -> Iterator[None]:
    """Train only the word vectors that the examples use.

    Adam never moves a weight whose gradient is always zero, so the result is the same, and the others are nearly half
    of a small encoder's weights.
    """
    table = network.encoder.get_input_embeddings()
    if type(table) is not nn.Embedding:
        yield
        return
    rows = torch.tensor(sorted({token for tokens in examples for token in tokens.ids}), device=network.device)
    used = _SomeRows(table, rows)
    network.encoder.set_input_embeddings(used)
    try:
        yield
    finally:
        table.weight.detach()[rows] = used.weight.detach()
        network.encoder.set_input_embeddings(table)
