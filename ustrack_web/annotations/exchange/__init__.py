"""Annotations into and out of the site, as files."""
