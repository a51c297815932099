"""The ustrack site."""
