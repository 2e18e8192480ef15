"""String problems whose state is a prefix, a substring or two prefixes."""

from collections.abc import Iterable, Sequence

from snippets.checks import as_sequence, as_tokens


def word_break(text: str, words: Iterable[str]) -> bool:
    """Return whether text is a concatenation of the words, with repeats.

    Complexity: O(n²) substring look-ups of O(n) time each, for length n;
    O(n) space besides the dictionary.
    """
    text = _as_string(text, name="text")
    dictionary = set(as_tokens(words, name="words"))
    B = [True] + [False] * len(text)
    for i in range(1, len(text) + 1):
        B[i] = any(B[j] and text[j:i] in dictionary for j in range(i))
    return B[-1]


def palindrome_table(text: Sequence[str]) -> list[list[bool]]:
    """Return the table whose [i][j] is whether text[i:j+1] is a palindrome.

    Complexity: O(n²) time and space, for length n.
    """
    text = as_sequence(text, name="text")
    n = len(text)
    P = [[False] * n for _ in range(n)]
    for length in range(1, n + 1):
        for i in range(n - length + 1):
            j = i + length - 1
            P[i][j] = text[i] == text[j] and (length <= 2 or P[i + 1][j - 1])
    return P


def longest_palindrome(text: str) -> str:
    """Return the first longest palindromic substring, by centre expansion.

    Complexity: O(n²) time, O(1) space besides the result, for length n.
    """
    text = _as_string(text, name="text")
    best = range(0)  # the indices of the longest palindrome so far
    for centre in range(len(text)):
        for i, j in [(centre, centre), (centre, centre + 1)]:  # odd, even
            while i >= 0 and j < len(text) and text[i] == text[j]:
                i -= 1
                j += 1
            best = max(best, range(i + 1, j), key=len)
    return text[best.start : best.stop]


def distinct_subsequences(text: Sequence[str], word: Sequence[str]) -> int:
    """Count the occurrences of word as a subsequence of text.

    Complexity: O(mn) additions and stored numbers, for lengths m and n.
    """
    text = as_sequence(text, name="text")
    word = as_sequence(word, name="word")
    N = [[1] + [0] * len(word) for _ in range(len(text) + 1)]
    for i in range(1, len(text) + 1):
        for j in range(1, len(word) + 1):
            is_match = text[i - 1] == word[j - 1]
            N[i][j] = N[i - 1][j] + (N[i - 1][j - 1] if is_match else 0)
    return N[-1][-1]


def is_interleaving(
    a: Sequence[str], b: Sequence[str], text: Sequence[str]
) -> bool:
    """Return whether text interleaves a and b, keeping the order of each.

    Complexity: O(mn) time and space, for a and b of lengths m and n.
    """
    a = as_sequence(a, name="a")
    b = as_sequence(b, name="b")
    text = as_sequence(text, name="text")
    if len(a) + len(b) != len(text):
        return False
    T = [[False] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            from_a = i > 0 and T[i - 1][j] and a[i - 1] == text[i + j - 1]
            from_b = j > 0 and T[i][j - 1] and b[j - 1] == text[i + j - 1]
            T[i][j] = from_a or from_b or i == j == 0
    return T[-1][-1]


def regex_match(text: str, pattern: str) -> bool:
    """Return whether all of text matches a pattern with . and * operators.

    Complexity: O(mn) time and space, for lengths m and n.
    """
    text = _as_string(text, name="text")
    pattern = _as_string(pattern, name="pattern")
    if pattern.startswith("*") or "**" in pattern:
        raise ValueError(
            f"each * in pattern must follow a character, got {pattern!r}"
        )
    M = [[False] * (len(pattern) + 1) for _ in range(len(text) + 1)]
    M[0][0] = True
    for i in range(len(text) + 1):
        for j in range(1, len(pattern) + 1):
            if pattern[j - 1] == "*":
                is_match = i > 0 and pattern[j - 2] in (".", text[i - 1])
                M[i][j] = M[i][j - 2] or (is_match and M[i - 1][j])
            else:
                is_match = i > 0 and pattern[j - 1] in (".", text[i - 1])
                M[i][j] = is_match and M[i - 1][j - 1]
    return M[-1][-1]


def _as_string(text: Sequence[str], name: str) -> str:
    """Return a str, joining any other sequence of characters by position."""
    if isinstance(text, str):
        return text
    characters = as_sequence(text, name=name)
    if not all(isinstance(c, str) and len(c) == 1 for c in characters):
        raise TypeError(f"{name} must be a string, got {text!r:.40}")
    return "".join(characters)
