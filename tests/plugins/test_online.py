"""What the nine trackers that learn online have in common."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from tests.plugins.scenes import BOX, blank, miss
from tests.plugins.started import frame, started
from trackers.deep.backbones import VGG_CONVOLUTIONS
from trackers.running.local import make_tracker

ONLINE = ["ccot", "eco", "eco-hc", "hcft", "hdt", "mcpf", "crest", "cnt", "pf-ambp"]
SMALLER = {
    "ccot": {"side": 48, "samples": 5},
    "eco": {"side": 48, "joint_steps": 1},
    "eco-hc": {"joint_steps": 1},
    "hcft": {"side": 64},
    "hdt": {"side": 64},
    "mcpf": {"side": 48, "particles": 20},
    "crest": {"side": 32, "first_steps": 5},
    "cnt": {"particles": 30},
    "pf-ambp": {},
}


@pytest.fixture(scope="module")
def vgg_folder(tmp_path_factory):
    """Weights of VGG-16's shapes, which spare the tests a download of 553 MB."""
    folder = tmp_path_factory.mktemp("weights")
    tensors, inputs = {}, 3
    for stride, indices in VGG_CONVOLUTIONS.items():
        for index in indices:
            outputs = min(64 * stride, 512)
            tensors[f"features.{index}.weight"] = torch.randn(outputs, inputs, 3, 3) / (2 * inputs**0.5)
            tensors[f"features.{index}.bias"] = torch.zeros(outputs)
            inputs = outputs
    (folder / "timm/vgg16.tv_in1k").mkdir(parents=True)
    save_file(tensors, folder / "timm/vgg16.tv_in1k/model.safetensors")
    return folder


@pytest.mark.parametrize("tracker_id", ONLINE)
def test_the_preset_paper_runs(tracker_id, vgg_folder, monkeypatch):
    monkeypatch.setenv("USTRACK_WEIGHTS", str(vgg_folder))
    tracker = make_tracker(tracker_id, "paper", **SMALLER[tracker_id])
    tracker.init(frame(), BOX)
    assert miss(tracker.update(frame()), (0, 0)) < 15


@pytest.mark.parametrize("tracker_id", ONLINE)
def test_is_less_sure_of_other_tissue_and_of_nothing(tracker_id):
    same, other, nothing = (
        started(tracker_id).update(image)[1] for image in (frame(), frame(seed=1), blank())
    )
    assert same > max(other, nothing) + 0.1


@pytest.mark.parametrize("tracker_id", ONLINE)
def test_still_has_the_target_after_blank_frames(tracker_id):
    tracker = started(tracker_id)
    answers = [tracker.update(image) for image in [blank()] * 3 + [frame((3, 2))] * 3]
    assert miss(answers[-1], np.array([3, 2])) < 2.5
    assert answers[-1].box[2:] == pytest.approx(BOX[2:], rel=0.03)
