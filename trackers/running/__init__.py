"""Finds tracker plugins, and runs each in a process of its own."""
