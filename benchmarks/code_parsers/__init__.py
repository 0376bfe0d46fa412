"""Each language's own parser, asked what is code and which doc belongs to what."""
