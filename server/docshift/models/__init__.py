"""Models behind one call, `fill`, and the process that runs the local ones."""
