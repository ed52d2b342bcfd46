"""Meshes, spheres and lines as one plotly figure, with a slider over its stages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, Indices

CLAY, BLUE, ORANGE, GREEN, RED, GRAY = "#eee7da", "#468ceb", "#f09628", "#3caf6e", "#eb1419", "#7d828c"

# A browser turns this many triangles of spheres smoothly. No sphere gets fewer than an octahedron's eight.
_SPHERE_TRIANGLES = 200_000
_LIGHTING = {
    "ambient": 0.42,
    "diffuse": 0.58,
    "specular": 0.1,
    "facenormalsepsilon": 0,
    "vertexnormalsepsilon": 0,
}
# It follows the camera. plotly's own light stands at the side, and leaves the front of a body dark and flat.
_LIGHT = {"x": 2, "y": 3, "z": 0}


@dataclass(frozen=True)
class Part:
    """One trace: its points, and all else that plotly needs to draw it. A row of NaN breaks a line."""

    points: Floats
    style: dict[str, Any]


@dataclass(frozen=True)
class Stage:
    """What shows at one place of the slider. If it stands `alone`, the other parts wait in the legend."""

    label: str
    parts: list[Part] = field(default_factory=list)
    alone: bool = False


def surface(name: str, vertices: Floats, faces: Indices, color: str, opacity: float = 1.0) -> Part:
    i, j, k = faces.astype(np.uint32).T
    style = {"type": "mesh3d", "name": name, "i": i, "j": j, "k": k, "color": color, "opacity": opacity}
    return Part(vertices, style | {"flatshading": True, "lighting": _LIGHTING, "lightposition": _LIGHT})


def balls(name: str, spheres: Floats, colors: Indices, opacity: float) -> Part:
    """Rows of x, y, z and radius, each with a row of red, green and blue."""
    unit, faces = _unit_ball(int(np.clip(np.sqrt(_SPHERE_TRIANGLES / 4 / len(spheres)), 2, 16)))
    # Facets inside the sphere would let a mesh that it covers closely show through, so they are moved out.
    first, second, third = unit[faces].swapaxes(0, 1)
    heights = np.linalg.det(unit[faces]) / np.linalg.norm(np.cross(second - first, third - first), axis=1)
    unit /= max(heights.min(), 0.9)
    vertices = (spheres[:, None, :3] + spheres[:, None, 3:] * unit).reshape(-1, 3)
    faces = (faces + len(unit) * np.arange(len(spheres))[:, None, None]).reshape(-1, 3)
    # A colour scale with a flat step for each colour takes one byte for a vertex, and a colour of its own far more.
    palette, which = np.unique(colors, axis=0, return_inverse=True)
    scale = [
        [(step + end) / len(palette), f"rgb({r},{g},{b})"]
        for step, (r, g, b) in enumerate(palette)
        for end in (0, 1)
    ]
    tint = {"intensity": np.repeat(which.ravel().astype(np.uint8), len(unit)), "colorscale": scale}
    limits = {"cmin": -0.5, "cmax": len(palette) - 0.5, "showscale": False, "flatshading": False}
    return Part(vertices, surface(name, vertices, faces, GRAY, opacity).style | tint | limits)


def lines(name: str, curves: Iterable[ArrayLike], color: str) -> Part:
    points = [row for curve in curves for row in (np.asarray(curve, float), np.full((1, 3), np.nan))]
    style = {"type": "scatter3d", "mode": "lines", "name": name, "line": {"color": color, "width": 6}}
    return Part(np.concatenate([np.empty((0, 3)), *points]), style)


def dot(name: str, point: Floats, color: str) -> Part:
    return Part(
        point[None],
        {"type": "scatter3d", "mode": "markers", "name": name, "marker": {"color": color, "size": 5}},
    )


def figure(always: Sequence[Part], stages: Sequence[Stage], opening: int, up: Literal["x", "y", "z"]) -> Any:
    """The camera and the scale are the same at every stage, and the slider opens at `opening`."""
    try:
        import plotly.graph_objects as go
    except ImportError as error:
        raise ImportError("osculate.show needs plotly: pip install 'osculate[show]'") from error
    groups: list[tuple[int | None, Sequence[Part]]] = [(None, always)]
    groups += [(k, stage.parts) for k, stage in enumerate(stages)]
    staged = [(stage, part) for stage, parts in groups for part in parts if len(part.points)]
    points = np.concatenate([part.points for _, part in staged])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    size = float((high - low).max()) or 1.0

    def visible(shown: int) -> list[bool | str]:
        shared: bool | str = "legendonly" if stages and stages[shown].alone else True
        return [shared if stage is None else stage == shown for stage, _ in staged]

    traces = []
    for (_, part), is_visible in zip(staged, visible(opening)):
        # A browser draws in 32 bits, so the scene is moved to the origin and scaled first.
        x, y, z = ((part.points - (low + high) / 2) / size).astype(np.float32).T
        traces.append(
            part.style
            | {"x": x, "y": y, "z": z, "visible": is_visible, "showlegend": True, "hoverinfo": "skip"}
        )
    axes = {f"{name}axis": {"range": [-0.51, 0.51], "visible": False} for name in "xyz"}
    turn = "yzx".index(up)
    camera = {
        key: dict(zip("xyz", np.roll(way, turn).tolist()))
        for key, way in [("up", [0.0, 1.0, 0.0]), ("eye", [0.65, 0.45, 1.35])]
    }
    steps = [
        {"label": stage.label, "method": "restyle", "args": ["visible", visible(k)]}
        for k, stage in enumerate(stages)
    ]
    slider = {
        "steps": steps,
        "active": opening,
        "x": 0.1,
        "len": 0.8,
        "pad": {"t": 0, "b": 20},
        "font": {"size": 13},
    }
    layout = {
        "scene": axes | {"aspectmode": "cube", "camera": camera, "dragmode": "orbit", "uirevision": "kept"},
        "sliders": [slider] if len(stages) > 1 else [],
        "legend": {"x": 0.01, "y": 0.99},
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "template": "none",
    }
    return go.Figure(traces, layout)


def _unit_ball(bands: int) -> tuple[Floats, Indices]:
    """Rings of vertices between two poles, and the outward faces on them."""
    sides = 2 * bands
    tilt, turn = np.meshgrid(
        np.arange(1, bands) * np.pi / bands, np.arange(sides) * np.pi / bands, indexing="ij"
    )
    rings = np.stack(
        [np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], axis=-1
    ).reshape(-1, 3)
    grid = np.vstack(
        [np.full(sides, len(rings)), np.arange(len(rings)).reshape(-1, sides), np.full(sides, len(rings) + 1)]
    )
    beside = np.roll(grid, -1, axis=1)
    # Each quadrilateral is cut from its upper left corner to its lower right one. At a pole one half is empty.
    halves = [grid[:-2], grid[1:-1], beside[1:-1]], [grid[1:-1], beside[2:], beside[1:-1]]
    faces = np.concatenate([np.stack(corners, axis=-1) for corners in halves]).reshape(-1, 3)
    return np.vstack([rings, [[0, 0, 1], [0, 0, -1]]]), faces
