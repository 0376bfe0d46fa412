"""A run as a table, as JSON and as a page."""
