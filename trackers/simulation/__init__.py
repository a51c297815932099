"""Simulated B-mode scans with exact ground truth."""
