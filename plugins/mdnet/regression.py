"""Box regression: a ridge regression from a candidate's features to the move that puts it on the target."""

import numpy as np
import torch
from torch import Tensor

from trackers.contract import Floats


class BoxRegression:
    def __init__(self, features: Tensor, boxes: Floats, ridge: float) -> None:
        """`boxes` are in units of the true box."""
        moves = torch.from_numpy(np.column_stack([-boxes[:, :2] / boxes[:, 2:], -np.log(boxes[:, 2:])]))
        self.mean = features.mean(0)
        centred = features - self.mean
        gram = centred.T @ centred + ridge * torch.eye(len(self.mean)).to(features)
        self.weights: Tensor = torch.linalg.solve(gram, centred.T @ moves.to(features))

    def refine(self, features: Tensor, boxes: Floats) -> Floats:
        moves = ((features - self.mean) @ self.weights).clamp(-0.3, 0.3).cpu().numpy()
        return np.column_stack(
            [boxes[:, :2] + boxes[:, 2:] * moves[:, :2], boxes[:, 2:] * np.exp(moves[:, 2:])]
        )
