import re
from fnmatch import fnmatchcase


def compute_answer(name, pattern):
    return fnmatchcase(name, pattern)


def compute_wrong_answer(name, pattern):
    """Makes `*` match at least one character."""
    return bool(
        re.fullmatch(pattern.replace("?", ".").replace("*", ".+"), name)
    )
