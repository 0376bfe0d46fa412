"""How close a summary is to the real one."""
