"""What surrounds a file: its domain, its neighbours, and their docs."""
