import numpy as np
import pytest
import torch

from plugins.dlt.network import SIDE, SPAN, cut_patches, encoder
from plugins.dlt.training import NOISE
from tests.plugins.scenes import BOX, texture, view
from trackers.blocks.crops import crop
from trackers.deep.layers import to_batch
from trackers.deep.regions import draw_boxes
from trackers.running.child.seeding import seed_everything
from trackers.running.local import make_tracker
from trackers.simulation.clip import Clip


@pytest.fixture(autouse=True)
def seeded():
    seed_everything(0)


def test_the_shipped_codes_restore_a_noisy_patch_better_than_random_ones():
    clip = Clip("carotid", frames=1, size=(240, 200))
    corner, size = np.split(clip.truth.boxes[0], 2)
    shipped = make_tracker("dlt").tracker.network[0][0]
    picture = to_batch([crop(clip[0], corner + size / 2, SPAN * size, (SIDE, SIDE))], shipped)[0]
    clean = cut_patches(picture, draw_boxes(np.random.default_rng(0), 2500, 0.4, 0.2))
    noisy = clean + NOISE * torch.randn_like(clean)

    @torch.no_grad()
    def error(layer):
        """Of a linear decoder, as none is shipped, on patches that it was not fitted to."""
        codes = torch.nn.functional.pad(layer(noisy), (0, 1), value=1).double()
        decoder = torch.linalg.solve(codes[500:].T @ codes[500:], codes[500:].T @ clean[500:].double())
        return (codes[:500] @ decoder - clean[:500]).square().mean()

    assert error(shipped) < 0.5 * NOISE**2
    assert error(shipped) < 0.7 * error(encoder()[0])


def test_every_layer_is_retrained_when_confidence_falls_and_only_then():
    image = view(texture())
    tracker = make_tracker("dlt").tracker
    tracker.init(image, BOX.copy())
    before = [values.clone() for values in tracker.network.parameters()]

    assert tracker.update(image).confidence >= tracker.threshold
    assert all(map(torch.equal, tracker.network.parameters(), before))

    assert tracker.update(view(texture(1))).confidence < tracker.threshold
    assert not any(map(torch.equal, tracker.network.parameters(), before))


def test_with_a_fixed_encoder_only_the_output_learns():
    tracker = make_tracker("dlt", preset="fixed-encoder").tracker
    codes, head, _ = tracker.network
    before = {layer: [values.clone() for values in layer.parameters()] for layer in (codes, head)}
    tracker.init(view(texture()), BOX.copy())

    assert all(map(torch.equal, codes.parameters(), before[codes]))
    assert not any(map(torch.equal, head.parameters(), before[head]))
