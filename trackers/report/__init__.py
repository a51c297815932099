"""Figures and tables, for the site and the command line alike."""
