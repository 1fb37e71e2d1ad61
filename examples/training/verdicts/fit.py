"""Train the cross-encoder. It takes minutes on a GPU, and hours on a CPU.

python fit.py material.pickle PRETRAINED_FOLDER OUT.npz
"""

import argparse
import json
import pickle
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from sampling import Sample, Sampler
from tokenizers import Tokenizer
from torch.nn import functional
from torch.utils.data import DataLoader

from revtools.labels import CODES, PURPOSES
from revtools.models.cross_network import forward
from revtools.models.cross_tokens import EFFECTS, FUNCTIONS, marked_tokens
from revtools.models.passages import Edit

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HEADS = {"kind": None, "purpose": PURPOSES, "annotated": PURPOSES, "code": CODES}
WEIGHTS = {"kind": 1, "purpose": 0.4, "annotated": 0.4, "code": 0.25, "pointer": 0.4}
POINTER_WIDTH = 64
SMOOTHING = 0.04
DRAWS_A_CHUNK = 1000
Batch = dict[str, torch.Tensor]


def batch_of(rows: list[tuple[Sample, object]]) -> Batch:
    width = -(-max(len(tokens.ids) for _, tokens in rows) // 8) * 8
    ids, marks = np.zeros((2, len(rows), width), np.int64)
    pooling = np.zeros((len(rows), max(len(tokens.groups) for _, tokens in rows), width), np.float32)
    answers = defaultdict(list)
    for row, (example, tokens) in enumerate(rows):
        ids[row, : len(tokens.ids)], marks[row, : len(tokens.ids)] = tokens.ids, tokens.marks
        for number, places in enumerate(tokens.groups):
            pooling[row, number, places] = 1 / len(places)
        is_edit = isinstance(example.shown, Edit)
        for each in example.answers:
            given = {
                "annotated": each.purpose * each.annotated,
                "kind": each.kind,
                "purpose": each.purpose,
                "code": each.code,
            }
            for head, classes in HEADS.items():
                answers[head].append([name in given[head] for name in classes or (EFFECTS if is_edit else FUNCTIONS)])
            answers["pointer"].append([number == each.points_to for number in range(pooling.shape[1])])
            for name, value in (("row", row), ("group", each.group), ("is_edit", is_edit)):
                answers[name].append(value)
    arrays = {"ids": ids, "marks": marks, "pooling": pooling, **answers}
    return {name: torch.as_tensor(each) for name, each in arrays.items()}


class Chunks:
    """Each item is a shuffled list of batches, whose examples are of like length."""

    def __init__(self, examples: Sampler, tokenizer: Tokenizer, count: int, seed: int, tokens: int) -> None:
        self.examples, self.tokenizer, self.count, self.seed, self.tokens = examples, tokenizer, count, seed, tokens

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, number: int) -> list[tuple[dict[str, np.ndarray], list[str]]]:
        drawn = self.examples.draw(DRAWS_A_CHUNK, 10_000 * self.seed + number)
        rows = sorted(
            ((each, marked_tokens(self.tokenizer, each.shown)) for each in drawn), key=lambda row: -len(row[1].ids)
        )
        batches = []
        while rows:
            size = min(self.tokens // len(rows[0][1].ids), self.tokens // 80)
            taken, rows = rows[:size], rows[size:]
            sources = [each.source + " edit" * isinstance(each.shown, Edit) for each, _ in taken for _ in each.answers]
            batches.append(({name: each.numpy() for name, each in batch_of(taken).items()}, sources))
        random.Random(number).shuffle(batches)
        return batches

    def batches(self, workers: int) -> Iterator[tuple[float, Batch, list[str]]]:
        for number, chunk in enumerate(DataLoader(self, None, num_workers=workers, collate_fn=list)):
            for place, (batch, sources) in enumerate(chunk):
                on_device = {name: torch.from_numpy(each).to(DEVICE) for name, each in batch.items()}
                yield (number + place / len(chunk)) / self.count, on_device, sources


def load(file: Path) -> Batch:
    weights = {name: torch.from_numpy(array).to(DEVICE) for name, array in np.load(file).items()}
    width = weights["words"].shape[1]
    shapes = {f"readout.{head}": (2, 2 * width + 1, len(classes or EFFECTS)) for head, classes in HEADS.items()}
    shapes["readout.pointer"] = (2, width, POINTER_WIDTH)
    return {name: torch.randn(shape, device=DEVICE) * 0.01 for name, shape in shapes.items()} | weights


def save(weights: Batch, file: Path) -> None:
    np.savez(file, **{name: each.detach().cpu().numpy() for name, each in weights.items()})


def scores_of(weights: Batch, batch: Batch, dropout: float = 0) -> Batch:
    def linear(name: str, inputs: torch.Tensor) -> torch.Tensor:
        return functional.linear(inputs, weights[f"{name}.weight"], weights[f"{name}.bias"])

    ids, rows = batch["ids"], batch["row"]
    with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
        words = weights["words"][ids] * weights["words.scale"][ids]
        states = forward(weights, linear, words, batch["marks"], ids > 0, dropout).float()
    groups = batch["pooling"] @ states
    own = groups[rows, batch["group"]]
    features = torch.cat([own, states[rows, 0], torch.ones_like(own[:, :1])], 1)
    scores = {head: torch.where(batch["is_edit"][:, None], *(features @ weights[f"readout.{head}"])) for head in HEADS}
    asking, answering = weights["readout.pointer"]
    pointer = torch.einsum("ad,agd->ag", own @ asking, (groups @ answering)[rows])
    absent = (batch["pooling"].sum(-1)[rows] == 0).scatter(1, batch["group"][:, None], True)
    return scores | {"pointer": pointer.masked_fill(absent, -1e4)}


def loss_of(scores: Batch, batch: Batch) -> torch.Tensor:
    """Any of an answer's choices is right. An example weighs as the square root of its number of answers."""
    share = torch.bincount(batch["row"], minlength=len(batch["ids"]))[batch["row"]] ** -0.5
    total = 0
    for head, weight in WEIGHTS.items():
        logs, right = scores[head].log_softmax(-1), batch[head]
        loss = -logs.masked_fill(~right, -1e4).logsumexp(-1).clamp(min=-30)
        loss = loss if head == "pointer" else (1 - SMOOTHING) * loss - SMOOTHING * logs.mean(-1)
        total = total + weight * (loss * right.any(-1) * share).sum()
    return total / len(batch["ids"])


def report(weights: Batch, chunks: Chunks, workers: int) -> dict[str, float]:
    hits = defaultdict(list)
    with torch.no_grad():
        for _, batch, sources in chunks.batches(workers):
            for head, scores in scores_of(weights, batch).items():
                right = batch[head].gather(1, scores.argmax(1, keepdim=True))[:, 0].tolist()
                for source, hit, known in zip(sources, right, batch[head].any(1).tolist(), strict=True):
                    if known:
                        hits[source if head == "kind" else head.upper()].append(hit)
    return {name: round(float(np.mean(each)), 3) for name, each in sorted(hits.items())}


def main(options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    torch.backends.cuda.enable_cudnn_sdp(False)  # It compiles anew for every length.
    material = pickle.loads(options.material.read_bytes())
    tokenizer = Tokenizer.from_file(str(options.pretrained / "tokenizer.json"))
    weights = load(options.start or options.pretrained / "weights.npz")
    learned = {name: each.requires_grad_() for name, each in weights.items() if not name.startswith("words")}
    is_new = [name.startswith(("readout", "marks")) for name in learned]
    groups = [
        {"params": [each for each, new in zip(learned.values(), is_new, strict=True) if new == wanted], "peak": rate}
        for wanted, rate in ((False, options.rate), (True, 4 * options.rate))
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    chunks = Chunks(Sampler(material, False), tokenizer, options.draws // DRAWS_A_CHUNK, options.seed, options.tokens)
    began = time.time()
    for step, (done, batch, _) in enumerate(chunks.batches(options.workers)):
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / 0.06 + 0.01, 1 - done)
        loss = loss_of(scores_of(weights, batch, options.dropout), batch)
        (loss * len(batch["ids"]) * 100 / options.tokens).backward()
        torch.nn.utils.clip_grad_norm_(learned.values(), 2)
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            print(f"step {step}, {done:.1%}, {time.time() - began:.0f} s: loss {loss.item():.3f}", flush=True)
            if DEVICE == "cpu":  # Hours may be lost otherwise. `--start` goes on from it.
                save(weights, options.out)
    save(weights, options.out)
    held_out = Chunks(Sampler(material, True), tokenizer, options.checks, 0, options.tokens)
    print(options.out.stem, json.dumps(report(weights, held_out, options.workers)), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("material", "pretrained", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--start", type=Path, help="weights to start from, in place of the pretrained ones")
    parser.add_argument("--draws", type=int, default=300_000)
    parser.add_argument("--tokens", type=int, default=12_000, help="in a batch")
    parser.add_argument("--rate", type=float, default=1e-4)
    parser.add_argument("--dropout", type=float, default=0.1)
    parser.add_argument("--checks", type=int, default=8, help="chunks of held-out examples to report on")
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    main(parser.parse_args())
