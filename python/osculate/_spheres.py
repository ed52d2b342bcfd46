"""Sphere trees: making them, walking them, and their files."""

from __future__ import annotations

import operator
import time
import warnings
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Indices, floats, indices
from ._mesh import MeshLike, native
from ._plain import PathLike, options

Method: TypeAlias = Literal["tight", "medial", "cluster", "octree", "inner"]
SphereFormat: TypeAlias = Literal["osculate", "plain", "csv", "sph", "foam", "morphit", "obj", "ply", "glb"]


@dataclass(frozen=True, eq=False)
class Level:
    """Rows of x, y, z and radius, and each one's parent in the level above. The first level has none."""

    spheres: Floats
    parents: Indices = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class LeafDistance:
    """A point's least signed distance to a leaf, its unit gradient, and that leaf's index.

    For a batch, each field has a first axis.
    """

    distance: float | Floats
    gradient: Floats
    sphere: int | Indices


@dataclass(frozen=True, eq=False)
class SphereTree:
    """Levels of spheres from coarse to fine. A flat set is a tree of one level.

    `collide`, `distance` and `sweep` take it in place of a mesh, and answer for its leaves. It keeps the
    hierarchy that its first query builds, until its arrays are changed. Negative levels and indices count
    from the end.
    """

    levels: list[Level]

    @property
    def leaves(self) -> Floats:
        """The spheres of the last level, of shape (n, 4)."""
        return self.levels[-1].spheres

    def children(self, level: int, index: int) -> Indices:
        """The indices of a sphere's children in the next level. A leaf has none."""
        return self._prepared().children(*self._sphere(level, index))

    def parent(self, level: int, index: int) -> int | None:
        """The index of a sphere's parent in the level above. None on the first level, or on one that is not linked."""
        level, index = self._sphere(level, index)
        parents = self.levels[level].parents
        return int(parents[index]) if level and len(parents) else None

    def path_to_root(self, level: int, index: int) -> list[int]:
        """The index of a sphere, then of its parent, and so on for as long as there is one."""
        level, index = self._sphere(level, index)
        parent = self.parent(level, index)
        return [index] if parent is None else [index, *self.path_to_root(level - 1, parent)]

    def covered_faces(self, mesh: MeshLike, level: int, index: int) -> Indices:
        """Exactly the faces of `mesh` that a sphere covers, wholly or in part."""
        return self._prepared().covered_faces(native(mesh), *self._sphere(level, index))

    def signed_distance(self, points: ArrayLike) -> LeafDistance:
        """For one point or (n, 3), the least signed distance to a leaf.

        Outside, it is the distance to the leaves' union. Inside, it is the depth in one leaf.
        """
        places = floats("points", points, (3,), (None, 3))
        rows = self._prepared().signed_distance(places).reshape(*places.shape[:-1], 5)
        if places.ndim == 1:
            return LeafDistance(float(rows[0]), rows[1:4], int(rows[4]))
        return LeafDistance(rows[:, 0], rows[:, 1:4], rows[:, 4].astype(np.int64))

    def _level(self, level: int) -> int:
        return _position("level", level, len(self.levels), "the tree")

    def _sphere(self, level: int, index: int) -> tuple[int, int]:
        level = self._level(level)
        return level, _position("sphere", index, len(self.levels[level].spheres), f"level {level}")

    def _prepared(self) -> _native.Tree:
        # The arrays can be written to, and a stale copy would miss collisions. Comparing bytes is cheap.
        arrays = [np.asarray(array) for level in self.levels for array in (level.spheres, level.parents)]
        content = [(array.shape, array.dtype, array.tobytes()) for array in arrays]
        kept: tuple[object, _native.Tree] | None = vars(self).get("_kept")
        if kept is None or kept[0] != content:
            kept = vars(self)["_kept"] = content, native_tree(self)
        return kept[1]

    def __getstate__(self) -> dict[str, object]:
        return {"levels": self.levels}

    def __repr__(self) -> str:
        return (
            f"<osculate.SphereTree of {', '.join(str(len(level.spheres)) for level in self.levels)} spheres>"
        )


Spheres: TypeAlias = SphereTree | ArrayLike


