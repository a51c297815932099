"""DLT: a classifier on an autoencoder's codes scores particles, and is retrained when it grows unsure."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from trackers.blocks.particles import ParticleFilter
from trackers.blocks.target import Target
from trackers.contract import Floats, Image, Prediction
from trackers.deep.layers import to_batch
from trackers.deep.patches import faded_crop
from trackers.deep.regions import WHOLE, around, draw_boxes, draw_overlapping
from trackers.deep.stored import load_frozen

from .network import SIDE, SPAN, WIDTHS, cut_patches, encoder

POSITIVES, NEGATIVES = 10, 100
# A box that is a quarter of its size off overlaps by this much.
BACKGROUND_OVERLAP = 0.6
TEMPERATURE = 0.01


@dataclass(kw_only=True)
class DLT:
    weights: ClassVar[Path] = Path(__file__).with_name("dlt.safetensors")

    particles: int
    spread: float
    scale_spread: float
    threshold: float
    first_epochs: int
    update_epochs: int
    batch: int
    rate: float
    learn_encoder: bool
    device: str

    def __post_init__(self) -> None:
        codes = load_frozen(encoder(), self.weights, self.device)
        head = nn.Linear(WIDTHS[-1], 1).to(next(codes.parameters()).device)
        self.network = nn.Sequential(codes.requires_grad_(self.learn_encoder), head, nn.Flatten(0))
        self.optimiser = torch.optim.SGD(
            self.network.parameters(), self.rate, momentum=0.5, weight_decay=2e-3, fused=True
        )

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        self.filter = ParticleFilter([*self.target.centre, 0], self.particles)
        picture = self._picture(image)
        self.first = cut_patches(picture, WHOLE[None])
        jittered = cut_patches(picture, draw_boxes(self.filter.random, POSITIVES, 0.01, 0))
        self.recent = deque(jittered.chunk(POSITIVES), maxlen=POSITIVES)
        self._train(picture, WHOLE, self.first_epochs)

    def update(self, image: Image) -> Prediction:
        picture, size = self._picture(image), self.target.size
        states = self.filter.scatter([*(self.spread * size), self.scale_spread])
        growth = np.exp(states[:, [2, 2]]) / self.target.scale
        boxes = np.column_stack([(states[:, :2] - self.target.centre) / size, growth])
        patches = cut_patches(picture, boxes)
        with torch.no_grad():
            confidences = self.network(patches).double().sigmoid().cpu().numpy()
        self.filter.weigh(confidences / TEMPERATURE)
        best = int(confidences.argmax())
        self.recent.append(patches[best : best + 1].clone())
        if confidences[best] < self.threshold:
            self._train(picture, boxes[best], self.update_epochs)
        self.target.move_to(states[best, :2])
        self.target.grow(growth[best, 0])
        return self.target.prediction(confidences[best])

    def _picture(self, image: Image) -> Tensor:
        patch = faded_crop(image, self.target.centre, self.target.window(SPAN), SIDE)
        return to_batch([patch], self.network)[0]

    def _train(self, picture: Tensor, box: Floats, epochs: int) -> None:
        """Learns from the first patch and the latest against what now surrounds `box`."""
        others = draw_overlapping(self.filter.random, NEGATIVES, 0.3, 0, least=0, most=BACKGROUND_OVERLAP)
        patches = torch.cat([self.first, *self.recent, cut_patches(picture, around(box, others))])
        labels = (torch.arange(len(patches)) <= POSITIVES).to(patches)
        for _ in range(epochs):
            for chosen in torch.randperm(len(patches)).tensor_split(max(1, len(patches) // self.batch)):
                self.optimiser.zero_grad()
                scores = self.network(patches[chosen])
                torch.autograd.backward(
                    nn.functional.binary_cross_entropy_with_logits(scores, labels[chosen])
                )
                self.optimiser.step()
