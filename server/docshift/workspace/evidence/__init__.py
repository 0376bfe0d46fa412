"""Find what a symbol uses across the files of its repository, and what people wrote about it."""
