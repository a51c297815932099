"""Many candidate boxes, cut from one map of the target's surroundings.

A candidate is a row (x, y, w, h) of its centre and size, in units of the target's box, which is (0, 0, 1, 1).
"""

import numpy as np
import torch
from torch import Tensor, nn

from trackers.blocks.windows import offsets
from trackers.contract import Floats
from trackers.metrics.per_frame import overlaps

WHOLE = np.array([0.0, 0.0, 1.0, 1.0])


def cut_regions(maps: Tensor, span: float, boxes: Floats, cells: int) -> Tensor:
    """A row of channels x cells x cells values for each box.

    `maps` is (channels, side, side), and the middles of its outermost cells are `span` boxes apart.
    """
    steps = offsets(cells) / cells
    lines = torch.from_numpy((boxes[:, :2, None] + boxes[:, 2:, None] * steps) * 2 / span).to(maps)
    x, y = lines[:, :, None].expand(-1, -1, cells, -1).unbind(1)
    grid = torch.stack([x, y.mT], -1)
    values = nn.functional.grid_sample(
        maps[None], grid.view(1, len(boxes), -1, 2), padding_mode="border", align_corners=True
    )
    return values[0].transpose(0, 1).flatten(1)


def draw_boxes(random: np.random.Generator, count: int, spread: float, scale_spread: float) -> Floats:
    """Gaussian moves and changes of scale, cut at two deviations."""
    noise = random.standard_normal((count, 3)).clip(-2, 2)
    return np.column_stack([spread * noise[:, :2], np.exp(scale_spread * noise[:, [2, 2]])])


def draw_overlapping(
    random: np.random.Generator, count: int, spread: float, scale_spread: float, least: float, most: float
) -> Floats:
    """The same, keeping only boxes whose overlap with the target is from `least` to `most`."""
    kept = np.empty((0, 4))
    while len(kept) < count:
        boxes = draw_boxes(random, 2 * count, spread, scale_spread)
        corners = np.column_stack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, 2:]])
        overlap = overlaps(corners, np.tile([-0.5, -0.5, 1, 1], (len(boxes), 1)))
        kept = np.concatenate([kept, boxes[(least <= overlap) & (overlap <= most)]])
    return kept[:count]


def around(box: Floats, boxes: Floats) -> Floats:
    """`boxes`, which are in units of `box`, in the units that `box` is in."""
    return np.concatenate([box[:2] + box[2:] * boxes[..., :2], box[2:] * boxes[..., 2:]], axis=-1)
