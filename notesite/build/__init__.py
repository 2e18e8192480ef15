"""Renders every page, validates the site and writes it."""
