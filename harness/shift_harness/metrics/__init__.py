"""Scores, kept as statistics of each sample so that they can be resampled."""
