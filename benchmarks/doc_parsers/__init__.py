"""Each doc format's reference parser, as `entries.py` runs it."""
