"""Leaderboards, clips and snapshots in the REST API."""
