"""The multi-channel linear correlation filter, learned and applied with real FFTs."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from trackers.blocks.arrays import Map, Shape, Spectrum


def to_spectrum(values: Map) -> Spectrum:
    return np.asarray(scipy.fft.rfft2(values), np.complex64)


def from_spectrum(spectrum: Spectrum, shape: Shape) -> Map:
    return np.asarray(scipy.fft.irfft2(spectrum, shape), np.float32)


@dataclass(frozen=True)
class LinearFilter:
    """The ridge regression from every cyclic shift of a sample to a label.

    Numerator and denominator are kept apart, so that filters can be averaged over time.
    """

    numerator: Spectrum
    denominator: Map
    shape: Shape

    @classmethod
    def learn(cls, sample: Spectrum, label: Spectrum, shape: Shape, ridge: float) -> "LinearFilter":
        """`sample` is (channels, ...). `ridge` is per cell, so it means the same on any grid."""
        energy = (sample * sample.conj()).real.sum(axis=0)
        return cls(label * sample.conj(), energy + ridge * shape[0] * shape[1], shape)

    def blend(self, other: "LinearFilter", share: float) -> "LinearFilter":
        """A new filter that is `share` of `other` and the rest of this one."""
        return LinearFilter(
            self.numerator + share * (other.numerator - self.numerator),
            self.denominator + share * (other.denominator - self.denominator),
            self.shape,
        )

    def respond(self, sample: Spectrum) -> Map:
        """The label, moved as far as the target has. Samples may be stacked along leading axes."""
        return from_spectrum(self.response_spectrum(sample), self.shape)

    def response_spectrum(self, sample: Spectrum) -> Spectrum:
        return np.asarray((self.numerator * sample).sum(axis=-3) / self.denominator, np.complex64)
