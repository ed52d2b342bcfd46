"""Time-critical detection: a collision test that can stop at any moment with a safe answer."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Indices
from ._mesh import MeshLike, as_mesh
from ._motion import placed_batch
from ._plain import build, options
from ._spheres import Level, Spheres, SphereTree, native_levels


@dataclass(frozen=True, eq=False)
class SphereContact:
    """A's sphere and B's, placed, as two rows, and their levels. None is a sphere around the whole mesh."""

    spheres: Floats
    levels: tuple[int | None, int | None]


class CoveredMesh:
    """A mesh with a tree that is proven to cover its surface. A tree that could miss a collision is refused."""

    def __init__(self, mesh: MeshLike, tree: Spheres) -> None:
        levels = [Level(spheres.copy(), parents.astype(np.int64)) for spheres, parents in native_levels(tree)]
        self._inputs = own_mesh, own_tree = as_mesh(mesh), SphereTree(levels)
        self._native = _native.CoveredMesh(own_mesh._native, own_tree._prepared())

    def __reduce__(self) -> tuple[Any, ...]:
        return CoveredMesh, self._inputs


class Detection:
    """A collision test in progress. It refines pairs of spheres breadth first, and ends in the answer of `collide`."""

    def __init__(
        self, a: CoveredMesh, b: CoveredMesh, pose_a: ArrayLike | None = None, pose_b: ArrayLike | None = None
    ) -> None:
        if not (isinstance(a, CoveredMesh) and isinstance(b, CoveredMesh)):
            raise TypeError("each body of a detection must be an osculate.CoveredMesh(mesh, tree)")
        poses, self._batch = placed_batch(pose_a, pose_b)
        self._native = _native.Detection((a._native, b._native), poses, math.prod(self._batch))

    def refine(self, *, tests: int | None = None, time_limit: float | None = None) -> Any:
        """Goes on until the answer is certain, or each case has spent this many more `tests` or seconds.

        Gives "apart" or "colliding", which are certain, or "undecided". A batch gives an array of those.
        """
        verdicts = self._native.refine(options(tests=tests, time_limit=time_limit))
        return np.array(verdicts, str) if self._batch else verdicts[0]

    def tests(self) -> int | Indices:
        """How many tests all calls have spent."""
        counts = self._native.tests()
        return np.array(counts, np.int64) if self._batch else counts[0]

    def contacts(self) -> Any:
        """The list of `SphereContact`s at the depth reached. A batch gives a list for each case.

        Every point where the surfaces meet lies in both spheres of one of them.
        """
        found = build(list[list[SphereContact]], self._native.contacts())
        return found if self._batch else found[0]
