"""Measurements of speed and endurance. `python -m benchmarks` gathers them; see docs/speed.md."""
