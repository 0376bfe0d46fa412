"""Documented functions with their org, repo and path, from wherever they come."""
