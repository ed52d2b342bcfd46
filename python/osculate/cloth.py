"""Where cloth crosses itself in one frame, and when it first will between two."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Floats, Indices, floats, indices
from ._mesh import Mesh, MeshLike, as_mesh, native
from ._plain import build, options

__all__ = [
    "Cloth",
    "Contact",
    "Contacts",
    "Crossings",
    "ObstacleContacts",
    "ObstacleCrossings",
    "Step",
    "front_facing",
    "weld",
]


def _records(*names: str) -> object:
    return functools.partial(np.array, dtype=[*((name, np.int64) for name in names), ("time", np.float64)])


_Pairs: TypeAlias = Annotated[Indices, lambda pairs: np.array(pairs, np.int64).reshape(-1, 2)]
_VertexFace: TypeAlias = Annotated[NDArray[np.void], _records("vertex", "face")]
_EdgeEdge: TypeAlias = Annotated[NDArray[np.void], _records("a0", "a1", "b0", "b1")]


@dataclass(frozen=True, eq=False)
class ObstacleCrossings:
    """Pairs of a face of the cloth and one of the obstacle, and how many of the cloth's vertices it holds."""

    pairs: _Pairs
    vertices_inside: int
    curves: list[Floats] | None = None


@dataclass(frozen=True, eq=False)
class Crossings:
    """Each two faces that meet, of shape (n, 2), and the curves in which they do.

    `seam_pairs` of them touch at equal vertices that `weld` would join. `complete` is False if the search
    stopped at its first pair.
    """

    pairs: _Pairs
    seam_pairs: int
    complete: bool
    curves: list[Floats] | None = None
    obstacles: list[ObstacleCrossings] = field(default_factory=list)

    def is_free(self) -> bool:
        """Whether no faces meet and no vertex is inside an obstacle."""
        return not (
            len(self.pairs) or any(len(other.pairs) or other.vertices_inside for other in self.obstacles)
        )

    def __bool__(self) -> bool:
        return not self.is_free()


@dataclass(frozen=True, eq=False)
class Contact:
    """A feature of the cloth and the one that it meets, which belongs to `obstacle` unless that is None."""

    time: float
    features: tuple[dict[str, Any], dict[str, Any]]
    obstacle: int | None
    weights: Floats
    point: Floats
    normal: Floats


@dataclass(frozen=True, eq=False)
class ObstacleContacts:
    """As in `Contacts`. The cloth has the vertex of `vertex_face`, and the first edge of `edge_edge`."""

    vertex_face: _VertexFace
    obstacle_vertex_face: _VertexFace
    edge_edge: _EdgeEdge


@dataclass(frozen=True, eq=False)
class Contacts:
    """The contacts of a step, as arrays of records: (vertex, face, time), and (a0, a1, b0, b1, time).

    `complete` is False if the first contact alone is listed.
    """

    first_time: float | None
    first: Contact | None
    vertex_face: _VertexFace
    edge_edge: _EdgeEdge
    complete: bool
    obstacles: list[ObstacleContacts] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.first is not None


@dataclass(frozen=True, eq=False)
class Step:
    """The share of a step that is safe, and the contact that limits it.

    `touching` pairs of features touch at the start, and limit nothing. `pressed` pairs have no gap left and
    would still come closer: the fraction is 0 only if there is one.
    """

    fraction: float
    limit: Contact | None
    touching: int
    pressed: int


class Cloth:
    """The faces of a cloth and of its obstacles. Keep it from frame to frame: it refits its hierarchies.

    Positions are arrays of shape (n, 3). Obstacles stand where their meshes are, unless a call gives a list
    with the vertices of each.
    """

    def __init__(self, cloth: MeshLike, obstacles: Sequence[MeshLike] = ()) -> None:
        self._meshes = as_mesh(cloth), [as_mesh(obstacle) for obstacle in obstacles]
        self._native = _native.Cloth(native(self._meshes[0]), [native(mesh) for mesh in self._meshes[1]])

    def check(
        self,
        at: ArrayLike | None = None,
        obstacles_at: Sequence[ArrayLike] = (),
        *,
        first: bool = False,
        curves: bool = True,
        culling: Literal["auto", "none", "fans", "cones"] = "auto",
    ) -> Crossings:
        """Exactly the pairs of faces that meet with the vertices `at`, by default those of the mesh."""
        frame = _frame("at", self._meshes[0].vertices if at is None else at, obstacles_at)
        return build(
            Crossings, self._native.check(frame, options(first=first, curves=curves, culling=culling))
        )

    def sweep(
        self,
        start: ArrayLike,
        end: ArrayLike,
        obstacles_start: Sequence[ArrayLike] = (),
        obstacles_end: Sequence[ArrayLike] = (),
        *,
        first: bool = False,
        thickness: float = 0.0,
    ) -> Contacts:
        """Every contact, once each, while the vertices move on lines. With no `thickness` it is exact."""
        frames = _step(start, end, obstacles_start, obstacles_end)
        return build(Contacts, self._native.sweep(*frames, options(first=first, thickness=thickness)))

    def safe_step(
        self,
        start: ArrayLike,
        end: ArrayLike,
        obstacles_start: Sequence[ArrayLike] = (),
        obstacles_end: Sequence[ArrayLike] = (),
        *,
        thickness: float = 0.0,
        back_off: float = 0.8,
    ) -> Step:
        """How much of a step is safe: all of it, or `back_off` of the way to the first contact.

        Features keep the `thickness`, or nine tenths of the distance that they start with if that is less.
        """
        frames = _step(start, end, obstacles_start, obstacles_end)
        return build(Step, self._native.safe_step(*frames, options(thickness=thickness, back_off=back_off)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Cloth, self._meshes


def weld(mesh: MeshLike) -> Mesh:
    """The mesh with each corner given to the first vertex at its position. All numbers stay."""
    source = as_mesh(mesh)
    return Mesh._wrap(_native.weld(native(source)), source.interior)


def front_facing(mesh: MeshLike, faces: ArrayLike) -> Floats | None:
    """A direction that proves the patch of `faces` free of self-intersection, or None if that is unknown."""
    direction = _native.front_facing(native(mesh), indices("faces", faces, (None,))).get("direction")
    return None if direction is None else np.array(direction)


def _step(
    start: ArrayLike, end: ArrayLike, obstacles_start: Sequence[ArrayLike], obstacles_end: Sequence[ArrayLike]
) -> tuple[list[Floats], list[Floats]]:
    if len(obstacles_start) != len(obstacles_end):
        raise ValueError("give each obstacle in both obstacles_start and obstacles_end, or none in either")
    return _frame("start", start, obstacles_start), _frame("end", end, obstacles_end)


def _frame(name: str, cloth: ArrayLike, obstacles: Sequence[ArrayLike]) -> list[Floats]:
    others = (floats(f"each of obstacles_{name}", vertices, (None, 3)) for vertices in obstacles)
    return [floats(name, cloth, (None, 3)), *others]
