"""The layers that learn while tracking: the shared full layers, and a new head for this target."""

import torch
from torch import Tensor, nn

from .network import HIDDEN
from .samples import BATCH_NEGATIVES, BATCH_POSITIVES, logistic_loss


class Classifier:
    def __init__(self, full: nn.Module, mined_from: int) -> None:
        head = nn.Linear(HIDDEN, 1).to(next(full.parameters()).device)
        self.layers = nn.Sequential(full, head).requires_grad_(True).eval()
        self.mined_from = mined_from
        groups = [{"params": layer.parameters()} for layer in self.layers]
        self.optimiser = torch.optim.SGD(groups, momentum=0.9, weight_decay=5e-4)

    def score(self, features: Tensor) -> Tensor:
        """Above 0 for the target."""
        with torch.no_grad():
            scores: Tensor = self.layers(features)
        return scores[:, 0]

    def hardest(self, background: Tensor) -> Tensor:
        """The background samples that look most like the target, out of a random draw."""
        drawn = _draw(background, self.mined_from)
        return drawn[self.score(drawn).topk(BATCH_NEGATIVES).indices]

    def fit(self, targets: Tensor, background: Tensor, steps: int, rate: float) -> None:
        full, head = self.optimiser.param_groups
        full["lr"], head["lr"] = rate, 10 * rate
        for _ in range(steps):
            batch = torch.cat([_draw(targets, BATCH_POSITIVES), self.hardest(background)])
            scores = self.layers.train()(batch)
            self.layers.eval()
            # Published rates are for a loss that is summed over the batch.
            loss = len(batch) * logistic_loss(scores[:BATCH_POSITIVES], scores[BATCH_POSITIVES:])
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(self.layers.parameters(), 10)
            self.optimiser.step()


def _draw(samples: Tensor, count: int) -> Tensor:
    return samples[torch.randint(len(samples), (count,))]
