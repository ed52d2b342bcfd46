"""Contacts of two meshes, and many bodies pushed apart by theirs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Indices, floats, indices
from ._bodies import Sphere
from ._mesh import MeshLike, native
from ._motion import placed_batch, pose_rows
from ._plain import options


@dataclass(frozen=True, eq=False)
class Contacts:
    """A few points at which two meshes touch, the deepest first. Each field has a row for each.

    `point` is midway between the surfaces, `normal` points from B to A, and a negative `distance` is a depth.
    An `id` stays the same while the same two features are in contact.
    """

    point: Floats
    normal: Floats
    distance: Floats
    id: Indices

    def __len__(self) -> int:
        return len(self.id)


@dataclass(frozen=True, eq=False)
class Pushed:
    """What `push_apart` did. `moves` has each body's translation, to be added to its pose.

    `touching` has the pairs that touched or overlapped at the start, and `overlapping` those that still overlap.
    """

    moves: Floats
    passes: int
    touching: Indices
    overlapping: Indices


def contacts(
    a: MeshLike,
    b: MeshLike,
    pose_a: ArrayLike | None = None,
    pose_b: ArrayLike | None = None,
    *,
    within: float = 0.0,
) -> Contacts | list[Contacts]:
    """The `Contacts` at which two meshes press, touch, or come `within` a distance. A batch gives a list.

    Each depth is local. For a move that ends the whole overlap, see `separate`.
    """
    poses, batch = placed_batch(pose_a, pose_b)
    bodies = [(native(a), poses[0]), (native(b), poses[1])]
    found = [
        Contacts(
            np.array([row["point"] for row in rows], dtype=np.float64).reshape(-1, 3),
            np.array([row["normal"] for row in rows], dtype=np.float64).reshape(-1, 3),
            np.array([row["distance"] for row in rows], dtype=np.float64),
            np.array([row["id"] for row in rows], dtype=np.int64),
        )
        for rows in _native.contacts(bodies, math.prod(batch), options(within=within))
    ]
    return found if batch else found[0]


def push_apart(
    bodies: Sequence[MeshLike | Sphere],
    poses: ArrayLike | None = None,
    *,
    fixed: ArrayLike = (),
    rule: Literal["least", "half_difference"] = "least",
    passes: int = 1000,
    overshoot: float = 0.0,
) -> Pushed:
    """Short translations after which no two bodies overlap, by the exact query. Those that still do are listed.

    `poses` has a pose for each body, and `fixed` the indices of those that must stay. Give one `Mesh` many
    times for copies of it. `overshoot` lengthens each push by that fraction of the smaller body's radius.
    """
    rows = np.zeros((len(bodies), 3)) if poses is None else pose_rows("poses", poses)
    still = set(indices("fixed", fixed, (None,)).tolist())
    if max(still, default=-1) >= len(bodies):
        raise ValueError(f"fixed names body {max(still)}, but there are {len(bodies)}")
    distinct = {id(body): body for body in bodies}
    natives = {key: _shape(body) for key, body in distinct.items()}
    shapes = [(natives[id(body)], index in still) for index, body in enumerate(bodies)]
    found = _native.push_apart(shapes, rows, options(rule=rule, passes=passes, overshoot=overshoot))
    return Pushed(
        np.array(found["moves"], dtype=np.float64).reshape(-1, 3),
        found["passes"],
        np.array([push["pair"] for push in found["pushes"]], dtype=np.int64).reshape(-1, 2),
        np.array(found["overlapping"], dtype=np.int64).reshape(-1, 2),
    )


def _shape(body: MeshLike | Sphere) -> _native.Mesh | list[float]:
    if isinstance(body, Sphere):
        return [*floats("center", body.center, (3,)).tolist(), float(floats("radius", body.radius, ()))]
    return native(body)
