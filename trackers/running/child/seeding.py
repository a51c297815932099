"""Seeds the random generators that a tracker may use, without importing a library that it does not."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

import numpy as np


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (the global generator is the one that plugins share)
    if "cv2" in sys.modules:
        sys.modules["cv2"].setRNGSeed(seed % 2**31)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


class SeedTorchOnImport:
    """An import hook for trackers that import torch only once they are running."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "torch" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                module.manual_seed(self._seed)

            spec.loader.exec_module = execute_and_seed  # type: ignore[method-assign]
        return spec
