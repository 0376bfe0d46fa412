"""Write a doc for a symbol, or revise the one that it has."""
