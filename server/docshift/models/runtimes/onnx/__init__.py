"""The int8 runtime for a CPU, which needs no torch."""
