"""Make the bundled encoder: teach all-MiniLM-L6-v2 the parts of an argument, purposes and codes, then quantise it.

It learns from our corpus alone, so that cross-validation on ArgRewrite stays honest, and only from three quarters of
its topics, so that the heads can learn from the rest how far to trust it on unseen text. The original model holds
its sentence vectors in place.

    python encoder.py corpus.jsonl FOLDER
"""

import argparse
import random
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from quantise import input_peaks, to_onnx
from topics import for_encoder
from torch.nn import functional

from revtools import read_records
from revtools.judges.fast.classifiers import QUESTIONS
from revtools.labels import CODES, PARTS, PURPOSES
from revtools.models import store
from revtools.models.encoder import Input, padded, pooled_tokens, tokens_of
from revtools.models.tuned.stepping import has_bfloat16
from revtools.records import Record, fingerprints, resolve, sentences, side_of
from revtools.schema import SIDES

BASE = "sentence-transformers/all-MiniLM-L6-v2"
TASKS = {"part": PARTS, "purpose": PURPOSES, "code": CODES, "edit": ("says more", "says the same")}
SIGNALS = [f"{task} {label}" for task, labels in TASKS.items() for label in labels]
UNKNOWN = -100  # The label that torch's cross-entropy ignores.
BATCH = 24
HOLD = 20  # The weight of keeping the original sentence vectors. At 3, likeness between topics blurred.
LEAST_TO_COMPARE = 0.45


def training_labels(records: Iterable[Record]) -> dict[Input, list[int]]:
    """Each sentence and each edit, with its part, purpose and code as far as they are known."""
    labels: dict[Input, list[int]] = {}
    for record in records:
        revisions = resolve(record, "gold")
        reworded = {each["old"] for each in revisions if each["op"] == "modify"}
        for side in SIDES:
            for text, part in zip(sentences(record, side), record["gold"][f"{side}_parts"], strict=True):
                if text not in reworded:
                    labels[text] = [PARTS.index(part), UNKNOWN, UNKNOWN, UNKNOWN]
        for each in revisions:
            source = (each["old"], each["new"]) if each["op"] == "modify" else each["old"] or each["new"]
            code = CODES.index(each["rer"]) if "rer" in each else UNKNOWN
            same = 1 if each["op"] == "modify" and each["type"] == "surface" else UNKNOWN
            labels[source] = [labels.get(source, [UNKNOWN])[0], PURPOSES.index(each["purpose"]), code, same]
    return labels


def comparisons(records: Iterable[Record], vectors: dict[Input, Any]) -> Iterator[tuple[Input, list[int]]]:
    """Each coded sentence as an edit of the one most like it, and whether it says the same."""
    for record in records:
        for each in resolve(record, "gold"):
            own = each[side_of(each)]
            if each["op"] != "modify" and each.get("rer", "minimal") != "minimal" and own in vectors:
                others = [text for text in sentences(record, side_of(each)) if text != own and text in vectors]
                likeness, closest = max((float(vectors[own] @ vectors[text]), text) for text in others)
                if likeness > LEAST_TO_COMPARE:
                    yield (closest, own), [UNKNOWN, UNKNOWN, UNKNOWN, int(each["rer"] in QUESTIONS["again"][0])]


