"""Exact collision checks of a whole robot, and paths that are proven free."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Flags, Floats, floats
from ._motion import pose_rows
from ._robot import Robot, native_robot
from ._scene import Scene, SceneObject, from_native, native_object, native_scene


@dataclass(frozen=True, eq=False)
class RobotDistance:
    """The nearest of the pairs that are tested. For a batch, each field has a first axis.

    `points` are the witness points of the `pair`, in the scene. `gradient` is that of the distance by each
    joint, then by a moving base's position and by a turn of it. In collision the distance and the gradient are 0.
    If no pair is tested, the distance is infinite.
    """

    colliding: bool | Flags
    distance: float | Floats
    pair: tuple[str, str] | list[tuple[str, str]]
    points: Floats
    gradient: Floats


@dataclass(frozen=True, eq=False)
class RobotContact:
    """The first contact along a path: its `time` from 0 to 1, the robot's `pose` then, and what meets where."""

    time: float
    pose: Floats
    pair: tuple[str, str]
    points: Floats
    distance: float
    tolerance: float


class Checker:
    """A robot in a scene, ready for many queries. Threads may share it, and change its scene meanwhile.

    A pose is a value for each of the robot's `joints`. With `moving_base`, x, y, z, qx, qy, qz and qw follow.
    A path is an array of poses at evenly spaced times. One more axis in front makes a batch, which runs on all
    threads. Answers are those of the true shapes, containment included.
    """

    def __init__(self, robot: Robot, scene: Scene | None = None, *, moving_base: bool = False) -> None:
        self._native = _native.Checker(native_robot(robot), native_scene(scene), moving_base)
        self._robot, self._moving_base, self._width = robot, moving_base, len(self._native.rest())

    def pose(self, values: Mapping[str, float] | str | None = None) -> Floats:
        """The pose with these joints' values, or the SRDF's pose of this name.

        Joints that are left out are at 0, or at the limit that is nearest to it.
        """
        pose, names = self._native.rest(), [joint.name for joint in self._robot.joints]
        if isinstance(values, str):
            named = self._robot.named_poses
            if values not in named:
                raise ValueError(
                    f"the robot has no pose {values!r}; its SRDF names {', '.join(named) or 'none'}"
                )
            values = dict(zip(names, named[values]))
        for name, value in (values or {}).items():
            if name not in names:
                raise ValueError(f"the robot has no moving joint {name!r}, but: {', '.join(names)}")
            pose[names.index(name)] = value
        return pose

    @property
    def scene(self) -> Scene:
        """A copy of the scene as it now is."""
        return from_native(self._native.scene())

    def set_scene(self, scene: Scene) -> None:
        """Replaces the scene. Like the other changes, it keeps what was prepared for the robot."""
        self._native.set_scene(native_scene(scene))

    def add(self, scene_object: SceneObject) -> None:
        """Adds an object, whose name must be new."""
        self._native.add(native_object(scene_object))

    def move_object(self, name: str, pose: ArrayLike) -> None:
        """Gives an object another pose."""
        self._native.move_object(name, pose_rows("pose", pose))

    def remove(self, name: str) -> None:
        """Removes an object, and its allowed pairs."""
        self._native.remove(name)

    def allow(self, a: str, b: str) -> None:
        """Stops testing two links or objects against each other, as for a grasp. "*" stands for anything."""
        self._native.allow(a, b)

    def collide(self, pose: ArrayLike) -> Any:
        """Whether anything touches or overlaps. A batch gives an array."""
        poses, is_batch = self._cases("pose", pose, (self._width,))
        flags = self._native.collide(poses)
        return flags if is_batch else bool(flags[0])

    def collisions(self, pose: ArrayLike) -> Any:
        """The names of every pair that does. A batch gives a list of such lists."""
        poses, is_batch = self._cases("pose", pose, (self._width,))
        pairs = self._native.collisions(poses)
        return pairs if is_batch else pairs[0]

    def distance(self, pose: ArrayLike) -> RobotDistance:
        """The least distance, with its witness points and its gradient."""
        poses, is_batch = self._cases("pose", pose, (self._width,))
        length = self._width - bool(self._moving_base)
        pairs, numbers = self._native.distance(poses, length)
        rows = numbers.reshape(len(poses), 7 + length)
        distances, points, gradients = rows[:, 0], rows[:, 1:7].reshape(-1, 2, 3), rows[:, 7:]
        if is_batch:
            return RobotDistance(distances == 0, distances, pairs, points, gradients)
        return RobotDistance(bool(distances[0] == 0), float(distances[0]), pairs[0], points[0], gradients[0])

    def sweep(
        self,
        path: ArrayLike,
        *,
        spline: bool = False,
        velocities: ArrayLike | None = None,
        tolerance: float | None = None,
        clearance: float = 0.0,
    ) -> Any:
        """The first `RobotContact`, or None if it is proven that there is none. A batch gives a list of those.

        Never late: every pair keeps the `clearance` before its time, and one is within `tolerance` of that at it.
        The poses are joined by straight edges, by the natural cubic `spline`, or by the cubic that has these
        `velocities` at them, per unit of the whole path's time.
        """
        paths, is_batch = self._paths(path, velocities, spline)
        contacts = [found and _contact(*found) for found in self._native.sweep(paths, (tolerance, clearance))]
        return contacts if is_batch else contacts[0]

    def is_free(
        self,
        path: ArrayLike,
        *,
        spline: bool = False,
        velocities: ArrayLike | None = None,
        tolerance: float | None = None,
        clearance: float = 0.0,
    ) -> Any:
        """Whether it is proven that the path keeps the `clearance`: a quicker `sweep`. A batch gives an array."""
        paths, is_batch = self._paths(path, velocities, spline)
        flags = self._native.is_free(paths, (tolerance, clearance))
        return flags if is_batch else bool(flags[0])

    def link_poses(self, pose: ArrayLike) -> dict[str, Floats]:
        """Each link's 4x4 matrix in the scene, after the axis of the batch if there is one."""
        poses, is_batch = self._cases("pose", pose, (self._width,))
        matrices = self._native.link_poses(poses).reshape(len(poses), len(self._robot.links), 4, 4)
        return dict(zip(self._robot.links, matrices.swapaxes(0, 1) if is_batch else matrices[0]))

    @staticmethod
    def _cases(name: str, given: ArrayLike, shape: tuple[int | None, ...]) -> tuple[Floats, bool]:
        array = floats(name, given, shape, (None, *shape))
        is_batch = array.ndim > len(shape)
        return array if is_batch else array[None], is_batch

    def _paths(
        self, path: ArrayLike, velocities: ArrayLike | None, spline: bool
    ) -> tuple[tuple[Floats, Floats | None, bool], bool]:
        if spline and velocities is not None:
            raise ValueError("a spline has its own velocities: give one or the other")
        paths, is_batch = self._cases("path", path, (None, self._width))
        rates = None if velocities is None else floats("velocities", velocities, paths.shape[not is_batch :])
        return (paths, rates, spline), is_batch

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Checker, moving_base=self._moving_base), (self._robot, self.scene)

    def __repr__(self) -> str:
        return f"<osculate.robot.Checker of {self._robot.name!r}>"


def _contact(pair: tuple[str, str], row: list[float]) -> RobotContact:
    time, distance, tolerance = row[:3]
    return RobotContact(time, np.array(row[9:]), pair, np.reshape(row[3:9], (2, 3)), distance, tolerance)
