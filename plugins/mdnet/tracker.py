"""MDNet and SANet: a classifier, retrained as it goes, picks the target out of boxes drawn around it."""

from collections import deque
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor

from trackers.blocks.particles import seeded_generator
from trackers.blocks.target import Target
from trackers.contract import Floats, Image, Prediction
from trackers.deep.layers import to_batch
from trackers.deep.patches import faded_crop
from trackers.deep.regions import WHOLE, around, draw_boxes, draw_overlapping
from trackers.deep.stored import load_frozen

from .classifier import Classifier
from .network import SIDE, SPAN, Shared, describe
from .regression import BoxRegression
from .samples import negatives, positives

BEST = 5
LONG_MEMORY, SHORT_MEMORY = 100, 20
KEPT_POSITIVES, KEPT_NEGATIVES = 50, 200
WIDENING, WIDEST = 1.1, 0.45
FIRST_WINDOWS, OFF_CENTRE = 8, 0.12


@dataclass(kw_only=True)
class MDNet:
    weights: ClassVar[Path] = Path(__file__).with_name("mdnet.safetensors")
    recurrent: ClassVar[bool] = False

    candidates: int
    spread: float
    scale_spread: float
    first_samples: int
    first_steps: int
    first_rate: float
    interval: int
    update_steps: int
    update_rate: float
    update_overlap: float
    mined_from: int
    ridge: float
    device: str

    def __post_init__(self) -> None:
        self.network = load_frozen(Shared(self.recurrent), self.weights, self.device)
        self.classifier = Classifier(self.network.full, self.mined_from)
        self.random = seeded_generator()
        self.targets: deque[Tensor] = deque(maxlen=LONG_MEMORY)
        self.background: deque[Tensor] = deque(maxlen=SHORT_MEMORY)

    def init(self, image: Image, box: Floats) -> None:
        self.target = Target(image, box)
        self.frame, self.reach = 0, self.spread
        windows = [self._look(image) for _ in range(FIRST_WINDOWS)]

        def in_all_windows(boxes: Floats) -> Tensor:
            shares = zip(windows, np.array_split(boxes, FIRST_WINDOWS), strict=True)
            return torch.cat([features_of(share) for features_of, share in shares])

        targets = in_all_windows(positives(self.random, self.first_samples))
        background = in_all_windows(
            self.random.permutation(negatives(self.random, 10 * self.first_samples, 0.5))
        )
        self.classifier.fit(targets, background, self.first_steps, self.first_rate)
        near = draw_overlapping(self.random, 1000, 0.1, 0.1, least=0.6, most=1)
        self.regression = BoxRegression(in_all_windows(near), near, self.ridge)
        self._remember(windows[0], WHOLE)

    def update(self, image: Image) -> Prediction:
        self.frame += 1
        features_of = self._look(image)
        boxes = draw_boxes(self.random, self.candidates, self.reach, self.scale_spread)
        features = features_of(boxes)
        scores, best = self.classifier.score(features).topk(BEST)
        boxes = boxes[best.cpu().numpy()]
        found, score = boxes.mean(axis=0), scores.mean()
        if score > 0:
            self.reach = self.spread
            self._remember(features_of, found)
            if self.frame % self.interval == 0:
                self._retrain(LONG_MEMORY)
            reported = self.regression.refine(features[best], boxes).mean(axis=0)
        else:
            self.reach = min(self.reach * WIDENING, max(WIDEST, self.spread))
            self._retrain(SHORT_MEMORY)
            reported = found
        answer = _moved(self.target, reported).prediction(score.sigmoid().item())
        self.target = _moved(self.target, found)
        return answer

    def _look(self, image: Image) -> Callable[[Floats], Tensor]:
        """Gives the features of boxes around the target.

        The window is off centre at random. Otherwise the classifier would learn that the target is whatever
        is in the middle, which SANet's sweeps can tell, and would stop following it.
        """
        [place] = draw_boxes(self.random, 1, OFF_CENTRE, 0)
        centre = self.target.centre - place[:2] * self.target.size
        patch = faded_crop(image, centre, self.target.window(SPAN), SIDE)
        [maps] = self.network(to_batch([patch], self.network))
        return lambda boxes: describe(maps, around(place, boxes))

    def _remember(self, features_of: Callable[[Floats], Tensor], box: Floats) -> None:
        self.targets.append(features_of(around(box, positives(self.random, KEPT_POSITIVES))))
        others = negatives(self.random, KEPT_NEGATIVES, self.update_overlap)
        self.background.append(features_of(around(box, others)))

    def _retrain(self, frames: int) -> None:
        targets, background = torch.cat(list(self.targets)[-frames:]), torch.cat(list(self.background))
        self.classifier.fit(targets, background, self.update_steps, self.update_rate)


class SANet(MDNet):
    weights = Path(__file__).with_name("sanet.safetensors")
    recurrent = True


def _moved(target: Target, box: Floats) -> Target:
    moved = copy(target)
    moved.move_to(target.centre + box[:2] * target.size)
    moved.grow(float(np.sqrt(box[2:].prod())))
    return moved
