"""Fine-tuning an installed tracker on a study's references, into a new version."""
