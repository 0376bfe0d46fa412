"""The rules. Each takes a claim, and gives a fault or None."""
