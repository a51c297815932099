"""Tracks: what is known of a target on each frame, and how the frames between keyframes are filled."""
