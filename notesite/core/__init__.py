"""Errors, files, the cache and other services that every package uses."""
