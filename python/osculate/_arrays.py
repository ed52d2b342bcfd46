"""Users' arrays, as the contiguous ones that the native half takes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


def floats(name: str, values: ArrayLike, *shapes: tuple[int | None, ...]) -> Floats:
    """Real numbers of any type and stride, in one of `shapes` if any is given. None is any length."""
    return np.require(_numbers(name, values, shapes), np.float64, ["C", "A", "E"])


def finite(name: str, values: ArrayLike, *shapes: tuple[int | None, ...]) -> Floats:
    """As `floats`, for the calls that leave this check to their caller."""
    array = floats(name, values, *shapes)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def indices(name: str, values: ArrayLike, *shapes: tuple[int | None, ...]) -> NDArray[np.uint32]:
    """Whole numbers, even if their type is a float's. None wraps or is cut short."""
    array = _numbers(name, values, shapes)
    with np.errstate(invalid="ignore"):
        result = np.require(array, np.uint32, ["C", "A", "E"])
    wrong = result != array
    if wrong.any():
        raise ValueError(f"{name} must hold whole numbers from 0 to 2**32 - 1, not {array[wrong][0]}")
    return result


def _numbers(name: str, values: ArrayLike, shapes: tuple[tuple[int | None, ...], ...]) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be an array, with rows of equal length") from error
    if array.dtype.kind not in "fiu":
        kind = array.dtype if array.ndim else type(values).__name__
        raise TypeError(f"{name} must hold real numbers, not {kind}")
    if shapes and not any(_fits(array.shape, shape) for shape in shapes):
        wanted = " or ".join(str(shape).replace("None", "n") for shape in shapes)
        raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    return array


def _fits(shape: tuple[int, ...], pattern: tuple[int | None, ...]) -> bool:
    return len(shape) == len(pattern) and all(want in (None, have) for have, want in zip(shape, pattern))