class TrainedEncoder(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(BASE).backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.bert = transformers.AutoModel.from_pretrained(BASE, add_pooling_layer=False)
        embeddings = self.bert.embeddings
        embeddings.word_embeddings.requires_grad_(False)
        types = embeddings.token_type_embeddings.weight.detach().repeat(2, 1)
        types[2:] += 0.02 * torch.randn_like(types[2:])
        embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(types, freeze=False)
        self.sizes = list(map(len, TASKS.values()))
        self.readouts = torch.nn.ModuleList(torch.nn.Linear(2 * types.shape[1], sum(self.sizes)) for _ in range(2))

    def forward(self, batch: Sequence[Input]) -> tuple[Any, Any]:
        """The signals and the meaning of some sentences, or of some edits."""
        is_edit = not isinstance(batch[0], str)
        tokens = [tokens_of(self.tokenizer, source) for source in batch]
        width = -(-max(len(each.ids) for each in tokens) // 4) * 4
        ids, types, lengths = (torch.from_numpy(each).long() for each in padded(tokens, width))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(torch.device("cpu"))):
            states = self.bert(ids, torch.arange(width) < lengths[:, None], types).last_hidden_state.float()
        pooled = torch.zeros(len(batch), width, 1)
        for row, each in enumerate(tokens):
            pooled[row, pooled_tokens(each, is_edit)] = 1
        mean = (states * pooled).sum(1) / pooled.sum(1).clamp(min=1)
        joined = functional.dropout(torch.cat([states[:, 0], mean], 1), 0.1, self.training)
        return self.readouts[is_edit](joined), functional.normalize(mean)

    def batches(self, inputs: Iterable[Input], rng: random.Random) -> list[list[Input]]:
        ranked = sorted(inputs, key=lambda each: len(tokens_of(self.tokenizer, each).ids) + 3 * rng.random())
        kinds = [[each for each in ranked if isinstance(each, kind)] for kind in (str, tuple)]
        batches = [kind[start : start + BATCH] for kind in kinds for start in range(0, len(kind), BATCH)]
        rng.shuffle(batches)
        return batches


def teach(student: TrainedEncoder, records: list[Record], options: argparse.Namespace) -> None:
    rng, labels = random.Random(options.seed), training_labels(records)
    with torch.no_grad():
        student.eval()
        plain = student.batches((each for each in labels if isinstance(each, str)), rng)
        original = {text: vector for batch in plain for text, vector in zip(batch, student(batch)[1], strict=True)}
    labels = dict(comparisons(records, original)) | labels
    fresh = [*student.readouts.parameters(), student.bert.embeddings.token_type_embeddings.weight]
    rest = [each for each in student.parameters() if each.requires_grad and not any(each is new for new in fresh)]
    optimiser = torch.optim.AdamW([{"params": rest, "lr": 1e-4}, {"params": fresh, "lr": 1e-3}], fused=True)
    batches = [batch for _ in range(options.epochs) for batch in student.batches(labels, rng)]
    warm_up = 0.08 * len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (warm_up + 1), (len(batches) - step) / (len(batches) - warm_up + 1))
    )
    student.train()
    student.bert.eval()  # Dropout inside it would blur the vectors that are to stay in place.
    for step, batch in enumerate(batches):
        answers = torch.tensor([labels[each] for each in batch])
        if not isinstance(batch[0], str):
            # Undoing an edit has the edit's purpose, though not its code.
            batch = [
                each[::-1] if labels[each][1] != UNKNOWN == labels[each][2] and rng.random() < 0.3 else each
                for each in batch
            ]
        signals, meaning = student(batch)
        scores = signals.split(student.sizes, 1)
        loss = sum(
            functional.cross_entropy(score, answers[:, task], reduction="sum", label_smoothing=0.05) / len(batch)
            for task, score in enumerate(scores)
        )
        if isinstance(batch[0], str):
            loss += HOLD * (1 - (meaning * torch.stack([original[each] for each in batch])).sum(1)).mean()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            print(f"encoder: step {step} of {len(batches)}", file=sys.stderr)


@torch.no_grad()
def save(student: TrainedEncoder, samples: list[Input], card: store.Card, folder: Path) -> None:
    student.eval()
    peaks = input_peaks(student.bert, lambda: [student(batch) for batch in student.batches(samples, random.Random(0))])

    def write(partial: Path) -> None:
        (partial / "network.onnx").write_bytes(to_onnx(student.bert, peaks))
        student.tokenizer.save(str(partial / "tokenizer.json"), pretty=False)
        weights = {name: np.stack([getattr(each, name) for each in student.readouts]) for name in ("weight", "bias")}
        np.savez(partial / "readout.npz", **weights)

    store.save(folder, card, write)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--share", type=float, default=1, help="of the topics to learn from, for a learning curve")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    torch.manual_seed(options.seed)
    records = [record for record in read_records(options.corpus) if for_encoder(record, options.share)]
    labels, student = training_labels(records), TrainedEncoder()
    if options.epochs:
        teach(student, records, options)
    drafts = sorted({draft for record in records for draft in fingerprints(record)})
    training = {"pairs": len(records), "sources": "corpus: model-written and model-labelled", "drafts": drafts}
    card = {"target": "encoder", "base": BASE, "licence": "Apache-2.0", "seed": options.seed, "training": training}
    card["signals"] = SIGNALS
    save(student, random.Random(0).sample(list(labels), min(len(labels), 600)), card, options.folder)


if __name__ == "__main__":
    main()
