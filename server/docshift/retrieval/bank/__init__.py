"""Examples from outside the workspace and its org."""
