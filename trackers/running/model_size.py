"""How large a tracker's weights are."""

from collections.abc import Iterable
from pathlib import Path

from trackers.running.sources import plugin_files
from trackers.running.spec import TrackerSpec

_WEIGHT_SUFFIXES = {".safetensors", ".pt", ".pth", ".npz", ".npy", ".onnx"}


def model_bytes(spec: TrackerSpec, fetched: Iterable[str]) -> int:
    """Where trackers share a folder, a file whose name ends this one's id is all that it loads."""
    shipped = [path for path in plugin_files(spec.path) if path.suffix in _WEIGHT_SUFFIXES]
    own = [path for path in shipped if spec.id.endswith(path.stem)] or shipped
    return sum(path.stat().st_size for path in [*own, *map(Path, fetched)])
