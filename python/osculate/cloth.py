"""Where cloth crosses or nears itself in one frame, when it first will between two, and how it gets free."""

from __future__ import annotations

import copy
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
    "Advance",
    "Cloth",
    "Contact",
    "Contacts",
    "Crossings",
    "Near",
    "ObstacleContacts",
    "ObstacleCrossings",
    "ObstacleNear",
    "SafeMoves",
    "Step",
    "Untangled",
    "Waypoint",
    "front_facing",
    "weld",
]


def _records(value: str, *names: str) -> object:
    """Views rows of 64-bit words as records: the indices, the value, and then any weights and normal."""
    fields = [*((name, np.int64) for name in names), (value, np.float64)]
    short, full = np.dtype(fields), np.dtype([*fields, ("weights", np.float64, 4), ("normal", np.float64, 3)])
    return lambda words: words.view(short if words.shape[1] == len(fields) else full).reshape(-1)


_Pairs: TypeAlias = Annotated[Indices, np.asarray]
_VertexFace: TypeAlias = Annotated[NDArray[np.void], _records("time", "vertex", "face")]
_EdgeEdge: TypeAlias = Annotated[NDArray[np.void], _records("time", "a0", "a1", "b0", "b1")]
_NearVertexFace: TypeAlias = Annotated[NDArray[np.void], _records("distance", "vertex", "face")]
_NearEdgeEdge: TypeAlias = Annotated[NDArray[np.void], _records("distance", "a0", "a1", "b0", "b1")]


@dataclass(frozen=True, eq=False)
class ObstacleCrossings:
    """Pairs of a face of the cloth and one of the obstacle, and how many of the cloth's vertices it holds."""

    pairs: _Pairs
    vertices_inside: int
    curves: list[Floats] | None = None
    curve_kinds: list[str] | None = None


@dataclass(frozen=True, eq=False)
class Crossings:
    """Each two faces that meet, of shape (n, 2), and the curves in which they do.

    `seam_pairs` of them touch at equal vertices that `weld` would join. `complete` is False if the search
    stopped at its first pair. The kind of each curve is "closed", "border", "loop_vertex" or "touch".
    """

    pairs: _Pairs
    seam_pairs: int
    complete: bool
    curves: list[Floats] | None = None
    obstacles: list[ObstacleCrossings] = field(default_factory=list)
    curve_kinds: list[str] | None = None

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

    With `witnesses`, each record also has `weights` and `normal`, as in `Near`. `complete` is False if the first
    contact alone is listed.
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
    """The fraction of a step that is safe, and the contact that limits it.

    `touching` pairs of features touch at the start, and limit nothing. `pressed` pairs have no gap left and
    would still come closer: the fraction is 0 only if there is one.
    """

    fraction: float
    limit: Contact | None
    touching: int
    pressed: int


@dataclass(frozen=True, eq=False)
class ObstacleNear:
    """As in `Near`. The cloth has the vertex of `vertex_face`, and the first edge of `edge_edge`."""

    vertex_face: _NearVertexFace
    obstacle_vertex_face: _NearVertexFace
    edge_edge: _NearEdgeEdge


@dataclass(frozen=True, eq=False)
class Near:
    """Near pairs, as arrays of records: (vertex, face, distance, ...), and (a0, a1, b0, b1, distance, ...).

    Each ends with the `weights` of its four vertices in the two closest points, and the unit `normal` from the
    second feature to the first.
    """

    vertex_face: _NearVertexFace
    edge_edge: _NearEdgeEdge
    obstacles: list[ObstacleNear]


@dataclass(frozen=True, eq=False)
class SafeMoves:
    """How far each vertex of the cloth and of each obstacle may move, in any direction."""

    cloth: Floats
    obstacles: list[Floats]


@dataclass(frozen=True, eq=False)
class Waypoint:
    """The vertices of the cloth, and those of each obstacle if the call gave any."""

    cloth: Floats
    obstacles: list[Floats]


