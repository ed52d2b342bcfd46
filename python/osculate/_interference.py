"""Two bodies at rest: collision, distance and separation."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Flags, Floats, floats
from ._bodies import Body, TreeAndBody, native_pair
from ._mesh import MeshLike, native
from ._motion import placed_batch
from ._plain import build, options
from ._spheres import SphereTree


@dataclass(frozen=True, eq=False)
class Distance:
    """How far apart two bodies are, and their nearest points. For a batch, each field has a first axis.

    If they collide, the distance is 0 and the two points are one point of both.
    """

    colliding: bool | Flags
    distance: float | Floats
    point_a: Floats
    point_b: Floats


@dataclass(frozen=True, eq=False)
class Separation:
    """How to part two bodies, and the curves in which their surfaces cross.

    `vector` is the translation of A: zero if they are apart or only touch, and otherwise checked to leave
    them strictly apart. It is a local optimum, and no translation shorter than `lower_bound` parts them.
    `loop_vector` is the plain move along `loop_normal`. `overlap_volume` needs two closed meshes.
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
    points = slice(1, 4), slice(4, 7)
    if isinstance(bodies, TreeAndBody):
        rows = bodies.tree.distance(bodies.other, bodies.ordered(*poses), math.prod(batch))
        points = bodies.ordered(*points)
    else:
        rows = _native.distance(list(zip(bodies, poses)), math.prod(batch))
    rows = rows.reshape(*batch, 7)
    least = rows[:, 0] if batch else float(rows[0])
    return Distance(least == 0, least, rows[..., points[0]], rows[..., points[1]])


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
) -> Any:
    """A `Separation`, with a short translation of A that ends the overlap. A batch gives a list of them.

    With a `direction`, A moves that way only. Otherwise up to `probes` directions are tried for a way out
    that is shorter than the loops suggest.
    """
    poses, batch = placed_batch(pose_a, pose_b)
    bodies = [(native(a), poses[0]), (native(b), poses[1])]
    given = options(
        direction=None if direction is None else floats("direction", direction, (3,)), probes=probes
    )
    found = build(list[Separation], _native.separate(bodies, math.prod(batch), given))
    return found if batch else found[0]


def _level(name: str, body: Body, level: int | None) -> int | None:
    if level is None:
        return None
    if not isinstance(body, SphereTree):
        raise TypeError(f"{name} is given, but that body is no SphereTree")
    return body._level(level)
