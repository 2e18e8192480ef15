"""The concept pages as one PDF, for `worked-notes build --pdf`."""
