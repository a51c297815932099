"""Pieces that torch trackers share: devices, pretrained backbones and training."""
