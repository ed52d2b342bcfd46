"""Two bodies at rest: collision, distance and separation."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Flags, Floats, Indices, floats
from ._bodies import Body, TreeAndBody, native_pair
from ._mesh import Mesh, MeshLike, as_mesh, native
from ._motion import Batch, placed_batch
from ._plain import build, options
from ._spheres import SphereTree

Features: TypeAlias = tuple[dict[str, int | tuple[int, int]], ...]

# How many numbers each field takes in a native row.
_WIDTHS = (1, 1, 1, 6, 3, 12, 2, 6, 6)


@dataclass(frozen=True, eq=False)
class Distance:
    """How far apart two bodies are, and their nearest points. For a batch, each field has a first axis.

    If they collide, the distance is 0, the two points are one point of both, and the normal and the gradients are
    zero. But `signed_distance` gives minus the depth, and no translation shorter than `depth_bound` parts them.

    `normal` points from B to A. `gradient_a` and `gradient_b` are by each body's twist: the velocity of its pose's
    origin, then the angular velocity about that origin, both along the world's axes. For two meshes, `faces` are
    those of the two points, and `weights` their barycentric weights in them. Where there is none, a face is -1.
    """

    colliding: bool | Flags
    distance: float | Floats
    point_a: Floats
    point_b: Floats
    normal: Floats = field(default_factory=lambda: np.zeros(3))
    gradient_a: Floats = field(default_factory=lambda: np.zeros(6))
    gradient_b: Floats = field(default_factory=lambda: np.zeros(6))
    faces: Indices = field(default_factory=lambda: np.full(2, -1))
    weights: Floats = field(default_factory=lambda: np.zeros((2, 3)))
    depth_bound: float | Floats = 0.0
    _features: Indices = field(default_factory=lambda: np.full((2, 3), -1), repr=False)

    @property
    def features(self) -> Features | None | list[Features | None]:
        """A's and B's, each {"vertex": 7}, {"edge": (7, 9)} or {"face": 4}, if there are faces. A batch gives a list."""

        def named(pair: list[list[int]]) -> Features | None:
            if pair[0][0] < 0:
                return None
            return tuple(
                {("vertex", "edge", "face")[size - 1]: (i, j) if size == 2 else i} for size, i, j in pair
            )

        rows = self._features.tolist()
        return named(rows) if self._features.ndim == 2 else [named(pair) for pair in rows]


def _distance(rows: Floats, batch: Batch, is_swapped: bool = False) -> Distance:
    columns = np.split(rows.reshape(*batch, sum(_WIDTHS)), np.cumsum(_WIDTHS[:-1]), axis=-1)
    colliding, least, bound, points, normal, gradients, faces, weights, features = columns
    a, b = (1, 0) if is_swapped else (0, 1)
    points, gradients = points.reshape(*batch, 2, 3), gradients.reshape(*batch, 2, 6)
    return Distance(
        colliding[:, 0] == 1 if batch else bool(colliding[0]),
        least[:, 0] if batch else float(least[0]),
        points[..., a, :],
        points[..., b, :],
        0.0 - normal if is_swapped else normal,
        gradients[..., a, :],
        gradients[..., b, :],
        faces.astype(np.int64),
        weights.reshape(*batch, 2, 3),
        bound[:, 0] if batch else float(bound[0]),
        features.astype(np.int64).reshape(*batch, 2, 3),
    )


@dataclass(frozen=True, eq=False)
class Separation:
    """How to part two bodies, and the curves in which their surfaces cross.

    `vector` is the translation of A: zero if they are apart or only touch, and otherwise checked to leave
    them strictly apart. It is a local optimum, and no translation shorter than `lower_bound` parts them.
    If a gap was asked for, `proven` says whether the two are that close.
    `loop_vector` is the plain move along `loop_normal`. `overlap_volume` needs two closed meshes. Its gradients
    are by each body's twist, as those of a `Distance` are.
    """

    colliding: bool
    vector: Floats
    lower_bound: float
    loop_vector: Floats | None
    overlap_volume: float | None
    loop_normal: Floats
    loop_normals: list[Floats]
    loops: list[Floats]
    open_curves: list[Floats]
    proven: bool | None = None
    overlap_gradient_a: Floats | None = None
    overlap_gradient_b: Floats | None = None


def collide(
    a: Body, b: Body, pose_a: ArrayLike | None = None, pose_b: ArrayLike | None = None
) -> bool | Flags:
    """Exactly whether the placed meshes touch, cross or lie one inside the other. A batch gives an array.

    A pose is a 4x4 matrix, x, y, z, or x, y, z, qx, qy, qz, qw with the quaternion's w last.

    Either body may be a `SphereTree` or a `Sphere`, and the other then a `Plane` too. A tree's leaves stand for
    it. If they cover a mesh's solid, they miss none of its collisions.
    """
    bodies, (poses, batch) = native_pair(a, b), placed_batch(pose_a, pose_b)
    if isinstance(bodies, TreeAndBody):
        flags = bodies.tree.collide(bodies.other, bodies.ordered(*poses), math.prod(batch))
    else:
        flags = _native.collide(list(zip(bodies, poses)), math.prod(batch))
    return flags if batch else bool(flags[0])


def distance(a: Body, b: Body, pose_a: ArrayLike | None = None, pose_b: ArrayLike | None = None) -> Distance:
    """The distance between the placed bodies, which is 0 only if they `collide`.

    That of a tree's leaves is never more than that of a mesh that they cover.
    """
    bodies, (poses, batch) = native_pair(a, b), placed_batch(pose_a, pose_b)
    if isinstance(bodies, TreeAndBody):
        rows = bodies.tree.distance(bodies.other, bodies.ordered(*poses), math.prod(batch))
        return _distance(rows, batch, bodies.is_swapped)
    return _distance(_native.distance(list(zip(bodies, poses)), math.prod(batch)), batch)


def signed_distance(
    a: MeshLike,
    b: MeshLike,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    *,
    probes: int = 2048,
    gap: float | None = None,
    budget: int = 1_000_000,
) -> Distance:
    """The `distance` of two meshes that are apart, and minus the depth that `separate` finds if they collide.

    Moving A by `-distance * normal` then parts them, and brings `point_a` to `point_b`.
    """
    poses, batch = placed_batch(pose_a, pose_b)
    bodies, given = (
        [(native(a), poses[0]), (native(b), poses[1])],
        options(probes=probes, gap=gap, budget=budget),
    )
    return _distance(_native.signed_distance(bodies, math.prod(batch), given), batch)


def within(
    a: MeshLike,
    b: MeshLike,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    *,
    distance: float,
) -> bool | Flags:
    """Whether two meshes are at most `distance` apart, which is faster to tell than how far. A batch gives an array."""
    poses, batch = placed_batch(pose_a, pose_b)
    flags = _native.within([(native(a), poses[0]), (native(b), poses[1])], math.prod(batch), distance)
    return flags if batch else bool(flags[0])


class Tracker:
    """Two meshes along a trajectory. Each query starts from the last answer, which is faster if little has moved.

    A batch is taken as steps in their order, on one thread.
    """

    def __init__(self, a: MeshLike, b: MeshLike) -> None:
        self._meshes = first, second = as_mesh(a), as_mesh(b)
        self._native = _native.Tracker((native(first), native(second)))

    def __reduce__(self) -> tuple[type[Tracker], tuple[Mesh, Mesh]]:
        return Tracker, self._meshes

    def distance(self, pose_a: ArrayLike | None = None, pose_b: ArrayLike | None = None) -> Distance:
        """What `osculate.distance` gives, up to rounding and the choice among ties."""
        poses, batch = placed_batch(pose_a, pose_b)
        return _distance(self._native.follow(poses, math.prod(batch), None), batch)

    def signed_distance(
        self,
        pose_a: ArrayLike | None = None,
        pose_b: ArrayLike | None = None,
        *,
        probes: int = 2048,
        gap: float | None = None,
        budget: int = 1_000_000,
    ) -> Distance:
        """As `osculate.signed_distance`, but a depth is the local optimum that the last one leads to, as a rule."""
        poses, batch = placed_batch(pose_a, pose_b)
        given = options(probes=probes, gap=gap, budget=budget)
        return _distance(self._native.follow(poses, math.prod(batch), given), batch)


def overlapping_pairs(
    a: Body,
    b: Body,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    *,
    level_a: int | None = None,
    level_b: int | None = None,
) -> Any:
    """The pieces of A and B that touch, as sorted rows of two indices. A batch gives a list of such arrays.

    One body is a `SphereTree` or a `Sphere`. A tree's pieces are the spheres of the given level, or its leaves.
    A mesh's are its faces, so a sphere deep inside touches none. A sphere or a plane is one piece.
    """
    bodies, (poses, batch) = native_pair(a, b), placed_batch(pose_a, pose_b)
    if not isinstance(bodies, TreeAndBody):
        raise TypeError("overlapping_pairs needs a SphereTree or a Sphere as one of its bodies")
    levels = bodies.ordered(_level("level_a", a, level_a), _level("level_b", b, level_b))
    found = bodies.tree.overlapping_pairs(bodies.other, bodies.ordered(*poses), math.prod(batch), levels)
    pairs = [indices.reshape(-1, 2) for indices in found]
    if bodies.is_swapped:
        pairs = [rows[np.lexsort(rows.T), ::-1] for rows in pairs]
    return pairs if batch else pairs[0]


def separate(
    a: MeshLike,
    b: MeshLike,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    *,
    direction: ArrayLike | None = None,
    probes: int = 2048,
    gap: float | None = None,
    budget: int = 1_000_000,
) -> Any:
    """A `Separation`, with a short translation of A that ends the overlap. A batch gives a list of them.

    With a `direction`, A moves that way only. Otherwise up to `probes` directions are tried for a way out
    that is shorter than the loops suggest. With a `gap`, the search goes on until the vector is proven within that
    fraction of the shortest, or it has spent its `budget` of steps, each about a microsecond.
    """
    poses, batch = placed_batch(pose_a, pose_b)
    bodies = [(native(a), poses[0]), (native(b), poses[1])]
    way = None if direction is None else floats("direction", direction, (3,))
    given = options(direction=way, probes=probes, gap=gap, budget=budget)
    found = build(list[Separation], _native.separate(bodies, math.prod(batch), given))
    return found if batch else found[0]


def _level(name: str, body: Body, level: int | None) -> int | None:
    if level is None:
        return None
    if not isinstance(body, SphereTree):
        raise TypeError(f"{name} is given, but that body is no SphereTree")
    return body._level(level)