@dataclass(frozen=True, eq=False)
class Advance:
    """The `end` of a step, which straight legs reach by way of the waypoints `via`. Mostly there are none.

    Obstacles and pinned vertices have gone `fraction` of their way, which is 1 unless the cloth is `crushed` at
    that contact, or the solver runs out of attempts there. The counts are of the pairs that were pushed apart, of
    the vertices that were `held` in impact zones, and of the pairs that are `touching` at the start, which are
    not kept apart.
    """

    end: Waypoint
    via: list[Waypoint]
    fraction: float
    crushed: Contact | None
    self_contacts: int
    obstacle_contacts: int
    held: int
    touching: int


@dataclass(frozen=True, eq=False)
class Untangled:
    """The `vertices` of a repaired frame, or of the best one that was found. `free` is their exact check.

    `left` lists what still meets, and `too_near` counts the pairs of features within the thickness. A stretch is
    the relative change of an edge's length, and 99 edges in 100 stay within `stretch_99`. For a `straight` step,
    `free_step` says whether the exact sweep from the free frame finds no contact.
    """

    vertices: Floats
    free: bool
    pairs_before: int
    seam_pairs: int
    pairs_after: int
    too_near: int
    moved: int
    pinned_moved: int
    rms_move: float
    max_move: float
    stretch_99: float
    max_stretch: float
    rounds: int
    left: Crossings
    free_step: bool | None = None


class Cloth:
    """The faces of a cloth and of its obstacles. Keep it from frame to frame: it refits its hierarchies.

    Positions are arrays of shape (n, 3). Obstacles stand where their meshes are, unless a call gives a list
    with the vertices of each.

    `groups` has a number for each vertex of the cloth, and `obstacle_groups` such an array for each obstacle.
    Two faces or features are not tested if the groups of a vertex of each are a pair in `ignored`.
    """

    def __init__(
        self,
        cloth: MeshLike,
        obstacles: Sequence[MeshLike] = (),
        *,
        groups: ArrayLike = (),
        obstacle_groups: Sequence[ArrayLike] = (),
        ignored: ArrayLike = (),
    ) -> None:
        self._meshes = as_mesh(cloth), [as_mesh(obstacle) for obstacle in obstacles]
        own = indices("groups", groups, (None,))
        others = [indices("each of obstacle_groups", each, (None,)) for each in obstacle_groups]
        pairs = indices("ignored", ignored, (None, 2), (0,))
        self._groups: dict[str, Any] = {
            "groups": own.copy(),
            "obstacle_groups": copy.deepcopy(others),
            "ignored": pairs.copy(),
        }
        meshes = [native(mesh) for mesh in self._meshes[1]]
        self._native = _native.Cloth(native(self._meshes[0]), meshes, [own, *others], pairs)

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

    def near(
        self, at: ArrayLike | None = None, obstacles_at: Sequence[ArrayLike] = (), *, within: float
    ) -> Near:
        """Every vertex and face, and every two edges, that share no vertex and are `within` a distance."""
        frame = _frame("at", self._meshes[0].vertices if at is None else at, obstacles_at)
        return build(Near, self._native.near(frame, options(within=within)))

    def sweep(
        self,
        start: ArrayLike,
        end: ArrayLike,
        obstacles_start: Sequence[ArrayLike] = (),
        obstacles_end: Sequence[ArrayLike] = (),
        *,
        first: bool = False,
        thickness: float = 0.0,
        witnesses: bool = False,
    ) -> Contacts:
        """Every contact, once each, while the vertices move on lines. With no `thickness` it is exact.

        With `witnesses`, every record has its weights and its normal.
        """
        frames = _step(start, end, obstacles_start, obstacles_end)
        return build(
            Contacts, self._native.sweep(frames, witnesses, options(first=first, thickness=thickness))
        )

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
        return build(Step, self._native.safe_step(frames, options(thickness=thickness, back_off=back_off)))

    def safe_moves(
        self,
        at: ArrayLike | None = None,
        obstacles_at: Sequence[ArrayLike] = (),
        *,
        limit: float,
        thickness: float = 0.0,
        back_off: float = 0.8,
    ) -> SafeMoves:
        """A distance up to `limit` for each vertex. Within those, features keep what they do in a safe step."""
        frame = _frame("at", self._meshes[0].vertices if at is None else at, obstacles_at)
        given = options(thickness=thickness, back_off=back_off)
        return build(SafeMoves, self._native.safe_moves(frame, limit, given))

    def advance(
        self,
        start: ArrayLike,
        wanted: ArrayLike,
        obstacles_start: Sequence[ArrayLike] = (),
        obstacles_wanted: Sequence[ArrayLike] = (),
        *,
        thickness: float | None = None,
        friction: float = 0.0,
        inverse_masses: ArrayLike = (),
    ) -> Advance:
        """Positions near `wanted` that keep a `thickness`, and are reached with no crossing by sliding.

        The thickness is by default a tenth of the median height of the mesh's triangles. A vertex with an
        inverse mass of 0 is pinned, and goes where it is wanted as an obstacle does.
        """
        frames = _step(start, wanted, obstacles_start, obstacles_wanted, "wanted")
        masses = floats("inverse_masses", inverse_masses, (None,))
        given = options(thickness=thickness, friction=friction)
        return build(Advance, self._native.advance(frames, masses, given))

    def untangle(
        self,
        at: ArrayLike | None = None,
        obstacles_at: Sequence[ArrayLike] = (),
        *,
        start: ArrayLike | None = None,
        obstacles_start: Sequence[ArrayLike] | None = None,
        straight: bool = False,
        thickness: float = 0.0,
        pinned: ArrayLike = (),
        layers: Sequence[ArrayLike] = (),
        rounds: int | None = None,
        seed: int = 1,
    ) -> Untangled:
        """Positions near `at`, by default the mesh's, at which no faces meet and a `thickness` is kept.

        `pinned` has the vertices that stay, and `layers` those of each layer, from the innermost out. Each is an
        array of indices or a mask. `rounds` is the budget, by default 1,000.

        From a free frame as `start` the result is always free, unless the obstacles have moved since `obstacles_start`.
        With `straight` it is reached on straight lines, so that a `sweep` between the two finds nothing.
        """
        frame = _frame("at", self._meshes[0].vertices if at is None else at, obstacles_at)
        free = None
        if start is not None:
            free = _frame("start", start, obstacles_at if obstacles_start is None else obstacles_start)
        elif obstacles_start is not None:
            raise ValueError("obstacles_start needs the cloth's start too")
        given = options(
            straight=straight,
            thickness=thickness,
            pinned=self._vertices("pinned", pinned),
            layers=[self._vertices("each of layers", layer) for layer in layers],
            rounds=rounds,
            seed=seed,
        )
        return build(Untangled, self._native.untangle(frame, free, given))

    def _vertices(self, name: str, given: ArrayLike) -> NDArray[np.uint32]:
        array, count = np.asarray(given), len(self._meshes[0].vertices)
        if array.dtype == bool and array.shape != (count,):
            raise ValueError(f"as a mask, {name} must have the shape ({count},), not {array.shape}")
        return indices(name, np.flatnonzero(array) if array.dtype == bool else array, (None,))

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Cloth, **self._groups), self._meshes


