"""3D pictures for the notebooks, in matplotlib. Y is up, as in the built-in shapes."""

from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import osculate
from matplotlib.colors import to_rgb
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from numpy.typing import ArrayLike, NDArray

BLUE, ORANGE, GREEN, RED, GRAY = "#5b8fd6", "#eda04a", "#5fb878", "#d83a3a", "#b8b8b8"
LIGHT = np.array([0.4, 0.8, 0.45])

plt.rcParams.update({"figure.dpi": 80, "figure.constrained_layout.use": True})


def panels(*titles: str, elevation: float = 20, azimuth: float = 25) -> list[Any]:
    """A row of 3D axes."""
    style = {"projection": "3d", "proj_type": "ortho", "computed_zorder": False}
    _, grid = plt.subplots(1, len(titles), figsize=(3.6 * len(titles), 3.4), subplot_kw=style, squeeze=False)
    for axes, title in zip(grid[0], titles):
        axes.view_init(elevation, azimuth, vertical_axis="y")
        axes.set_title(title)
        axes.set_axis_off()
    return list(grid[0])


def triangles(mesh: osculate.MeshLike, pose: ArrayLike | None = None) -> NDArray[np.float64]:
    """The placed corners of each face."""
    matrix = osculate.Motion.still(pose).pose_at(0)
    placed: NDArray[np.float64] = np.asarray(mesh.vertices) @ matrix[:3, :3].T + matrix[:3, 3]
    return placed[np.asarray(mesh.faces)]


def balls(spheres: NDArray[np.float64]) -> NDArray[np.float64]:
    """Triangles for rows of x, y, z and radius."""
    turn, tilt = np.meshgrid(np.linspace(0, 2 * np.pi, 17), np.linspace(0, np.pi, 9))
    grid = np.stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)], axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    unit = np.concatenate([np.stack([a, b, c], axis=2), np.stack([a, c, d], axis=2)]).reshape(-1, 3, 3)
    return (spheres[:, None, None, :3] + spheres[:, None, None, 3:] * unit).reshape(-1, 3, 3)


def draw(
    axes: Any, *bodies: tuple[NDArray[np.float64], str], curves: Iterable[NDArray[np.float64]] = ()
) -> None:
    """Draws coloured triangles, sorted by depth all together, and red curves over them."""
    corners = np.concatenate([body for body, _ in bodies])
    colours = np.concatenate([np.tile(to_rgb(colour), (len(body), 1)) for body, colour in bodies])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    shade = 0.55 + 0.45 * np.abs(normals @ LIGHT) / (np.linalg.norm(normals, axis=1) + 1e-300)
    axes.add_collection3d(Poly3DCollection(corners, facecolors=colours * shade[:, None], antialiased=False))
    for curve in curves:
        axes.plot(*curve.T, color=RED, linewidth=1.6)
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), zlim=(low[2], high[2]))
    axes.set_box_aspect(high - low, zoom=1.08)
