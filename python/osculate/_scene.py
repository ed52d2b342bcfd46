"""The obstacles around a robot, and the objects that it holds. Lengths are metres."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, floats
from ._bodies import Sphere
from ._mesh import Mesh, MeshLike, native
from ._motion import pose_rows
from ._plain import PathLike


@dataclass(frozen=True, eq=False)
class Box:
    """A box about its origin, with these three side lengths."""

    size: ArrayLike


@dataclass(frozen=True)
class Cylinder:
    """A cylinder about its origin, along z."""

    radius: float
    length: float


@dataclass(frozen=True)
class Capsule:
    """A cylinder along z with round ends, whose centres are `length` apart."""

    radius: float
    length: float


@dataclass(frozen=True, eq=False)
class Points:
    """A point cloud: a ball of one radius about each of (n, 3) points."""

    points: ArrayLike
    radius: float


Shape: TypeAlias = Box | Sphere | Cylinder | Capsule | Points | MeshLike


@dataclass(frozen=True, eq=False)
class SceneObject:
    """An obstacle, or with `link` something that moves with that link.

    `shapes` is one shape, or a list of pairs of a shape and its pose in the object. `pose` places the object in
    the scene, or in the frame of its `link`, or in that of the link `frame`, which must be fixed to the root.
    """

    name: str
    shapes: Shape | Sequence[tuple[Shape, ArrayLike | None]]
    pose: ArrayLike | None = None
    _: KW_ONLY
    link: str | None = None
    frame: str | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    """Objects, the pairs of names that are `allowed` to collide, and the pose of the robot's root link."""

    objects: Sequence[SceneObject] = ()
    allowed: Sequence[tuple[str, str]] = ()
    base: ArrayLike | None = None


def read_scene(path: PathLike) -> Scene:
    """Reads a MoveIt planning scene in YAML, or our own .json."""
    return from_native(_native.read_scene(path))


def native_scene(scene: Scene | None) -> Any:
    if not isinstance(scene, Scene | None):
        raise TypeError(f"expected a Scene, such as read_scene gives, not {type(scene).__name__}")
    scene = scene or Scene()
    return [native_object(own) for own in scene.objects], list(scene.allowed), pose_rows("base", scene.base)


def native_object(own: SceneObject) -> Any:
    if not isinstance(own, SceneObject):
        raise TypeError(f"expected a SceneObject, not {type(own).__name__}")
    placed = own.shapes if isinstance(own.shapes, Sequence) else [(own.shapes, None)]
    if not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in placed):
        raise TypeError(f"the shapes of {own.name!r} must be one shape, or pairs of a shape and a pose")
    shapes = [_native_shape(shape, pose_rows("a shape's pose", pose)) for shape, pose in placed]
    return own.name, pose_rows("pose", own.pose), shapes, own.link, own.frame


def _native_shape(shape: Shape, pose: Floats) -> tuple[str, Floats, _native.Mesh | None, Floats]:
    match shape:
        case Box(size):
            return "box", floats("size", size, (3,)), None, pose
        case Cylinder(radius, length) | Capsule(radius, length):
            kind = "cylinder" if isinstance(shape, Cylinder) else "capsule"
            return kind, floats("the radius and the length", [radius, length], (2,)), None, pose
        case Sphere(center, radius) if not np.any(floats("center", center, (3,))):
            return "sphere", floats("radius", radius, ())[None], None, pose
        case Sphere(center, radius):
            return _native_shape(Points(floats("center", center)[None], radius), pose)
        case Points(points, radius):
            return (
                "points",
                np.append(floats("radius", radius, ()), floats("points", points, (None, 3))),
                None,
                pose,
            )
        case _:
            return "mesh", np.empty(0), native(shape), pose


def from_native(fields: Any) -> Scene:
    objects, allowed, base = fields
    own = [
        SceneObject(
            name,
            [(_shape(*shape), at.reshape(4, 4)) for *shape, at in shapes],
            pose.reshape(4, 4),
            link=link,
            frame=frame,
        )
        for name, pose, shapes, link, frame in objects
    ]
    return Scene(own, [tuple(pair) for pair in allowed], base.reshape(4, 4))


def _shape(kind: str, numbers: Floats, mesh: _native.Mesh) -> Shape:
    match kind:
        case "box":
            return Box(numbers)
        case "sphere":
            return Sphere(np.zeros(3), float(numbers[0]))
        case "cylinder":
            return Cylinder(*numbers.tolist())
        case "capsule":
            return Capsule(*numbers.tolist())
        case "points":
            return Points(numbers[1:].reshape(-1, 3), float(numbers[0]))
        case _:
            return Mesh._wrap(mesh)
