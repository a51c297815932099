"""The structures that can be simulated, and the tissue around each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    """Lengths are in millimetres and typical: each patient differs. Echoes are amplitudes, muscle near 1."""

    structure: str
    field_depth: float
    fat_depth: float
    target_depth: float
    target_size: tuple[float, float]
    irregularity: float
    target_echo: float
    muscle_echo: float
    fascicle_radius: float = 0.0
    is_artery: bool = False
    look_alikes: int = 2
    attenuation: float = 7.0
    """Decibels lost from the skin to the bottom of the picture, after the scanner's depth gain."""


PRESETS = {
    "median": Preset(
        "median nerve",
        field_depth=25,
        fat_depth=3.6,
        target_depth=11,
        target_size=(6.0, 3.6),
        irregularity=0.045,
        target_echo=6.5,
        muscle_echo=0.95,
        fascicle_radius=0.42,
    ),
    "sciatic": Preset(
        "sciatic nerve",
        field_depth=50,
        fat_depth=9,
        target_depth=29,
        target_size=(14, 8),
        irregularity=0.1,
        target_echo=4.6,
        muscle_echo=1.4,
        fascicle_radius=0.7,
        attenuation=10,
    ),
    "carotid": Preset(
        "carotid artery",
        field_depth=32,
        fat_depth=3.4,
        target_depth=16,
        target_size=(7.0, 6.7),
        irregularity=0.015,
        target_echo=0.12,
        muscle_echo=1.1,
        is_artery=True,
        look_alikes=1,
    ),
}
