"""Options as plain values for the native half, and its plain results as dataclasses."""

import dataclasses
import functools
import os
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ._arrays import Floats, Indices

PathLike: TypeAlias = str | os.PathLike[str]
Result = TypeVar("Result")


def options(**given: object) -> dict[str, Any]:
    """What is None is left to the library."""
    return {name: plain(value) for name, value in given.items() if value is not None}


def plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | set | frozenset):
        return [plain(item) for item in value]
    return value


def several(values: object) -> list[Any]:
    """One value or many, as a list."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [plain(value) for value in values]
    return [plain(values)]


def build(kind: type[Result], fields: object) -> Result:
    """The dataclass `kind`, with each field converted as its annotation says."""
    return typing.cast(Result, _reader(typing.cast(Any, kind))(fields))


@functools.cache
def _reader(hint: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return typing.cast(Callable[[Any], Any], arguments[1])
    if hint in (Floats, Indices):
        return functools.partial(np.array, dtype=np.float64 if hint == Floats else np.int64)
    if origin in (types.UnionType, typing.Union) and arguments[1:] == (types.NoneType,):
        some = _reader(arguments[0])
        return lambda value: None if value is None else some(value)
    if origin is list:
        item = _reader(arguments[0])
        return lambda values: [item(value) for value in values]
    if origin is tuple:
        return tuple
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        readers = {
            name: _reader(field) for name, field in typing.get_type_hints(hint, include_extras=True).items()
        }
        return lambda fields: hint(**{name: readers[name](value) for name, value in fields.items()})
    return lambda value: value
