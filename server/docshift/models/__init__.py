"""Local and remote models, which share one method, `fill`, and the process for local ones."""
