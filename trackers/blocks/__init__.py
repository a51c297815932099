"""Pieces that trackers share: crops, features, windows, Fourier filters and peaks."""
