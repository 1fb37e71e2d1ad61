"""The `liu` and `finetune` recipes."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR, StepLR

from revtools.errors import RevtoolsError, UsageError, progress, require_choice
from revtools.models.tuned.encoders import pretrained, quiet
from revtools.models.tuned.inputs import Example, Reader, Tokens
from revtools.models.tuned.model import Tuned
from revtools.models.tuned.network import Network
from revtools.models.tuned.recipes import BATCH_SIZE, RECIPES, RecipeName
from revtools.models.tuned.stepping import Stepper, only_words_in, repeatable

# Liu et al. (2023), section 5.
LIU_RATE = 5e-5
_LIU_DECAY, _LIU_EPOCHS_A_DECAY, _LIU_VALIDATION_SHARE = 0.95, 4, 0.2

_NORM_SAMPLE = 96
_HEAD_RATE = 1e-3
_WARM_UP_SHARE = 0.1
_FEWEST_STEPS, _MOST_EPOCHS = 100, 20


def train(
    examples: Sequence[Example],
    labels: Sequence[str],
    groups: Sequence[str],
    recipe: RecipeName,
    encoder: str | None,
    epochs: int | None,
    seed: int,
    device: str,
) -> Tuned:
    require_choice("--recipe", recipe, RECIPES)
    if epochs is not None and epochs < 1:
        raise UsageError(f"--epochs must be at least 1, not {epochs}.")
    classes = sorted(set(labels))
    if len(classes) < 2:
        raise RevtoolsError("training needs examples of at least two classes. Label more revisions.")
    targets = torch.tensor([classes.index(label) for label in labels])
    name = encoder or RECIPES[recipe].encoder
    try:
        with repeatable(seed, device), quiet():
            network, reader = prepare(recipe, name, len(classes), device)
            tokens = reader(examples)
            with only_words_in(network, tokens):
                if recipe == "liu":
                    facts = _liu(network, tokens, targets, groups, epochs or RECIPES[recipe].epochs)
                else:
                    facts = _finetune(network, tokens, targets, epochs)
    except torch.OutOfMemoryError as error:
        raise RevtoolsError(
            f"the {device} device is out of memory. Use a smaller --encoder, or --device cpu."
        ) from error
    # A card gives away no path.
    known_as = Path(name).resolve().name if Path(name).is_dir() else name
    settings = {"recipe": recipe, "encoder": known_as, "classes": classes, "max_tokens": reader.max_tokens}
    return Tuned(network.eval(), reader, classes, settings | {"batch_size": BATCH_SIZE} | facts)


def prepare(recipe: RecipeName, name: str, classes: int, device: str) -> tuple[Network, Reader]:
    encoder, tokenizer = pretrained(name)
    limit = RECIPES[recipe].max_tokens
    # RoBERTa's first two positions are reserved. Encoders with relative positions give no number, or -1.
    if (positions := getattr(encoder.config, "max_position_embeddings", 0)) > 0:
        limit = min(limit, positions - 2)
    return Network(encoder, recipe, classes).to(device), Reader(tokenizer, recipe, limit)


def _liu(
    network: Network, tokens: Sequence[Tokens], targets: Tensor, groups: Sequence[str], epochs: int
) -> dict[str, Any]:
    learned, held = _hold_out(targets.tolist(), groups)
    step = Stepper(network, LIU_RATE, LIU_RATE)
    decay = StepLR(step.optimizer, _LIU_EPOCHS_A_DECAY, _LIU_DECAY)
    sample = [tokens[index] for index in _shuffled(learned)[:_NORM_SAMPLE]]
    scores: list[float] = []
    best: dict[str, Tensor] = {}
    chosen = epochs
    for epoch in range(1, epochs + 1):
        network.train()
        for number, batch in enumerate(batches := _batches(learned), start=1):
            progress.info("epoch %d of %d, batch %d of %d", epoch, epochs, number, len(batches))
            step([tokens[index] for index in batch], targets[batch])
        decay.step()
        network.eval()
        with torch.no_grad():
            _measure_norm(network, sample, step.half)
            if not held:
                continue
            guesses = network([tokens[index] for index in held], step.half).argmax(1)
        scores.append(_macro_f1(targets[held].tolist(), guesses.tolist()))
        if scores[-1] == max(scores):
            best, chosen = {name: value.clone() for name, value in network.state_dict().items()}, epoch
    if best:
        network.load_state_dict(best)
    validation = {"n": len(held), "macro_f1_by_epoch": [round(score, 4) for score in scores]}
    return {"epochs": epochs, "learning_rate": LIU_RATE, "chosen_epoch": chosen, "validation": validation}


def _measure_norm(network: Network, sample: Sequence[Tokens], half: bool) -> None:
    """Batch norm's running averages need hundreds of steps to forget their start, and an epoch may have ten."""
    pooled, norm = network.pooled(sample, half), network.head[0]
    norm.running_mean.copy_(pooled.mean(0))
    norm.running_var.copy_(pooled.var(0))


