"""The endpoints for tracks, references, the assist and reviews."""
