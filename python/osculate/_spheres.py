"""Sphere trees: making them, and their files."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Indices, floats, indices
from ._mesh import MeshLike, native
from ._plain import PathLike, options

Method: TypeAlias = Literal["tight", "medial", "cluster", "octree", "inner"]
SphereFormat: TypeAlias = Literal["osculate", "plain", "csv", "sph", "foam", "morphit", "obj", "ply"]


@dataclass(frozen=True, eq=False)
class Level:
    """Rows of x, y, z and radius, and each one's parent in the level above. The first level has none."""

    spheres: Floats
    parents: Indices = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class SphereTree:
    """Levels of spheres from coarse to fine. A flat set is a tree of one level."""

    levels: list[Level]

    @property
    def leaves(self) -> Floats:
        """The spheres of the last level, of shape (n, 4)."""
        return self.levels[-1].spheres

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
) -> SphereTree:
    """Covers the mesh with spheres: every method but "inner" covers the whole surface.

    Give one budget: at most `spheres` (64 by default); a tree of `depth` levels below the root, with at most
    `branch` children each; or few spheres that stick out by at most `max_protrusion`. The method is "tight",
    or "cluster" for the depth "full". The surface lies at least `margin` inside the spheres. Each step of
    `effort`, from 1 to 9, about doubles the time of "tight".
    """
    shape = options(branch=branch, depth=None if depth == "full" else depth)
    tree = _native.tree_budget(shape, depth == "full") if shape or depth == "full" else {}
    budget = one_budget(spheres=spheres, max_protrusion=max_protrusion, **tree)
    given = options(budget=budget, method=method, margin=margin, effort=effort, seed=seed)
    return _tree(_native.pack(native(mesh), given))


def grow_to_cover(mesh: MeshLike, spheres: Spheres) -> Floats:
    """Enlarges anyone's spheres, or a tree's leaves, until they are proven to cover. Centres stay."""
    return _native.grow_to_cover(native(mesh), native_levels(spheres)[-1][0]).reshape(-1, 4)


def read_spheres(
    path: PathLike, *, format: SphereFormat | None = None, mesh: MeshLike | None = None
) -> SphereTree:
    """Reads .json (ours, plain, foam's or MorphIt's), .csv or .sph. Only .sph needs the `mesh`, for its origin."""
    return _tree(_native.read_spheres(path, format, None if mesh is None else native(mesh)))


def write_spheres(
    path: PathLike, spheres: Spheres, *, format: SphereFormat | None = None, mesh: MeshLike | None = None
) -> None:
    """Writes what `read_spheres` reads, or an .obj or .ply to look at, whole or not at all."""
    _native.write_spheres(path, native_levels(spheres), format, None if mesh is None else native(mesh))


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


def _tree(levels: list[tuple[Floats, Indices]]) -> SphereTree:
    return SphereTree([Level(spheres.reshape(-1, 4), parents) for spheres, parents in levels])
