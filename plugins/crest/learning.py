"""Fits the head to a label by gradient descent."""

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

BETAS = (0.9, 0.999)


class Learner:
    """Adam, through torch's function: its Optimizer class spends seconds importing the compiler."""

    def __init__(self, head: nn.Module, label: Tensor, ignored_error: float, decay: float) -> None:
        self.head = head
        self.label = label
        self.ignored_error = ignored_error
        self.decay = decay
        self.parameters: list[Tensor] = list(head.parameters())
        self.means = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in self.parameters]
        self.counts = [torch.zeros((), device=label.device) for _ in self.parameters]

    def loss(self, features: Tensor) -> Tensor:
        """Errors near the target weigh more, and small ones nothing, or the wide background would rule."""
        errors: Tensor = self.head(features) - self.label
        counted = errors * self.label.exp() * (errors.abs() >= self.ignored_error)
        return counted.square().sum() / (len(features) * self.label.sum())

    def step(self, features: Tensor, rate: float) -> float:
        """Returns the loss before the step."""
        loss = self.loss(features)
        gradients = list(torch.autograd.grad(loss, self.parameters))
        with torch.no_grad():
            adam(
                self.parameters,
                gradients,
                self.means,
                self.squares,
                [],
                self.counts,
                fused=True,
                amsgrad=False,
                beta1=BETAS[0],
                beta2=BETAS[1],
                lr=rate,
                weight_decay=self.decay,
                eps=1e-8,
                maximize=False,
            )
        return loss.item()
