"""How well spheres fit a mesh."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._mesh import MassProperties, MeshLike, SolidKind, native
from ._plain import build, options
from ._spheres import Spheres, native_levels


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Baselines:
    """The volume ratios of simple bounding shapes."""

    bounding_sphere: float
    axis_aligned_box: float
    oriented_box: float
    convex_hull: float | None


@dataclass(frozen=True)
class LevelMeasures:
    """One set of spheres. Ratios are to the solid's volume, and None for a sheet.

    The cover is decided exactly, and the worst gap and protrusion are never too small.
    """

    spheres: int
    volume_ratio: Estimate | None
    excess: Estimate | None
    missed: Estimate | None
    sum_ratio: float | None
    union_volume: Estimate
    surface_uncovered: Estimate
    covers_surface: bool
    covers_solid: bool | None
    worst_gap: float
    worst_protrusion: float
    samples: int
    union_mass_properties: MassProperties | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Measures:
    """The measures of each level, from coarse to fine, and what they are relative to."""

    solid: SolidKind
    volume: float | None
    volume_error: float | None
    diagonal: float
    baselines: Baselines | None
    levels: list[LevelMeasures]
    mass_properties: MassProperties | None = field(default=None, compare=False)


def measure(
    mesh: MeshLike,
    spheres: Spheres,
    *,
    precision: float = 1e-3,
    samples: float | None = None,
    sampling: Literal["quasi_random", "plain"] = "quasi_random",
    seed: int = 1,
) -> Measures:
    """Measures a tree, or rows of x, y, z and radius.

    It samples until the volume ratio is known to the fraction `precision`, or else takes `samples` points.
    """
    if isinstance(samples, float) and samples.is_integer():
        samples = int(samples)
    given = options(precision=precision, samples=samples, sampling=sampling, seed=seed)
    return build(Measures, _native.measure(native(mesh), native_levels(spheres), given))
