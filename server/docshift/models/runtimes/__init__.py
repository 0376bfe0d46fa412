"""The ways to run a local model."""
