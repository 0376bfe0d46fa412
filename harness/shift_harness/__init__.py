"""Reproduces the papers behind Docshift, and measures the product."""
