"""The audit: how many of the product's docs are false, empty or informative."""
