"""What `osculate.robot.measure` gives, in metres and cubic metres."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ._measure import Estimate


@dataclass(frozen=True)
class Mount:
    """The base stands on the plane at this z in the root link's frame, and needs no cover within `band` of it."""

    plane: float = 0.0
    band: float = 0.01


@dataclass(frozen=True)
class LinkMeasures:
    """One link. Spheres on links that are fixed to it help to cover it."""

    link: str
    spheres: int
    area: float
    covers_surface: bool
    covers_solid: bool | None
    surface_uncovered: Estimate
    worst_gap: float | None
    worst_protrusion: float | None
    waste_volume: Estimate


@dataclass(frozen=True)
class BlockedPair:
    """Two links, or a link and an object, whose spheres meet where no shapes do, and their fraction of the free poses."""

    links: tuple[str, str]
    share: float


@dataclass(frozen=True)
class BlockedPoses:
    """Of the poses that are `free` for the shapes, the `share` that the spheres block."""

    poses: int
    free: int
    share: Estimate
    missed: int
    pairs: list[BlockedPair]


@dataclass(frozen=True)
class KeptTasks:
    """Of the tasks whose poses are all `free` for the shapes, how many are `kept`, and the indices of the `lost`."""

    tasks: int
    free: int
    kept: int
    lost: list[int]
    blocked_poses: BlockedPoses | None


@dataclass(frozen=True)
class PoseVerdict:
    """The pairs of links whose shapes meet in one of the SRDF's poses, and those whose spheres do."""

    name: str
    colliding_pairs: list[tuple[str, str]]
    blocking_pairs: list[tuple[str, str]]


@dataclass(frozen=True)
class IgnoredPair:
    """Two links that are not tested against each other."""

    links: tuple[str, str]
    reason: Literal["user", "adjacent", "always", "never"]


@dataclass(frozen=True)
class RobotMeasures:
    """How well spheres fit a whole robot, and how much they get in its way."""

    spheres: int
    covers_surface: bool
    covers_solid: bool | None
    surface_uncovered: Estimate
    worst_gap: float | None
    worst_protrusion: float | None
    waste_volume: Estimate
    links: list[LinkMeasures]
    skipped_links: list[str]
    unknown_links: list[str]
    blocked_poses: BlockedPoses | None
    named_poses: list[PoseVerdict]
    ignored_pairs: list[IgnoredPair]
    mount: Mount | None
    below_mount: float | None
    warnings: list[str]
    keep_free: KeptTasks | None = None
