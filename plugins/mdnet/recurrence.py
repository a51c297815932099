"""SANet's recurrent layer, which runs across the picture and not through time."""

import torch
from torch import Tensor, nn

# The axes to flip so that each corner in turn is the top left.
CORNERS = ((), (2,), (3,), (2, 3))
# An input so low that the ReLU leaves a state of 0.
OFF_GRID = -1e9
# At 1 a state could count its way across the map, and training would learn places in place of looks.
MOST_CARRIED = 0.8


class GridRecurrence(nn.Module):
    """Sweeps from each corner. A cell's state follows from its input and the three cells before it."""

    def __init__(self, inputs: int, states: int) -> None:
        super().__init__()
        self.read = nn.Conv2d(inputs, len(CORNERS) * states, 1)
        self.carry = nn.Parameter(0.7 * torch.eye(states).repeat(len(CORNERS), 1, 1))
        self.write = nn.Conv2d(len(CORNERS) * states, states, 1)

    def forward(self, maps: Tensor) -> Tensor:
        parts = self.read(maps).chunk(len(CORNERS), dim=1)
        turned = torch.stack([part.flip(axes) for part, axes in zip(parts, CORNERS, strict=True)])
        # Three states are summed, so each gets a third of the matrix.
        stretch = (torch.linalg.matrix_norm(self.carry, 2, keepdim=True) / MOST_CARRIED).clamp(min=1)
        states = sweep(turned, self.carry / (3 * stretch))
        upright = torch.cat([part.flip(axes) for part, axes in zip(states, CORNERS, strict=True)], dim=1)
        return torch.relu(self.write(upright))


def sweep(inputs: Tensor, carry: Tensor) -> Tensor:
    """state = ReLU(input + (above + left + above left) @ carry), a whole anti-diagonal at a time.

    `inputs` is (sweeps, batch, states, rows, columns), and `carry` is (sweeps, states, states).
    """
    sweeps, batch, states, rows, columns = inputs.shape
    diagonals = rows + columns - 1
    # Reading padded rows back one cell shorter moves each a cell further right: diagonals become columns.
    padded = nn.functional.pad(inputs, (0, rows), value=OFF_GRID).flatten(3)
    skewed = padded[..., : rows * diagonals].reshape(sweeps, batch, states, rows, diagonals)
    last = earlier = inputs.new_zeros(sweeps, rows * batch, states)
    found = []
    for diagonal in skewed.permute(4, 0, 3, 1, 2).flatten(2, 3).unbind():
        from_row_above = nn.functional.pad(last + earlier, (0, 0, batch, -batch))
        earlier, last = last, torch.baddbmm(diagonal, last + from_row_above, carry).relu_()
        found.append(last)
    skewed = torch.stack(found).view(diagonals, sweeps, rows, batch, states).permute(1, 3, 4, 2, 0)
    padded = nn.functional.pad(skewed.flatten(3), (0, rows))
    return padded.reshape(sweeps, batch, states, rows, -1)[..., :columns]
