"""Interactive figures of spheres, separations, sweeps and cloth, which need no viewer."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats
from ._continuous import Contact, sweep
from ._figure import BLUE, CLAY, GRAY, GREEN, ORANGE, RED, Part, Stage, balls, dot, figure, lines, surface
from ._interference import Separation, separate
from ._mesh import Mesh, MeshLike, as_mesh
from ._motion import Motion
from ._plain import PathLike
from ._spheres import Spheres, native_levels
from .cloth import Crossings

_MOST_SPHERES = 100_000
# A tree opens at its deepest level of at most this many spheres, as in the viewer.
_OPENING_SPHERES = 1000
_TRANSLUCENT_SPHERES = 100
_MOMENTS = 11

_Scene = tuple[list[Part], list[Stage], int]


def show(
    mesh: MeshLike,
    other: Spheres | MeshLike | Crossings | None = None,
    place_a: Motion | ArrayLike | None = None,
    place_b: Motion | ArrayLike | None = None,
    *,
    result: Separation | Contact | None = None,
    html: PathLike | None = None,
    up: Literal["x", "y", "z"] = "y",
) -> Any:
    """A plotly figure, which a notebook displays. With `html` it is also written as one page that needs no network.

    show(mesh, tree)        The spheres, with a slider over the levels. Uncovered surface is red.
    show(a, b, pose)        As `separate`: the intersection loops, and a slider that moves A along its vector.
    show(a, b, motion)      As `sweep`: a slider over the time up to the first contact.
    show(cloth, crossings)  The faces that `Cloth.check` found to cross, and their curves.

    The separation or the contact is worked out here, unless `result` gives it.
    """
    if up not in ("x", "y", "z"):
        raise ValueError(f"up must be x, y or z, not {up!r}")
    first, places = as_mesh(mesh), (place_a, place_b)
    second: Any = other
    if hasattr(other, "faces"):
        draw = _sweep if any(isinstance(place, Motion) for place in places) else _separation
        scene = draw((first, as_mesh(second)), (_motion(place_a), _motion(place_b)), result)
    elif result is not None or any(place is not None for place in places):
        raise TypeError("poses, motions and a result are for two meshes")
    elif isinstance(other, Crossings):
        scene = _crossings(first, other)
    else:
        scene = _spheres(first, second)
    shown = figure(*scene, up)
    if html is not None:
        _native.write_text(html, shown.to_html(include_plotlyjs=True, config={"displaylogo": False}))
    return shown


def _spheres(mesh: Mesh, spheres: Spheres | None) -> _Scene:
    levels = [] if spheres is None else native_levels(spheres)
    if (count := sum(len(own) for own, _ in levels)) > _MOST_SPHERES:
        raise ValueError(f"a figure holds up to {_MOST_SPHERES} spheres, not {count}: show fewer levels")
    stages = []
    for level, (own, _) in enumerate(levels):
        colors, bare = _native.level_looks(mesh._native, levels, level)
        gaps = surface("uncovered", bare.reshape(-1, 3), np.arange(len(bare) // 3).reshape(-1, 3), RED)
        name = f"{len(own)} sphere{'s' * (len(own) != 1)}"
        # Many spheres that cover lie so close to the mesh that the two would flicker through each other.
        alone = len(own) > _TRANSLUCENT_SPHERES and not len(bare)
        drawn = balls(name, own, colors.reshape(-1, 3), 1.0 if alone else 0.5)
        stages.append(Stage(f"level {level}", [gaps, drawn], alone))
    opening = max([0, *(level for level, (own, _) in enumerate(levels) if len(own) <= _OPENING_SPHERES)])
    return [surface("mesh", mesh.vertices, mesh.faces, CLAY)], stages, opening


def _crossings(cloth: Mesh, found: Crossings) -> _Scene:
    crossing = np.concatenate([found.pairs.ravel(), *(other.pairs[:, 0] for other in found.obstacles)])
    if crossing.max(initial=0) >= len(cloth.faces):
        raise ValueError(
            f"the crossings name face {crossing.max()}, but the mesh has {len(cloth.faces)} faces"
        )
    crosses = np.isin(np.arange(len(cloth.faces)), crossing)
    curves = [
        curve for own in (found.curves, *(other.curves for other in found.obstacles)) for curve in own or ()
    ]
    parts = [surface("cloth", cloth.vertices, cloth.faces[~crosses], BLUE)] if not crosses.all() else []
    if crosses.any():
        parts.append(
            surface(f"{crosses.sum()} faces that cross", cloth.vertices, cloth.faces[crosses], ORANGE)
        )
    return [*parts, lines("curves", curves, RED)], [], 0


def _separation(meshes: tuple[Mesh, Mesh], places: tuple[Motion, Motion], result: object) -> _Scene:
    poses = [place.pose_at(0) for place in places]
    found = separate(*meshes, *poses) if result is None else result
    if not isinstance(found, Separation):
        raise TypeError("with poses, the result is one Separation")
    a, b = (_placed(mesh, pose) for mesh, pose in zip(meshes, poses))
    loops = lines("loops", [*(np.vstack([loop, loop[:1]]) for loop in found.loops), *found.open_curves], RED)
    stages = [Stage("as placed", [surface("A", a, meshes[0].faces, BLUE, 0.6), loops])]
    if found.vector.any():
        middle = (a.min(axis=0) + a.max(axis=0)) / 2
        vector = lines(
            f"vector, {np.linalg.norm(found.vector):.3g} long", [[middle, middle + found.vector]], GRAY
        )
        stages.append(
            Stage("separated", [surface("A, moved", a + found.vector, meshes[0].faces, GREEN), vector])
        )
    return [surface("B", b, meshes[1].faces, ORANGE)], stages, 0


def _sweep(meshes: tuple[Mesh, Mesh], motions: tuple[Motion, Motion], result: object) -> _Scene:
    found = sweep(*meshes, *motions) if result is None else result
    if not isinstance(found, Contact | None):
        raise TypeError("with a motion, the result is one Contact")
    end = 1.0 if found is None else found.time
    stages = []
    for time in np.linspace(0, end, _MOMENTS if end else 1):
        bodies = zip("AB", meshes, motions, (BLUE, ORANGE))
        parts = [
            surface(name, _placed(mesh, way.pose_at(time)), mesh.faces, color)
            for name, mesh, way, color in bodies
        ]
        stages.append(Stage(f"t = {time:.3g}", parts))
    # The path is that of A's point of contact, or else of its first vertex.
    local = np.append(meshes[0].vertices[0], 1)
    if found is not None:
        local = np.linalg.solve(motions[0].pose_at(end), np.append(found.point, 1)).astype(np.float64)
        stages[-1].parts.append(dot("first contact", found.point, RED))
    path = (motions[0].pose_at(np.linspace(0, end, 400)) @ local)[:, :3]
    return [lines("path", [path], GRAY)], stages, len(stages) - 1


def _motion(place: Motion | ArrayLike | None) -> Motion:
    motion = place if isinstance(place, Motion) else Motion.still(place)
    if motion._batch:
        raise ValueError("a figure shows one case, not a batch")
    return motion


def _placed(mesh: Mesh, pose: Floats) -> Floats:
    return mesh.vertices @ pose[:3, :3].T + pose[:3, 3]
