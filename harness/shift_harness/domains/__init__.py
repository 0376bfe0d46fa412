"""The distribution-shift paper: domains, splits and methods."""
