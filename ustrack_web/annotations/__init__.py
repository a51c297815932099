"""Tracks that people draw, and the references approved from them."""
