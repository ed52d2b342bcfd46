"""Collisions of rigid meshes and cloth, with guarantees.

>>> import osculate
>>> mesh = osculate.load("builtin:gear")
>>> osculate.measure(mesh, osculate.pack(mesh, spheres=12)).levels[0].covers_solid
True

Every call lets go of the GIL, runs on all threads and stops on Ctrl-C. No result depends on their number.
"""

from . import _native, cloth, robot
from ._bodies import Plane, Sphere
from ._compare import Report, Row, Summary, compare
from ._contacts import Contacts, Pushed, contacts, push_apart
from ._continuous import Contact, FeatureHit, LeafContact, linear, sweep
from ._detection import CoveredMesh, Detection, SphereContact
from ._interference import (
    Distance,
    Separation,
    Tracker,
    collide,
    distance,
    overlapping_pairs,
    separate,
    signed_distance,
    within,
)
from ._measure import Baselines, Estimate, LevelMeasures, Measures, measure
from ._mesh import Defects, MassProperties, Mesh, MeshInfo, MeshLike, RayHit, SignedDistance, load, write_mesh
from ._motion import Motion, Screw
from ._show import show
from ._spheres import LeafDistance, Level, SphereTree, grow_to_cover, pack, read_spheres, refit, write_spheres

__version__: str = _native.VERSION

__all__ = [
    "Baselines",
    "Contact",
    "Contacts",
    "CoveredMesh",
    "Defects",
    "Detection",
    "Distance",
    "Estimate",
    "FeatureHit",
    "LeafContact",
    "LeafDistance",
    "Level",
    "LevelMeasures",
    "MassProperties",
    "Measures",
    "Mesh",
    "MeshInfo",
    "MeshLike",
    "Motion",
    "Plane",
    "Pushed",
    "RayHit",
    "Report",
    "Row",
    "Screw",
    "Separation",
    "SignedDistance",
    "Sphere",
    "SphereContact",
    "SphereTree",
    "Summary",
    "Tracker",
    "cloth",
    "collide",
    "compare",
    "contacts",
    "distance",
    "grow_to_cover",
    "linear",
    "load",
    "measure",
    "overlapping_pairs",
    "pack",
    "push_apart",
    "read_spheres",
    "refit",
    "robot",
    "separate",
    "set_threads",
    "show",
    "signed_distance",
    "sweep",
    "within",
    "write_mesh",
    "write_spheres",
]


def set_threads(count: int | None) -> None:
    """Runs later calls on this many threads. None is one for each core, or RAYON_NUM_THREADS."""
    _native.set_threads(count)
