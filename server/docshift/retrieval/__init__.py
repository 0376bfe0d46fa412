"""Find documented code that is like a symbol."""
