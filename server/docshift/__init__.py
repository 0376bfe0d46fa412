"""Docshift writes doc comments in a repository's own voice."""

__version__ = "0.6.0"
