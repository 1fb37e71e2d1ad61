"""The network of Liu et al. (2023), section 5."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import StepLR

from revtools.errors import progress
from revtools.models.tuned.network import TunedNetwork
from revtools.models.tuned.stepping import Stepper, batches, shuffled
from revtools.models.tuned.tokenising import TunedTokens

RATE = 5e-5
_DECAY, _EPOCHS_A_DECAY, _VALIDATION_SHARE = 0.95, 4, 0.2
_EPOCHS, _NORM_SAMPLE = 5, 96


class LiuNetwork(TunedNetwork):
    default_encoder, max_tokens, marked = "distilbert/distilroberta-base", 512, False

    def layers(self, width: int, classes: int) -> list[nn.Module]:
        return [nn.BatchNorm1d(width), nn.ReLU(), nn.Dropout(0.5), nn.Linear(width, classes - (classes == 2))]

    def learn(
        self, tokens: Sequence[TunedTokens], targets: Tensor, weights: Tensor, groups: Sequence[str], epochs: int | None
    ) -> dict[str, Any]:
        from sklearn.metrics import f1_score

        learned, held = _hold_out(targets.tolist(), groups)
        step = Stepper(self, RATE, RATE)
        decay = StepLR(step.optimizer, _EPOCHS_A_DECAY, _DECAY)
        sample = [tokens[index] for index in shuffled(learned)[:_NORM_SAMPLE]]
        scores: list[float] = []
        best: dict[str, Tensor] = {}
        chosen = epochs = epochs or _EPOCHS
        for epoch in range(1, epochs + 1):
            self.train()
            for number, batch in enumerate(cut := batches(learned), start=1):
                progress.info("epoch %d of %d, batch %d of %d", epoch, epochs, number, len(cut))
                step([tokens[index] for index in batch], targets[batch], weights[batch])
            decay.step()
            self.eval()
            with torch.no_grad():
                # Batch norm's running averages need hundreds of steps to forget their start. An epoch may have ten.
                pooled, norm = self.pooled(sample, step.half), self.head[0]
                norm.running_mean.copy_(pooled.mean(0))
                norm.running_var.copy_(pooled.var(0))
                if not held:
                    continue
                guesses = self([tokens[index] for index in held], step.half).argmax(1).cpu()
            scores.append(
                f1_score(targets[held], guesses, average="macro", sample_weight=weights[held], zero_division=0)
            )
            if scores[-1] == max(scores):
                best, chosen = {name: value.clone() for name, value in self.state_dict().items()}, epoch
        if best:
            self.load_state_dict(best)
        validation = {"n": len(held), "macro_f1_by_epoch": [round(float(score), 4) for score in scores]}
        return {"epochs": epochs, "learning_rate": RATE, "chosen_epoch": chosen, "validation": validation}


def _hold_out(targets: Sequence[int], groups: Sequence[str]) -> tuple[list[int], list[int]]:
    """About a fifth of the examples, a group at a time, leaving some of every class to learn from."""
    members: dict[str, list[int]] = {}
    for index, group in enumerate(groups):
        members.setdefault(group, []).append(index)
    wanted = round(len(targets) * _VALIDATION_SHARE)
    candidates = list(members.values())
    if len(candidates) * _VALIDATION_SHARE < 1:
        candidates = [[index] for index in range(len(targets))]
    left = Counter(targets)
    held: list[int] = []
    for number in shuffled(range(len(candidates))):
        taken = Counter(targets[index] for index in candidates[number])
        if len(held) + taken.total() <= wanted and all(left[target] > taken[target] for target in taken):
            held += candidates[number]
            left -= taken
    return sorted(set(range(len(targets))) - set(held)), held
