"""Pretrained weights that a plugin declares. They are fetched before it starts, as it has no network."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from trackers.errors import InputError
from trackers.parameters import Value

MAX_WEIGHTS_BYTES = 4 << 30


class WeightsError(InputError):
    """Declared weights are not on this machine, and could not be fetched."""


@dataclass(frozen=True)
class Weights:
    """One file of a Hugging Face model. The constructor gets its path as `keyword`."""

    repo: str
    revision: str
    file: str = "model.safetensors"
    keyword: str = "weights"
    when: Mapping[str, Value] = field(default_factory=dict)

    def applies(self, parameters: Mapping[str, object]) -> bool:
        return all(parameters[name] == value for name, value in self.when.items())

    def missing(self, cause: str) -> WeightsError:
        return WeightsError(
            f"it needs {self.file} of the Hugging Face model {self.repo}, and {cause}. "
            f"Download revision {self.revision} of that file to FOLDER/{self.repo}/{self.file}, "
            "and set USTRACK_WEIGHTS=FOLDER"
        )


def fetch_weights(declared: Iterable[Weights], parameters: Mapping[str, object]) -> dict[str, str]:
    """The constructor's keywords for the files that these parameters choose."""
    chosen = [weights for weights in declared if weights.applies(parameters)]
    return {weights.keyword: str(_on_this_machine(weights) or _download(weights)) for weights in chosen}


def check_obtainable(declared: Iterable[Weights], parameters: Mapping[str, object]) -> None:
    """Refuses what certainly cannot be fetched. It asks no server, so listing trackers stays quick."""
    offline = os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE")
    for weights in declared:
        if weights.applies(parameters) and not _in_named_folder(weights):
            if find_spec("huggingface_hub") is None:
                raise weights.missing("huggingface_hub, which would fetch it, is not installed")
            if offline and not _on_this_machine(weights):
                raise weights.missing("HF_HUB_OFFLINE forbids fetching it")


def _in_named_folder(weights: Weights) -> Path | None:
    folder = os.environ.get("USTRACK_WEIGHTS")
    path = Path(folder, weights.repo, weights.file).expanduser().absolute() if folder else None
    return path if path and path.is_file() else None


def _on_this_machine(weights: Weights) -> Path | None:
    if path := _in_named_folder(weights):
        return path
    if find_spec("huggingface_hub") is None:
        raise weights.missing("huggingface_hub, which would fetch it, is not installed")
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(weights.repo, weights.file, revision=weights.revision)
    return Path(cached) if isinstance(cached, str) else None


def _download(weights: Weights) -> Path:
    """Without a token: a submitted plugin must not reach the private models of whoever runs the server."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        address = hf_hub_url(weights.repo, weights.file, revision=weights.revision)
        if (get_hf_file_metadata(address, token=False).size or 0) <= MAX_WEIGHTS_BYTES:
            return Path(hf_hub_download(weights.repo, weights.file, revision=weights.revision, token=False))
    # The hub's client raises its own errors, its HTTP library's and the system's, with no common base.
    except Exception as error:
        raise weights.missing(f"fetching it failed ({type(error).__name__})") from error
    raise weights.missing(f"files over {MAX_WEIGHTS_BYTES >> 30} GiB are not fetched")
