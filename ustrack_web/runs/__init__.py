"""Benchmarks, and the runs and scores of trackers on them."""
