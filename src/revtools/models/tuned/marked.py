"""The `finetune` recipe's network, which reads an edit with its changed words marked."""

import math
from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn
from torch.optim.lr_scheduler import LambdaLR

from revtools.errors import progress
from revtools.models.tuned.network import TunedNetwork
from revtools.models.tuned.stepping import BATCH_SIZE, Stepper, batches
from revtools.models.tuned.tokenising import TunedTokens

_HEAD_RATE = 1e-3
_WARM_UP_SHARE = 0.1
_USUAL_EPOCHS, _MOST_EPOCHS, _FEWEST_STEPS = 4, 20, 100


class MarkedNetwork(TunedNetwork):
    default_encoder, max_tokens, marked = "sentence-transformers/all-MiniLM-L6-v2", 256, True

    def layers(self, width: int, classes: int) -> list[nn.Module]:
        return [nn.Dropout(0.1), nn.Linear(width, classes)]

    def learn(
        self, tokens: Sequence[TunedTokens], targets: Tensor, weights: Tensor, groups: Sequence[str], epochs: int | None
    ) -> dict[str, Any]:
        steps_an_epoch = math.ceil(len(tokens) / BATCH_SIZE)
        epochs = epochs or min(_MOST_EPOCHS, max(_USUAL_EPOCHS, math.ceil(_FEWEST_STEPS / steps_an_epoch)))
        steps = epochs * steps_an_epoch
        warm_up = max(1, round(steps * _WARM_UP_SHARE))
        # The usual rates for MiniLM, base and large encoders: a wider one needs smaller steps.
        width = self.encoder.config.hidden_size
        rate = 1e-4 if width <= 512 else 3e-5 if width <= 768 else 1e-5
        totals = targets.bincount(weights)
        weights = weights * (len(targets) / len(totals) / totals)[targets]
        step = Stepper(self.train(), rate, _HEAD_RATE, clip=1.0)
        schedule = LambdaLR(step.optimizer, lambda n: min((n + 1) / warm_up, (steps - n) / (steps - warm_up + 1)))
        for epoch in range(1, epochs + 1):
            for number, batch in enumerate(batches(range(len(tokens))), start=1):
                progress.info("epoch %d of %d, batch %d of %d", epoch, epochs, number, steps_an_epoch)
                step([tokens[index] for index in batch], targets[batch], weights[batch])
                schedule.step()
        return {"epochs": epochs, "learning_rate": rate}
