"""From a symbol to a verified edit: the one pipeline behind every interface."""
