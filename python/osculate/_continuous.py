"""First contacts: of two bodies under screws, and of features on straight lines."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Flags, Floats, floats
from ._bodies import Body, TreeAndBody, native_pair
from ._motion import Motion, common_batch
from ._plain import build, options


@dataclass(frozen=True, eq=False)
class Contact:
    """When and where two meshes first meet. `normal` points from B to A.

    `features` are A's and B's, each {"vertex": 7}, {"edge": (7, 9)} or {"face": 4}, and `faces` hold them.
    `through_hole` says that one body got wholly inside the other by a hole, touching no face.
    `tolerance` is the one that was used: far from the origin, rounding raises the default.
    """

    time: float
    start: Literal["apart", "touching", "a_inside_b", "b_inside_a"]
    through_hole: bool
    point: Floats
    normal: Floats
    distance: float
    features: tuple[dict[str, Any], dict[str, Any]]
    faces: tuple[int, int]
    tolerance: float = math.nan


@dataclass(frozen=True, eq=False)
class LeafContact:
    """When and where a tree's leaf first meets the other body. `normal` points from B to A.

    `indices` are the leaf or the face of A and of B. A plane and the cap of a hole have None.
    """

    time: float
    point: Floats
    normal: Floats
    indices: tuple[int | None, int | None]
    tolerance: float


@dataclass(frozen=True, eq=False)
class FeatureHit:
    """The answers of `linear`. For a batch, each field has a first axis. On a miss the numbers are NaN.

    `weights` are the four corners' barycentric weights in the points that meet. `normal` points from the second feature
    to the side that the first came from.
    """

    hit: bool | Flags
    time: float | Floats
    weights: Floats
    point: Floats
    normal: Floats

    def __bool__(self) -> bool:
        """`hit`. A batch has no one truth, as an array has none."""
        return bool(self.hit)


def sweep(
    a: Body,
    b: Body,
    motion_a: Motion | ArrayLike | None = None,
    motion_b: Motion | ArrayLike | None = None,
    *,
    tolerance: float | None = None,
    clearance: float = 0.0,
    leave: bool = False,
) -> Any:
    """The first `Contact` of two moving meshes, or None. A batch gives a list of those.

    Never late: the bodies keep the `clearance` before its time, and are within `tolerance` of that at it.
    The default is a millionth of the smaller body's size. A pose in place of one motion is a body at rest.

    With `leave`, meshes that start within the tolerance may lift off or slide, and are a hit only if they come
    closer. Those that start apart stay apart, and those that start touching never overlap by the tolerance.

    With a `SphereTree` or a `Sphere`, as for `collide`, the contact is a `LeafContact`.
    """
    motions = motion_a, motion_b
    if not any(isinstance(motion, Motion) for motion in motions):
        raise TypeError(
            "neither body moves: give one a Motion, such as Motion.between(start, end) or "
            "Motion.screw(start, screw). A batch is one Motion made of arrays"
        )
    first, second = (motion if isinstance(motion, Motion) else Motion.still(motion) for motion in motions)
    bodies, batch = native_pair(a, b), common_batch(first._batch, second._batch)
    arrays, given = (first._arrays(), second._arrays()), options(tolerance=tolerance, clearance=clearance)
    contacts: list[Contact | LeafContact | None]
    if isinstance(bodies, TreeAndBody):
        if leave:
            raise TypeError("leave takes two meshes, not spheres")
        hits = bodies.tree.sweep(bodies.other, bodies.ordered(*arrays), math.prod(batch), given)
        contacts = [None if hit is None else _leaf_contact(hit, bodies.is_swapped) for hit in hits]
    else:
        query = _native.sweep_leaving if leave else _native.sweep
        found = query(list(zip(bodies, arrays)), math.prod(batch), given)
        contacts = [None if contact is None else build(Contact, contact) for contact in found]
    return contacts if batch else contacts[0]


def _leaf_contact(fields: object, is_swapped: bool) -> LeafContact:
    contact = build(LeafContact, fields)
    return (
        replace(contact, normal=0.0 - contact.normal, indices=contact.indices[::-1])
        if is_swapped
        else contact
    )


def linear(
    kind: Literal["vertex-face", "edge-edge"],
    start: ArrayLike,
    end: ArrayLike,
    *,
    until: float = 1.0,
    clearance: float = 0.0,
) -> FeatureHit:
    """First contacts while four corners, of shape (4, 3) or (n, 4, 3), move straight from `start` to `end`.

    The corners are a vertex and a face, or one edge and another. With no `clearance` there is a hit if and
    only if they touch by the time `until`, and its time is never late and at most 1e-6 early.
    """
    before = floats("start", start, (4, 3), (None, 4, 3))
    after = floats("end", end, before.shape)
    rows = _native.linear(kind, before, after, options(until=until, clearance=clearance))
    rows = rows.reshape(*before.shape[:-2], 11)
    parts = rows[..., 1:5], rows[..., 5:8], rows[..., 8:]
    if before.ndim == 2:
        return FeatureHit(not math.isnan(rows[0]), float(rows[0]), *parts)
    return FeatureHit(~np.isnan(rows[:, 0]), rows[:, 0], *parts)