def weld(mesh: MeshLike) -> Mesh:
    """The mesh with each corner given to the first vertex at its position. All numbers stay."""
    source = as_mesh(mesh)
    return Mesh._wrap(_native.weld(native(source)), source.interior)


def front_facing(mesh: MeshLike, faces: ArrayLike) -> Floats | None:
    """A direction that proves the patch of `faces` free of self-intersection, or None if that is unknown."""
    direction = _native.front_facing(native(mesh), indices("faces", faces, (None,))).get("direction")
    return None if direction is None else np.array(direction)


def _step(
    start: ArrayLike,
    end: ArrayLike,
    obstacles_start: Sequence[ArrayLike],
    obstacles_end: Sequence[ArrayLike],
    name: str = "end",
) -> list[list[Floats]]:
    if len(obstacles_start) != len(obstacles_end):
        raise ValueError(
            f"give each obstacle in both obstacles_start and obstacles_{name}, or none in either"
        )
    return [_frame("start", start, obstacles_start), _frame(name, end, obstacles_end)]


def _frame(name: str, cloth: ArrayLike, obstacles: Sequence[ArrayLike]) -> list[Floats]:
    others = (floats(f"each of obstacles_{name}", vertices, (None, 3)) for vertices in obstacles)
    return [floats(name, cloth, (None, 3)), *others]
