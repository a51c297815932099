"""Training and fine-tuning. `footage`, `sources`, `record` and `background` work without torch."""