def _hold_out(targets: Sequence[int], groups: Sequence[str]) -> tuple[list[int], list[int]]:
    """About a fifth of the examples, a group at a time, leaving some of every class to learn from."""
    members: dict[str, list[int]] = {}
    for index, group in enumerate(groups):
        members.setdefault(group, []).append(index)
    wanted = round(len(targets) * _LIU_VALIDATION_SHARE)
    candidates = list(members.values())
    if len(candidates) * _LIU_VALIDATION_SHARE < 1:
        candidates = [[index] for index in range(len(targets))]
    left = Counter(targets)
    held: list[int] = []
    for number in _shuffled(range(len(candidates))):
        taken = Counter(targets[index] for index in candidates[number])
        if len(held) + taken.total() <= wanted and all(left[target] > taken[target] for target in taken):
            held += candidates[number]
            left -= taken
    return sorted(set(range(len(targets))) - set(held)), held


def _macro_f1(gold: Sequence[int], guesses: Sequence[int]) -> float:
    from sklearn.metrics import f1_score

    return float(f1_score(gold, guesses, average="macro", zero_division=0))


def _finetune(network: Network, tokens: Sequence[Tokens], targets: Tensor, epochs: int | None) -> dict[str, Any]:
    steps_an_epoch = math.ceil(len(tokens) / BATCH_SIZE)
    epochs = epochs or min(_MOST_EPOCHS, max(RECIPES["finetune"].epochs, math.ceil(_FEWEST_STEPS / steps_an_epoch)))
    steps = epochs * steps_an_epoch
    warm_up = max(1, round(steps * _WARM_UP_SHARE))
    # The usual rates for MiniLM, base and large encoders: a wider one needs smaller steps.
    width = network.encoder.config.hidden_size
    rate = 1e-4 if width <= 512 else 3e-5 if width <= 768 else 1e-5
    counts = targets.bincount()
    weights = (len(targets) / len(counts) / counts).to(network.device)
    step = Stepper(network.train(), rate, _HEAD_RATE, weights, clip=1.0)
    schedule = LambdaLR(step.optimizer, lambda done: min((done + 1) / warm_up, (steps - done) / (steps - warm_up + 1)))
    for epoch in range(1, epochs + 1):
        for number, batch in enumerate(_batches(range(len(tokens))), start=1):
            progress.info("epoch %d of %d, batch %d of %d", epoch, epochs, number, steps_an_epoch)
            step([tokens[index] for index in batch], targets[batch])
            schedule.step()
    return {"epochs": epochs, "learning_rate": rate}


def _shuffled(indices: Sequence[int]) -> list[int]:
    return [indices[place] for place in torch.randperm(len(indices)).tolist()]


def _batches(indices: Sequence[int]) -> list[list[int]]:
    order = _shuffled(indices)
    batches = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
    # Batch norm cannot take one example alone.
    if len(batches) > 1 and len(batches[-1]) == 1:
        batches[-2:] = [batches[-2] + batches[-1]]
    return batches
