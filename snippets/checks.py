"""Input validation, shared so that each algorithm can trust its arguments.

`name` is the caller's parameter name, for the error message.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Array = NDArray[np.float64]
type ColumnNames = list[object]

NUMBER_TYPES = (int, float, Fraction, Decimal)
# Allows for the rounding error of a float32 softmax over a large vocabulary.
PROBABILITY_SUM_TOLERANCE = 1e-4


class Comparable(Protocol):
    def __lt__(self, other: Self, /) -> bool: ...


def as_integer(value: int, name: str, minimum: int = 0) -> int:
    """Return a Python int, which unlike NumPy's cannot overflow.

    Complexity: O(1) time and space.
    """
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if value < minimum:
        raise ValueError(f"{name} must be at least {minimum}, got {value}")
    return int(value)


def check_range(
    value: float, name: str, minimum: float, maximum: float = math.inf
) -> None:
    """Require a finite number from `minimum` to `maximum`, inclusive.

    Complexity: O(1) time and space.
    """
    if not (minimum <= value <= maximum and abs(value) < math.inf):
        raise ValueError(
            f"{name} must be finite and in [{minimum}, {maximum}], got {value}"
        )


def check_positive(value: float, name: str) -> None:
    """Require a finite number that is greater than 0.

    Complexity: O(1) time and space.
    """
    if not 0 < value < math.inf:
        raise ValueError(f"{name} must be positive and finite, got {value}")


def check_same_length(**collections: Sized) -> None:
    """Require equal lengths, as in `check_same_length(X=X, y=y)`.

    Complexity: O(1) time and space for each argument.
    """
    lengths = {name: len(values) for name, values in collections.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"lengths must be equal, got {lengths}")


def check_aligned(**vectors: object) -> None:
    """Require any pandas Series among the arguments to have equal labels.

    Complexity: O(n) time and space.
    """
    labels = {
        name: list(vector.keys())
        for name, vector in vectors.items()
        if hasattr(vector, "keys")
    }
    if len(set(map(tuple, labels.values()))) > 1:
        raise ValueError(
            f"labels must be in the same order, got {labels!r:.80}; "
            "call sort_index() on each"
        )


def check_ordered(values: object, name: str) -> None:
    """Reject a mapping, set or DataFrame where a sequence is expected.

    Complexity: O(1) time and space.
    """
    # Iterating over a DataFrame yields its column names, not its rows.
    if isinstance(values, Mapping | Set) or hasattr(values, "columns"):
        raise TypeError(
            f"{name} must be a sequence, got a {type(values).__name__}; "
            "pass a list, such as frame[column].tolist()"
        )


def to_builtin[T](value: T) -> T:
    """Convert a NumPy scalar or array to the equivalent built-in type.

    Complexity: O(1) time and space for a scalar.
    """
    return value.tolist() if hasattr(value, "tolist") else value


def as_sequence[T](values: Iterable[T], name: str = "values") -> Sequence[T]:
    """Return a sequence that is indexed by position, even for a Series.

    Complexity: O(1) for a string, list or tuple; otherwise O(n).
    """
    if isinstance(values, Sequence):
        return values
    check_ordered(values, name)
    return [to_builtin(value) for value in values]


def as_list[T](values: Iterable[T], name: str = "values") -> list[T]:
    """Return a new list of built-in values, none of which is None or NaN.

    Complexity: O(n) time and space.
    """
    check_ordered(values, name)
    elements = [to_builtin(value) for value in values]
    for index, element in enumerate(elements):
        # NaN and pandas' NA do not compare equal to themselves.
        if element is None or (element == element) is not True:
            raise ValueError(f"{name}[{index}] is missing, got {element!r}")
    return elements


def iterate_numbers[T: float](
    values: Iterable[T], name: str = "values"
) -> Iterator[T]:
    """Yield finite built-in numbers, validating each as it is consumed.

    Complexity: O(n) time, O(1) space.
    """
    check_ordered(values, name)
    dtype = str(getattr(values, "dtype", ""))
    if "time" in dtype:  # NumPy would convert nanoseconds to plain integers
        raise TypeError(f"{name} must contain numbers, got dtype {dtype}")
    for index, value in enumerate(values):
        value = to_builtin(value)
        if not isinstance(value, NUMBER_TYPES):
            raise TypeError(f"{name}[{index}] must be a number, got {value!r}")
        if not abs(value) < math.inf:
            raise ValueError(f"{name}[{index}] must be finite, got {value}")
        yield value


def as_numbers[T: float](values: Iterable[T], name: str = "values") -> list[T]:
    """Return a new list of finite built-in numbers.

    Complexity: O(n) time and space.
    """
    return list(iterate_numbers(values, name))


def as_tokens(tokens: Iterable[str], name: str = "tokens") -> list[str]:
    """Return a list of strings. Raw text and token counts are rejected.

    Complexity: O(n) time and space.
    """
    if isinstance(tokens, str | bytes | Mapping | float):
        raise TypeError(
            f"{name} must be a list of tokens, such as text.split(), "
            f"got {tokens!r:.40}"
        )
    if not isinstance(tokens, list | Set):
        check_ordered(tokens, name)
    token_list = list(tokens)
    try:
        "".join(token_list)  # checks every element's type at C speed
    except TypeError:
        raise TypeError(
            f"{name} must contain only strings, got {token_list!r:.40}"
        ) from None
    return token_list


def as_documents(
    documents: Iterable[Iterable[str]], name: str = "documents"
) -> list[list[str]]:
    """Return a list of token lists, one for each document.

    Complexity: O(n) time and space, for n tokens.
    """
    check_ordered(documents, name)
    return [
        as_tokens(tokens, f"{name}[{index}]")
        for index, tokens in enumerate(documents)
    ]


def as_array(
    values: ArrayLike, ndim: int | None = None, name: str = "values"
) -> Array:
    """Return a new array of finite floats, with `ndim` dimensions if given.

    Complexity: O(n) time and space, for n elements.
    """
    if np.ma.is_masked(values):
        raise ValueError(f"{name} must not be masked, got {values!r:.40}")
    array = np.asarray(values)
    # Fractions, and a DataFrame with mixed column types, arrive as objects.
    if array.dtype == object and all(isinstance(x, Real) for x in array.flat):
        array = array.astype(float)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must contain numbers, got {values!r:.40}")
    is_finite = np.isfinite(array)
    if not is_finite.all():
        raise ValueError(f"{name} must be finite, got {array[~is_finite][0]}")
    if ndim not in (None, array.ndim):
        raise ValueError(f"{name} must be {ndim}-D, got shape {array.shape}")
    return array.astype(float)


def as_distribution(
    probabilities: ArrayLike | Iterator[float], name: str = "probabilities"
) -> Array:
    """Return a probability vector, renormalized to remove rounding error.

    Complexity: O(n) time and space.
    """
    if isinstance(probabilities, Iterator):
        probabilities = list(probabilities)
    p = as_array(probabilities, ndim=1, name=name)
    if (p < 0).any():
        raise ValueError(f"{name} must be non-negative, got {p.min()}")
    total = float(p.sum())
    if abs(total - 1) > PROBABILITY_SUM_TOLERANCE:
        raise ValueError(f"{name} must sum to 1, got {total}")
    return p / total


def as_dataset(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return a feature matrix of shape (n, d) and its n numeric targets.

    Complexity: O(nd) time and space.
    """
    X = as_array(X, ndim=2, name="X")
    y = as_array(y, ndim=1, name="y")
    check_same_length(X=X, y=y)
    if not len(X):
        raise ValueError(f"X must contain an example, got shape {X.shape}")
    return X, y


def get_column_names(X: ArrayLike) -> ColumnNames:
    """Return a DataFrame's column names, or None for each unnamed column.

    Complexity: O(d) time and space, for an array with d columns.
    """
    return list(getattr(X, "columns", [None] * np.shape(X)[-1]))


def check_columns(X: ArrayLike, fitted_columns: ColumnNames) -> None:
    """Require the columns that a model was fitted on, in the same order.

    Complexity: O(d) time and space, for an array with d columns.
    """
    columns = get_column_names(X)
    if len(columns) != len(fitted_columns):
        raise ValueError(
            f"X must have {len(fitted_columns)} columns, got {len(columns)}"
        )
    are_named = None not in columns + fitted_columns
    if are_named and columns != fitted_columns:
        raise ValueError(
            f"X must have the columns {fitted_columns}, got {columns}"
        )


def as_feature_matrix(X: ArrayLike, fitted_columns: ColumnNames) -> Array:
    """Return X as an (n, d) array, if it has the columns that were fitted.

    Complexity: O(nd) time and space.
    """
    matrix = as_array(X, ndim=2, name="X")
    check_columns(X, fitted_columns)
    return matrix
