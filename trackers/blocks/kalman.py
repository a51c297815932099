"""The constant-velocity Kalman filter."""

import numpy as np

from trackers.blocks.arrays import Pair
from trackers.contract import Floats

STEP = np.array([[1.0, 1.0], [0.0, 1.0]])
# What a unit of acceleration, held for a frame, adds to position and to velocity.
PUSH = np.array([0.5, 1.0])


class KalmanFilter:
    """Starts at rest. Call `predict` every frame, then `correct` if there is a measurement.

    `acceleration` (per frame squared) and `noise` (of a measurement) are deviations, and only their ratio
    matters. Every axis has the same, so all share one covariance.
    """

    def __init__(self, position: Pair, acceleration: float, noise: float) -> None:
        self.state = np.array([position, np.zeros(len(position))], np.float64)
        self.disturbance = acceleration**2 * np.outer(PUSH, PUSH)
        self.noise = noise
        self.covariance = noise**2 * np.eye(2)

    @property
    def position(self) -> Floats:
        return np.array(self.state[0])

    @property
    def velocity(self) -> Floats:
        return np.array(self.state[1])

    def predict(self) -> Floats:
        self.state = STEP @ self.state
        self.covariance = STEP @ self.covariance @ STEP.T + self.disturbance
        return self.position

    def correct(self, measured: Pair) -> Floats:
        gain = self.covariance[0] / (self.covariance[0, 0] + self.noise**2)
        self.state = self.state + np.outer(gain, measured - self.state[0])
        self.covariance = self.covariance - np.outer(gain, self.covariance[0])
        return self.position
