"""Turns code that imports `snippets` into a standalone program."""
