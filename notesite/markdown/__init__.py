"""Markdown syntax: blocks, maths, links, terms and questions."""
