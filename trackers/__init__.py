"""The ustrack library: scans, tracks, trackers and their scores, with no server."""