def pack(
    mesh: MeshLike,
    spheres: int | None = None,
    *,
    branch: int | None = None,
    depth: int | Literal["full"] | None = None,
    max_protrusion: float | None = None,
    method: Method | None = None,
    margin: float = 0.0,
    effort: int = 4,
    seed: int = 1,
    start: Spheres | None = None,
    time_limit: float | None = None,
) -> SphereTree:
    """Covers the mesh with spheres: every method but "inner" covers the whole surface.

    Give one budget: at most `spheres` (64 by default); a tree of `depth` levels below the root, with at most
    `branch` children each; or few spheres that stick out by at most `max_protrusion`. The method is "tight",
    or "cluster" for the depth "full". The surface lies at least `margin` inside the spheres. Each step of
    `effort`, from 1 to 9, about doubles the time of "tight".

    "tight" can `start` one level from anyone's spheres, or a tree's leaves, whose number is then the default
    budget. After `time_limit` seconds it proves the best cover so far, which may exceed a `max_protrusion`.
    """
    first = np.empty((0, 4)) if start is None else native_levels(start)[-1][0]
    shape = options(branch=branch, depth=None if depth == "full" else depth)
    tree = _native.tree_budget(shape, depth == "full") if shape or depth == "full" else {}
    budget = one_budget(spheres=spheres, max_protrusion=max_protrusion, **tree)
    if budget is None and start is not None:
        budget = {"spheres": len(first)}
    given = options(
        budget=budget, method=method, margin=margin, effort=effort, seed=seed, time_limit=time_limit
    )
    began = time.monotonic()
    found = _tree(_native.pack(native(mesh), given, first))
    if max_protrusion is not None and time_limit is not None and time.monotonic() - began >= time_limit:
        warnings.warn("time ran out, so the spheres may stick out by more than max_protrusion", stacklevel=2)
    return found


def refit(tree: Spheres, mesh: MeshLike, moved: MeshLike, *, margin: float = 0.0) -> SphereTree:
    """Carries spheres from `mesh` to `moved`, which has the same faces, and proves that they cover it.

    The tree keeps its shape and the order of its spheres. Give the `margin` that it was packed with, to keep it.
    """
    return _tree(_native.refit(native_levels(tree), native(mesh), native(moved), options(margin=margin)))


def grow_to_cover(mesh: MeshLike, spheres: Spheres) -> Floats:
    """Enlarges anyone's spheres, or a tree's leaves, until they are proven to cover. Centres stay."""
    return _native.grow_to_cover(native(mesh), native_levels(spheres)[-1][0]).reshape(-1, 4)


def read_spheres(
    path: PathLike, *, format: SphereFormat | None = None, mesh: MeshLike | None = None
) -> SphereTree:
    """Reads .json (ours, plain, foam's or MorphIt's), .csv or .sph. Only .sph needs the `mesh`, for its origin."""
    return _tree(_native.read_spheres(path, format, None if mesh is None else native(mesh)))


def write_spheres(
    path: PathLike,
    spheres: Spheres,
    *,
    format: SphereFormat | None = None,
    mesh: MeshLike | None = None,
    mesh_path: PathLike | None = None,
) -> None:
    """Writes what `read_spheres` reads, or an .obj, .ply or .glb to look at, whole or not at all.

    MorphIt's JSON names the file `mesh_path`, for its viewer.
    """
    levels = native_levels(spheres)
    _native.write_spheres(path, levels, format, None if mesh is None else native(mesh), mesh_path)


def one_budget(**kinds: object) -> dict[str, object] | None:
    given = options(**kinds)
    if len(given) > 1:
        raise ValueError(f"give only one budget, not {' and '.join(given)}")
    return given or None


def native_levels(spheres: Spheres) -> list[tuple[Floats, NDArray[np.uint32]]]:
    if not isinstance(spheres, SphereTree):
        spheres = SphereTree([Level(floats("spheres", spheres))])
    if not spheres.levels:
        raise ValueError("a sphere tree needs at least one level")
    return [
        (floats("spheres", level.spheres, (None, 4)), indices("parents", level.parents, (None,)))
        for level in spheres.levels
    ]


def native_tree(spheres: Spheres) -> _native.Tree:
    return _native.Tree(native_levels(spheres))


def _position(kind: str, given: int, count: int, whole: str) -> int:
    if not -count <= operator.index(given) < count:
        raise IndexError(f"there is no {kind} {given}: {whole} has {count}")
    return operator.index(given) % count


def _tree(levels: list[tuple[Floats, Indices]]) -> SphereTree:
    return SphereTree([Level(spheres.reshape(-1, 4), parents) for spheres, parents in levels])
