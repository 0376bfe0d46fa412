"""Infer a repository's convention from its docs."""
