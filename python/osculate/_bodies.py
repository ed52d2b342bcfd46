"""What a sphere tree is tested against, and which of two bodies the native half takes first."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import floats
from ._mesh import MeshLike, native
from ._spheres import SphereTree, native_tree

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Sphere:
    """A solid ball. Queries take it as a tree of one sphere."""

    center: ArrayLike
    radius: float


@dataclass(frozen=True, eq=False)
class Plane:
    """The plane through `point`: a surface, with nothing behind it. The normal may have any length but 0."""

    point: ArrayLike
    normal: ArrayLike


Body: TypeAlias = MeshLike | SphereTree | Sphere | Plane


class TreeAndBody(NamedTuple):
    tree: _native.Tree
    other: _native.Tree | _native.Mesh | _native.Plane
    is_swapped: bool

    def ordered(self, first: Item, second: Item) -> tuple[Item, Item]:
        """Turns A's and B's into the tree's and the other's, and back."""
        return (second, first) if self.is_swapped else (first, second)


def native_pair(a: Body, b: Body) -> TreeAndBody | tuple[_native.Mesh, _native.Mesh]:
    first, second = _native_body(a), _native_body(b)
    if isinstance(first, _native.Tree):
        return TreeAndBody(first, second, False)
    if isinstance(second, _native.Tree):
        return TreeAndBody(second, first, True)
    if isinstance(first, _native.Plane) or isinstance(second, _native.Plane):
        raise TypeError("a Plane is tested only against a SphereTree or a Sphere")
    return first, second


def _native_body(body: Body) -> _native.Tree | _native.Mesh | _native.Plane:
    if isinstance(body, SphereTree):
        return body._prepared()
    if isinstance(body, Sphere):
        return native_tree([[*floats("center", body.center, (3,)), floats("radius", body.radius, ())]])
    if isinstance(body, Plane):
        return _native.Plane(
            floats("point", body.point, (3,)).tolist(), floats("normal", body.normal, (3,)).tolist()
        )
    if isinstance(body, np.ndarray | list):
        # Rows of spheres are not taken as they are, since a 4x4 pose in the place of a body would pass for four.
        raise TypeError(
            "an array is no body: for rows of spheres, use osculate.SphereTree([osculate.Level(rows)])"
        )
    return native(body)
