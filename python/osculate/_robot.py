"""A robot's links and joints."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats
from ._mesh import Mesh
from ._plain import build


@dataclass(frozen=True)
class Joint:
    """A joint that moves by itself, with its least and greatest value."""

    name: str
    limits: tuple[float, float]
    continuous: bool = False


class Robot:
    """A tree of links with their shapes. `load` makes one. A pickle holds its paths, and reads them again."""

    name: str
    links: list[str]
    joints: list[Joint]
    named_poses: dict[str, Floats]

    def __init__(self, path: str, reading: dict[str, Any]) -> None:
        self._source, self._native = (path, reading), _native.Robot(path, reading)
        self.name, self.links, joints, poses, self._warnings = self._native.describe()
        self.joints = build(list[Joint], joints)
        self.named_poses = {pose["name"]: floats("values", pose["joint_values"]) for pose in poses}

    @cached_property
    def meshes(self) -> dict[str, Mesh]:
        """The shapes of each link that has any, in its frame. Round ones are finely faceted."""
        return {
            link: Mesh._wrap(mesh)
            for link, mesh in zip(self.links, self._native.meshes())
            if mesh is not None
        }

    def link_poses(self, values: ArrayLike) -> dict[str, Floats]:
        """Each link's 4x4 matrix in the root's frame, given a value for each of `joints`."""
        matrices = self._native.link_poses(floats("values", values, (len(self.joints),)))
        return dict(zip(self.links, matrices.reshape(-1, 4, 4)))

    def jacobian(self, values: ArrayLike, link: str) -> Floats:
        """The velocity of the link's origin and then its angular velocity, in the root's axes: 6 rows by `joints`."""
        if link not in self.links:
            raise ValueError(f"the robot has no link {link!r}")
        columns = self._native.jacobian(floats("values", values, (len(self.joints),)), self.links.index(link))
        return columns.reshape(-1, 6).T

    def __reduce__(self) -> tuple[Any, ...]:
        return Robot, self._source

    def __repr__(self) -> str:
        return f"<osculate.robot.Robot {self.name!r} of {len(self.links)} links>"


def native_robot(robot: Robot) -> _native.Robot:
    if not isinstance(robot, Robot):
        raise TypeError(f"expected a robot from osculate.robot.load, not {type(robot).__name__}")
    return robot._native
