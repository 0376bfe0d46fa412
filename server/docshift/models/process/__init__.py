"""The process that runs local models, and its client."""
