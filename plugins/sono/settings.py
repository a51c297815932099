"""Sono's parameters. plugin.toml explains each and gives its default."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    window: float
    cells: int
    sigma: float
    ridge: float
    rate: float
    anchor: float
    mask: bool
    cut_aspect: float
    size_rate: float
    size_trust: float
    wide_search: bool
    found_above: float
    found_share: float
    lost_below: float
    lost_outside: float
    faded_below: float
    patience: int
