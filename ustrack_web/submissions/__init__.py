"""The trackers that the site can run, version by version."""
