"""Poses, screws and motions, each alone or in a batch."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, finite, floats

Batch: TypeAlias = tuple[()] | tuple[int]
"""The shape of the cases: () for one that is given alone."""

_POSE_SHAPES = (3,), (7,), (4, 4), (None, 3), (None, 7), (None, 4, 4)


def pose_rows(name: str, poses: ArrayLike | None) -> Floats:
    """Rows of 3, 7 or 16 numbers, with one axis only for a pose that is given alone."""
    array = floats(name, (0.0, 0.0, 0.0) if poses is None else poses, *_POSE_SHAPES)
    if array.shape == (3, 3) and np.allclose(array @ array.T, np.eye(3), atol=1e-3):
        raise ValueError(f"{name} could be a rotation or three translations: give 4x4 matrices or 7-vectors")
    return array.reshape(*array.shape[:-2], 16) if array.shape[-1] == 4 else array


def common_batch(*shapes: tuple[int, ...]) -> Batch:
    """A case that is given alone, or in a batch of one, serves every case."""
    lengths = sorted({shape[0] for shape in shapes if shape} - {1})
    if len(lengths) > 1:
        raise ValueError(f"the batches have {lengths[0]} and {lengths[-1]} cases, but must be equally long")
    return (lengths[0] if lengths else 1,) if any(shapes) else ()


def placed_batch(pose_a: ArrayLike | None, pose_b: ArrayLike | None) -> tuple[tuple[Floats, Floats], Batch]:
    """The rows of two bodies' poses, and the shape of their cases."""
    first, second = pose_rows("pose_a", pose_a), pose_rows("pose_b", pose_b)
    return (first, second), common_batch(first.shape[:-1], second.shape[:-1])


def _vectors(name: str, poses: ArrayLike | None) -> Floats:
    rows = pose_rows(name, poses)
    return _native.pose_vectors(rows).reshape(*rows.shape[:-1], 7)


def _spread(array: Floats, batch: Batch) -> Floats:
    return np.broadcast_to(array, (*batch, array.shape[-1]))


@dataclass(frozen=True, eq=False)
class Screw:
    """A right-handed turn by `angle` radians about the line through `point` along `axis`, and a `slide` along it.

    All are in world coordinates. Each may be a batch.
    """

    axis: ArrayLike
    point: ArrayLike = (0.0, 0.0, 0.0)
    angle: ArrayLike = 0.0
    slide: ArrayLike = 0.0

    def _rows(self) -> Floats:
        parts = [floats("axis", self.axis, (3,), (None, 3)), floats("point", self.point, (3,), (None, 3))]
        parts += [floats(name, getattr(self, name), (), (None,))[..., None] for name in ("angle", "slide")]
        batch = common_batch(*(part.shape[:-1] for part in parts))
        return np.concatenate([_spread(part, batch) for part in parts], axis=-1)


@dataclass(frozen=True, eq=False, repr=False)
class Motion:
    """Where a body is at each time from 0 to 1. Make one with a static method, such as `between` or `screw`."""

    _paths: Floats
    # For each case: a screw, the three vectors of `spinning`, or the center of `straight_through`.
    _screws: Floats | None = None

    @staticmethod
    def still(pose: ArrayLike | None = None) -> Motion:
        """At rest."""
        return Motion(_vectors("pose", pose)[..., None, :])

    @staticmethod
    def between(start: ArrayLike | None, end: ArrayLike | None) -> Motion:
        """Along the screw with the least turn from one pose to the other."""
        ends = _vectors("start", start), _vectors("end", end)
        batch = common_batch(*(poses.shape[:-1] for poses in ends))
        return Motion(np.stack([_spread(poses, batch) for poses in ends], axis=-2))

    @staticmethod
    def screw(start: ArrayLike | None, screw: Screw) -> Motion:
        """From a pose along a screw, of up to 10,000 turns."""
        if not isinstance(screw, Screw):
            raise TypeError(f"screw must be an osculate.Screw, not {type(screw).__name__}")
        poses, screws = _vectors("start", start), screw._rows()
        batch = common_batch(poses.shape[:-1], screws.shape[:-1])
        return Motion(_spread(poses, batch)[..., None, :], _spread(screws, batch))

    @staticmethod
    def through(poses: ArrayLike) -> Motion:
        """One path through the poses at evenly spaced times, along a screw from each to the next."""
        path = _vectors("poses", poses).reshape(-1, 7)
        if len(path) == 0:
            raise ValueError("a path needs at least one pose")
        return Motion(path)

    @staticmethod
    def spinning(
        start: ArrayLike | None, travel: ArrayLike, turn: ArrayLike, center: ArrayLike = (0.0, 0.0, 0.0)
    ) -> Motion:
        """Straight travel with spin, the usual motion of FCL and parry.

        The point `center`, in the body's frame, moves by `travel`. The body turns about it by the rotation vector
        `turn`, in the world's axes.
        """
        named = ("center", center), ("travel", travel), ("turn", turn)
        poses, parts = _vectors("start", start), [floats(*part, (3,), (None, 3)) for part in named]
        batch = common_batch(*(part.shape[:-1] for part in (poses, *parts)))
        rows = np.concatenate([_spread(part, batch) for part in parts], axis=-1)
        return Motion(_spread(poses, batch)[..., None, :], rows)

    @staticmethod
    def straight_through(poses: ArrayLike, center: ArrayLike = (0.0, 0.0, 0.0)) -> Motion:
        """As `through`, but `spinning` about `center` by the least turn from each pose to the next."""
        return Motion(Motion.through(poses)._paths, floats("center", center, (3,)))

    def pose_at(self, time: ArrayLike) -> Floats:
        """The 4x4 matrix at a time or at each of several, after the axis of the batch if there is one."""
        times = finite("time", time)
        return _native.poses_at(self._arrays(), times).reshape(*self._batch, *times.shape, 4, 4)

    @property
    def _batch(self) -> tuple[int, ...]:
        return tuple(self._paths.shape[:-2])

    def _arrays(self) -> tuple[Floats, Floats | None]:
        paths = floats("poses", self._paths).reshape(-1, *self._paths.shape[-2:])
        return paths, None if self._screws is None else floats("motion", self._screws)

    def __repr__(self) -> str:
        return f"<osculate.Motion{f' of {self._batch[0]} cases' if self._batch else ''}>"
