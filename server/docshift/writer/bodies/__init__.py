"""Write a stub's body from its doc."""
