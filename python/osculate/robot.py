"""Whole robots: spheres that are proven to cover a URDF, and exact checks in a scene. Lengths are metres."""

from __future__ import annotations

import dataclasses
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats
from ._checker import Checker, RobotContact, RobotDistance
from ._plain import PathLike, build, options, several
from ._robot import Joint, Robot, native_robot
from ._robot_measures import (
    BlockedPair,
    BlockedPoses,
    IgnoredPair,
    KeptTasks,
    LinkMeasures,
    Mount,
    PoseVerdict,
    RobotMeasures,
)
from ._scene import Box, Capsule, Cylinder, Points, Scene, SceneObject, native_scene, read_scene
from ._spheres import one_budget

__all__ = [
    "BlockedPair",
    "BlockedPoses",
    "Box",
    "Capsule",
    "Checker",
    "Cylinder",
    "IgnoredPair",
    "Joint",
    "KeptTasks",
    "LinkMeasures",
    "Mount",
    "Points",
    "PoseVerdict",
    "Robot",
    "RobotContact",
    "RobotDistance",
    "RobotMeasures",
    "Scene",
    "SceneObject",
    "SphereModel",
    "Task",
    "grow_to_cover",
    "load",
    "measure",
    "pack",
    "read_model",
    "read_scene",
    "write_model",
]


@dataclass(frozen=True, eq=False)
class SphereModel:
    """Each link's spheres in its frame, as rows of x, y, z and radius. The radii include any buffer."""

    links: dict[str, Floats]
    _from_file: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, eq=False)
class Task:
    """Poses in one scene, such as a start and a goal. Each is a row with a value for each of the robot's joints."""

    poses: ArrayLike
    scene: Scene | None = None


def load(
    path: PathLike,
    *,
    srdf: PathLike | None = None,
    visual: bool = False,
    packages: Mapping[str, PathLike] | None = None,
    skip: str | Iterable[str] = (),
    mount: Mount | None = None,
    gltf_up: Literal["y", "z"] | None = None,
) -> Robot:
    """Reads a URDF with its collision shapes, or its `visual` ones, but for the links to `skip`.

    The `srdf` names poses and pairs of links to ignore. `packages` gives the folders of package:// names.
    With `gltf_up="y"` glTF meshes are turned to z-up, as in Drake and RViz; "z" takes them as stored, as in Coal.
    """
    if not isinstance(mount, Mount | None):
        raise TypeError(f"mount must be an osculate.robot.Mount, not {type(mount).__name__}")
    reading = options(
        srdf=None if srdf is None else os.path.abspath(srdf),
        visual=visual,
        packages={name: os.path.abspath(folder) for name, folder in (packages or {}).items()},
        skip=several(skip),
        mount=None if mount is None else dataclasses.asdict(mount),
        gltf_up=gltf_up,
    )
    robot = Robot(os.fspath(Path(path).absolute()), reading)
    _warn(robot._warnings)
    return robot


def pack(
    robot: Robot,
    spheres: int | None = None,
    *,
    max_protrusion: float | None = None,
    max_blocked: float | None = None,
    scene: Scene | None = None,
    keep_free: Iterable[Task] = (),
    link_spheres: Mapping[str, int] | None = None,
    margin: float = 0.0,
    link_margins: Mapping[str, float] | None = None,
    unblock: bool = True,
    effort: int = 3,
    seed: int = 1,
) -> SphereModel:
    """Covers every link, with at most `spheres` in all (64 by default) or within `max_protrusion`.

    With `unblock`, some tightness is given up so that the spheres block fewer poses: random ones in `scene`, and
    those of `keep_free`. With `max_blocked`, spheres are added until they block at most that fraction of the random
    ones. `spheres` is then a limit, by default 40 for each link.
    """
    budget = one_budget(spheres=spheres, max_protrusion=max_protrusion)
    given = options(
        budget=budget,
        max_blocked=max_blocked,
        link_spheres=link_spheres,
        margin=margin,
        link_margins=link_margins,
        unblock=unblock,
        effort=effort,
        seed=seed,
    )
    fields = native_robot(robot).pack(given, _poses(robot, scene, keep_free))
    _warn(fields["warnings"])
    return _model(fields)


def measure(
    robot: Robot,
    model: SphereModel | Mapping[str, ArrayLike],
    *,
    poses: int = 10_000,
    scene: Scene | None = None,
    keep_free: Iterable[Task] = (),
    seed: int = 1,
) -> RobotMeasures:
    """Audits anyone's spheres: against the shapes, in this many random `poses` in `scene`, and in `keep_free`."""
    given = options(poses=poses, seed=seed)
    return build(
        RobotMeasures, native_robot(robot).measure(_fields(model), given, _poses(robot, scene, keep_free))
    )


def grow_to_cover(robot: Robot, model: SphereModel | Mapping[str, ArrayLike]) -> SphereModel:
    """Enlarges anyone's spheres until they are proven to cover the robot."""
    return _model(native_robot(robot).grow_to_cover(_fields(model)))


def read_model(path: PathLike) -> SphereModel:
    """Reads a URDF of spheres, a cuRobo configuration, an XRDF or JSON by link, as the extension says."""
    fields = _native.read_model(path)
    _warn(fields["warnings"])
    return _model(fields)


def write_model(
    paths: PathLike | Sequence[PathLike],
    robot: Robot,
    model: SphereModel | Mapping[str, ArrayLike],
    *,
    merge: PathLike | None = None,
    tool_frames: str | Sequence[str] = (),
    curobo: Literal["0.7", "0.8"] | None = None,
) -> list[Path]:
    """Writes a .urdf (with an .srdf beside it), an .srdf, a cuRobo .yml, an .xrdf or .json, and gives the files.

    A cuRobo configuration is new, with these `tool_frames`, or is the file `merge` with the spheres put in.
    A new one is for the release `curobo`, which is "0.8" by default.
    """
    given = options(merge=merge, tool_frames=several(tool_frames), curobo=curobo)
    written, doubts = native_robot(robot).write(several(paths), _fields(model), given)
    _warn(doubts)
    return written


def _poses(robot: Robot, scene: Scene | None, tasks: Iterable[Task]) -> object:
    def native_task(task: Task) -> object:
        if not isinstance(task, Task):
            raise TypeError(f"keep_free must hold osculate.robot.Task objects, not {type(task).__name__}")
        width = len(robot.joints)
        rows = floats("a task's poses", task.poses, (None, width), (width,))
        return native_scene(task.scene), (rows if rows.ndim == 2 else rows[None]).tolist()

    return native_scene(scene), [native_task(task) for task in tasks]


def _model(fields: dict[str, Any]) -> SphereModel:
    return SphereModel({link: floats(link, spheres) for link, spheres in fields.pop("links").items()}, fields)


def _fields(model: SphereModel | Mapping[str, ArrayLike]) -> dict[str, Any]:
    if not isinstance(model, SphereModel | Mapping):
        kind = type(model).__name__
        raise TypeError(f"expected a model from pack or read_model, or spheres by link, not {kind}")
    links, rest = (model.links, model._from_file) if isinstance(model, SphereModel) else (model, {})
    rows = {
        link: floats(f"the spheres of {link!r}", spheres, (None, 4), (0,)).tolist()
        for link, spheres in dict(links).items()
    }
    return rest | {"links": rows}


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
