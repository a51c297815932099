"""Annotations, datasets and results as files."""
