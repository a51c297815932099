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
    margins: bool
    cut_aspect: float
    size_rate: float
    size_pull: float
    size_trust: float
    wide_search: bool
    search_below: float
    surroundings: bool
    least_support: float
    faded_below: float
    patience: int
