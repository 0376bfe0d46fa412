"""Logging, caching and scheduling, for any experiment."""
