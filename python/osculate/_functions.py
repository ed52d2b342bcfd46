"""Plain functions as the methods of a comparison."""

import functools
import hashlib
import inspect
import json
import pickle
import time
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from . import _native
from ._mesh import Mesh
from ._spheres import Spheres, native_levels

Function: TypeAlias = Callable[..., Spheres]

_OPTIONAL = ("seed", "effort", "branch", "depth")


def entry(name: str, function: Function) -> dict[str, object]:
    """The function as an entry of the library's comparison."""
    signature = inspect.signature(function)
    taken = [parameter for parameter in _OPTIONAL if parameter in signature.parameters]
    try:
        signature.bind("mesh", "n", **dict.fromkeys(taken))
    except TypeError as error:
        raise TypeError(
            f"the method {name} must take a mesh and a number of spheres, and may take {', '.join(_OPTIONAL)}: {error}"
        ) from None
    code = hashlib.sha256(b"\0".join(_ingredients(function, set()))).hexdigest()
    return {"function": {"name": name, "code": code, "parameters": ["n", *taken]}}


def run_job(job: str, functions: Mapping[str, Function], check: Callable[[], None] | None = None) -> str:
    """The row of a job, whether its method is one of `functions` or not. `check` may raise to stop a command."""
    fields = json.loads(job)
    own = fields["entry"].get("function")
    if own is None:
        return _native.run_job(job, check)
    branch, depth = fields["tree"] or (None, None)
    values = {"seed": fields["seed"], "effort": fields["options"]["effort"], "branch": branch, "depth": depth}
    given = {name: value for name, value in values.items() if name in own["parameters"]}
    try:
        mesh = Mesh._wrap(_native.job_mesh(job), fields["options"]["interior"])
    except (OSError, ValueError) as error:
        return _native.failed_row(job, str(error))
    try:
        clock, processor = time.perf_counter(), time.process_time()
        spheres = functions[own["name"]](mesh, fields["budget"], **given)
        seconds = time.perf_counter() - clock, time.process_time() - processor
        return _native.measure_job(job, native_levels(spheres), seconds)
    except Exception as error:  # noqa: BLE001 - whatever the user's code raises is that job's row
        return _native.failed_row(job, f"{type(error).__name__}: {error}")


def _ingredients(value: Any, seen: set[int]) -> Iterator[bytes]:
    """What a function's results depend on: its code, and the values, functions and classes of its module that it names."""
    if isinstance(value, types.CodeType):
        yield value.co_code + repr(value.co_names).encode()
        parts: list[Any] = list(value.co_consts)
    elif isinstance(value, types.FunctionType):
        if id(value) in seen:
            return
        seen.add(id(value))
        named = [value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__]
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        own = [part for part in named if not _is_code(part) or part.__module__ == value.__module__]
        parts = [value.__code__, value.__defaults__, value.__kwdefaults__, *held, *own]
    elif isinstance(value, type):
        members = (
            member
            for kind in value.__mro__
            if kind.__module__ == value.__module__
            for member in vars(kind).items()
        )
        unwrapped = (
            (name, getattr(member, "__func__", getattr(member, "fget", member))) for name, member in members
        )
        parts = [
            member for name, member in unwrapped if inspect.isfunction(member) or not name.startswith("_")
        ]
        parts = [] if id(value) in seen else parts
        seen.add(id(value))
    elif isinstance(value, functools.partial):
        parts = [value.func, *value.args, *(part for item in value.keywords.items() for part in item)]
    elif isinstance(value, types.MethodType):
        parts = [
            value.__func__,
            vars(value.__self__) if hasattr(value.__self__, "__dict__") else value.__self__,
        ]
    else:
        try:
            yield value.__name__.encode() if inspect.ismodule(value) else pickle.dumps(value)
        except (pickle.PickleError, TypeError, AttributeError):
            yield repr(value).encode()
        is_own = type(value).__module__ == "__main__" or inspect.isfunction(
            inspect.getattr_static(type(value), "__call__", None)
        )
        parts = [type(value)] if is_own else []
    for part in parts:
        yield from _ingredients(part, seen)


def _is_code(value: object) -> bool:
    return isinstance(value, types.FunctionType | type)


def _names(code: types.CodeType) -> list[str]:
    inner = (name for part in code.co_consts if isinstance(part, types.CodeType) for name in _names(part))
    return [*code.co_names, *inner]
