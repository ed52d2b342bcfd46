"""Meshes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Indices, finite, floats, indices
from ._plain import PathLike, build

Interior: TypeAlias = Literal["auto", "solid", "sheet"]
SolidKind: TypeAlias = Literal["closed", "capped", "soup", "sheet"]


class MeshLike(Protocol):
    """Anything with vertices and faces, such as a trimesh."""

    @property
    def vertices(self) -> ArrayLike: ...
    @property
    def faces(self) -> ArrayLike: ...


@dataclass(frozen=True)
class Defects:
    """Counts of what a clean mesh has none of. Vertices at equal positions count as one."""

    holes: int
    boundary_edges: int
    non_manifold_edges: int
    flipped_faces: int
    degenerate_faces: int
    duplicate_faces: int
    crossing_faces: int
    unwelded_vertices: int
    unused_vertices: int
    cracked_edges: int = 0


@dataclass(frozen=True, eq=False)
class MassProperties:
    """The centroid, and the 3x3 inertia tensor about it at a density of 1.

    Each error is half the width of an entry's 95% interval, and 0 unless it had to be sampled.
    """

    centroid: Floats
    inertia: Floats
    centroid_error: float
    inertia_error: float


@dataclass(frozen=True, eq=False)
class SignedDistance:
    """A point's distance to the faces, negative inside, its unit gradient, and the nearest point with its face.

    For a batch, each field has a first axis.
    """

    distance: float | Floats
    gradient: Floats
    point: Floats
    face: int | Indices


@dataclass(frozen=True, eq=False)
class MeshInfo:
    """A mesh's size, its solid and its defects. A sheet has no volume."""

    triangles: int
    vertices: int
    area: float
    bounds: Floats
    closed: bool
    volume: float | None
    volume_error: float | None
    solid: SolidKind
    parts: int
    defects: Defects
    mass_properties: MassProperties | None = None


@dataclass(frozen=True, eq=False)
class RayHit:
    """How far a ray goes, and the point and the face that it meets. A miss has `inf`, NaN and -1."""

    distance: float | Floats
    point: Floats
    face: int | Indices


class Mesh:
    """Triangles that never change. A mesh keeps the hierarchies that its first query builds.

    `interior` says whether an open mesh has an inside: "solid" caps every hole, and "sheet" has none.
    """

    def __init__(self, vertices: ArrayLike, faces: ArrayLike, interior: Interior = "auto") -> None:
        arrays = floats("vertices", vertices, (None, 3)), indices("faces", faces, (None, 3))
        self._native, self._interior = _native.Mesh(*arrays, str(interior)), interior

    @classmethod
    def _wrap(cls, native: _native.Mesh, interior: Interior = "auto") -> Mesh:
        mesh = cls.__new__(cls)
        mesh._native, mesh._interior = native, interior
        return mesh

    @property
    def vertices(self) -> Floats:
        """Read-only, of shape (n, 3)."""
        return self._arrays[0]

    @property
    def faces(self) -> Indices:
        """Read-only, of shape (n, 3)."""
        return self._arrays[1]

    @property
    def interior(self) -> Interior:
        """As it was given."""
        return self._interior

    @cached_property
    def _arrays(self) -> tuple[Floats, Indices]:
        vertices, faces = self._native.vertices(), self._native.faces()
        vertices.flags.writeable = faces.flags.writeable = False
        return vertices.reshape(-1, 3), faces.reshape(-1, 3)

    def info(self) -> MeshInfo:
        """Measures the mesh, and looks for defects."""
        return build(MeshInfo, self._native.info())

    def contains(self, points: ArrayLike) -> Any:
        """Whether a point is in the solid or on it. Exact, except for a soup. Points as (n, 3) give an array."""
        places = finite("points", points, (3,), (None, 3))
        flags = self._native.contains(places.reshape(-1, 3))
        return bool(flags[0]) if places.ndim == 1 else flags

    def signed_distance(self, points: ArrayLike) -> SignedDistance:
        """For one point or (n, 3), the distance to the faces, with the sign of `contains`."""
        places = floats("points", points, (3,), (None, 3))
        rows = self._native.signed_distance(places).reshape(*places.shape[:-1], 8)
        if places.ndim == 1:
            return SignedDistance(float(rows[0]), rows[1:4], rows[4:7], int(rows[7]))
        return SignedDistance(rows[:, 0], rows[:, 1:4], rows[:, 4:7], rows[:, 7].astype(np.int64))

    def cast_ray(self, origins: ArrayLike, directions: ArrayLike) -> RayHit:
        """Where rays first meet a face, from either side. Each argument is one vector or (n, 3)."""
        starts, ways = np.broadcast_arrays(
            finite("origins", origins, (3,), (None, 3)), finite("directions", directions, (3,), (None, 3))
        )
        if not ways.any(axis=-1).all():
            raise ValueError("a ray's direction must not be zero")
        rows = self._native.cast_ray(starts.copy(), ways.copy()).reshape(*starts.shape[:-1], 5)
        if starts.ndim == 1:
            return RayHit(float(rows[0]), rows[1:4], int(rows[4]))
        return RayHit(rows[:, 0], rows[:, 1:4], rows[:, 4].astype(np.int64))

    def mass_properties(self) -> MassProperties | None:
        """The solid's centroid and inertia tensor, as `info` gives them. A sheet has none."""
        found = self._native.mass_properties()
        return None if found is None else build(MassProperties, found)

    def __reduce__(self) -> tuple[Any, ...]:
        return Mesh, (self.vertices, self.faces, self._interior)

    def __repr__(self) -> str:
        return f"<osculate.Mesh of {len(self.vertices)} vertices and {len(self.faces)} faces>"


def load(path: PathLike, *, scale: float = 1.0, interior: Interior = "auto") -> Mesh:
    """Reads an OBJ, STL, PLY, OFF, glTF, GLB or COLLADA file, or generates "builtin:NAME"."""
    return Mesh._wrap(_native.Mesh.read(path, scale, interior), interior)


def write_mesh(path: PathLike, mesh: MeshLike, *, like: PathLike | None = None) -> None:
    """Writes OBJ or PLY, by extension, whole or not at all.

    If the mesh was read from the OBJ file `like` and has only moved since, an OBJ keeps that file's texture
    coordinates, groups and polygons.
    """
    native(mesh).write(path, like)


def native(mesh: MeshLike) -> _native.Mesh:
    return as_mesh(mesh)._native


def as_mesh(mesh: MeshLike) -> Mesh:
    if isinstance(mesh, Mesh):
        return mesh
    if hasattr(mesh, "leaves") and not hasattr(mesh, "faces"):
        raise TypeError(
            f"this call needs a mesh, not a {type(mesh).__name__}: collide, distance and sweep take spheres"
        )
    if not (hasattr(mesh, "vertices") and hasattr(mesh, "faces")):
        raise TypeError(
            f"a mesh needs `vertices` and `faces`, which this {type(mesh).__name__} lacks: "
            "use osculate.load(path) or osculate.Mesh(vertices, faces)"
        )
    return Mesh(mesh.vertices, mesh.faces)
