"""Decide which fixes are safe, and make them."""
