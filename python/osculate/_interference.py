"""Two bodies at rest: collision, distance and separation."""

import math
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Flags, Floats, floats
from ._mesh import MeshLike, native
from ._motion import Batch, common_batch, pose_rows
from ._plain import build, options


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
    a: MeshLike, b: MeshLike, pose_a: ArrayLike | None = None, pose_b: ArrayLike | None = None
) -> bool | Flags:
    """Exactly whether the placed meshes touch, cross or lie one inside the other. A batch gives an array.

    A pose is a 4x4 matrix, x, y, z, or x, y, z, qx, qy, qz, qw with the quaternion's w last.
    """
    bodies, batch = _bodies(a, b, pose_a, pose_b)
    flags = _native.collide(bodies, math.prod(batch))
    return flags if batch else bool(flags[0])


def distance(
    a: MeshLike, b: MeshLike, pose_a: ArrayLike | None = None, pose_b: ArrayLike | None = None
) -> Distance:
    """The distance between the placed meshes, which is 0 only if they `collide`."""
    bodies, batch = _bodies(a, b, pose_a, pose_b)
    rows = _native.distance(bodies, math.prod(batch)).reshape(*batch, 7)
    least = rows[:, 0] if batch else float(rows[0])
    return Distance(least == 0, least, rows[..., 1:4], rows[..., 4:])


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
    bodies, batch = _bodies(a, b, pose_a, pose_b)
    given = options(
        direction=None if direction is None else floats("direction", direction, (3,)), probes=probes
    )
    found = build(list[Separation], _native.separate(bodies, math.prod(batch), given))
    return found if batch else found[0]


def _bodies(
    a: MeshLike, b: MeshLike, pose_a: ArrayLike | None, pose_b: ArrayLike | None
) -> tuple[list[tuple[_native.Mesh, Floats]], Batch]:
    first, second = pose_rows("pose_a", pose_a), pose_rows("pose_b", pose_b)
    return [(native(a), first), (native(b), second)], common_batch(first.shape[:-1], second.shape[:-1])
