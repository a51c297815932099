import pytest
import torch
from safetensors.torch import load_file
from torch.nn import functional

from trackers.deep.backbones import DEVIATION, MEAN, Backbone
from trackers.deep.devices import choose_device
from trackers.errors import InputError
from trackers.running.discovery import find_tracker
from trackers.running.weights import fetch_weights


@pytest.fixture(scope="module")
def resnet():
    return fetch_weights(find_tracker("hcft").weights, {"backbone": "resnet18"})["weights"]


def test_resnet_equals_the_network_written_out_with_its_batch_norms(resnet):
    tensors = load_file(resnet)

    def layer(values, convolution, norm, stride=1):
        kernel = tensors[f"{convolution}.weight"]
        statistics = (tensors[f"{norm}.{key}"] for key in ("running_mean", "running_var", "weight", "bias"))
        return functional.batch_norm(
            torch.conv2d(values, kernel, None, stride, kernel.shape[-1] // 2), *statistics
        )

    gray = 255 * torch.rand(1, 1, 48, 64, generator=torch.Generator().manual_seed(0))
    values = (gray / 255 - torch.tensor(MEAN).view(3, 1, 1)) / torch.tensor(DEVIATION).view(3, 1, 1)
    values = functional.max_pool2d(layer(values, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for key, stride in ("layer1.0", 1), ("layer1.1", 1), ("layer2.0", 2), ("layer2.1", 1):
        shortcut = values if stride == 1 else layer(values, f"{key}.downsample.0", f"{key}.downsample.1", 2)
        inner = layer(values, f"{key}.conv1", f"{key}.bn1", stride).relu()
        values = (layer(inner, f"{key}.conv2", f"{key}.bn2") + shortcut).relu()
    torch.testing.assert_close(Backbone("resnet18", resnet, ["s8.2"])(gray)[0], values, atol=1e-3, rtol=1e-3)


def test_maps_come_in_the_order_asked_for_and_can_keep_a_stride(resnet):
    backbone = Backbone("resnet18", resnet, ["s16.1", "s4.0"], most_stride=8)
    assert [values.shape[1:] for values in backbone(torch.zeros(1, 3, 32, 32))] == [(256, 4, 4), (64, 8, 8)]
    assert backbone.strides == [8, 4]


def test_an_unknown_layer_is_refused_with_the_known_ones(resnet):
    with pytest.raises(InputError, match=r"must be among s2.1 s4.0 .*not 's4.3'"):
        Backbone("resnet18", resnet, ["s4.3"])


def test_cuda_is_chosen_where_there_is_one_and_refused_where_there_is_none(monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "deterministic", False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [choose_device(name).type for name in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(InputError, match="finds no CUDA device"):
        choose_device("cuda")
