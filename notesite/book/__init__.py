"""The settings and files of a book, and the model of one page."""
