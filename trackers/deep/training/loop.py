"""The one training loop: seeded, and resumable to the same weights."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from trackers.allocator import keep_freed_memory
from trackers.deep.training.objective import Objective
from trackers.errors import InputError

WARM_UP_SHARE = 0.05
SAVE_EVERY_SECONDS = 15


@dataclass
class History:
    losses: list[float] = field(default_factory=list)
    cpu_seconds: float = 0.0


def run_steps(
    objective: Objective,
    *,
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Path,
    on_step: Callable[[int, int], object],
) -> History:
    """Goes on from `checkpoint` if it exists. `on_step` gets the steps done and their total."""
    optimiser = torch.optim.Adam(objective.parameters(), rate, fused=True)
    history = History()
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        objective.load_state_dict(saved["objective"])
        optimiser.load_state_dict(saved["optimiser"])
        history = History(**saved["history"])
    objective.train()
    keep_freed_memory()
    saved_at = time.monotonic()
    for step in range(len(history.losses), steps):
        started = time.process_time()
        # Each step has its own random numbers, so none needs saving.
        random = np.random.default_rng([seed, step])
        torch.manual_seed(random.integers(2**31))
        optimiser.param_groups[0]["lr"] = rate * _schedule((step + 0.5) / steps)
        optimiser.zero_grad()
        loss = objective.loss(random)
        if not loss.isfinite():
            raise InputError(f"training diverged at step {step}; start again with a lower rate")
        torch.autograd.backward(loss)
        optimiser.step()
        history.losses.append(loss.item())
        history.cpu_seconds += time.process_time() - started
        if time.monotonic() - saved_at >= SAVE_EVERY_SECONDS:
            draft = checkpoint.with_suffix(".draft")
            state = {"objective": objective.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save(state | {"history": vars(history)}, draft)
            draft.replace(checkpoint)
            saved_at = time.monotonic()
        on_step(step + 1, steps)
    return history


def _schedule(progress: float) -> float:
    return min(progress / WARM_UP_SHARE, (1 + math.cos(math.pi * progress)) / 2)
