"""A ball swings through a curtain. NumPy does the springs, and `Cloth.advance` does all about contact.

    python examples/cloth_simulation.py
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import osculate
from numpy.typing import NDArray
from osculate.cloth import Cloth

STEP, STEPS_IN_FRAME, PASSES = 1 / 200, 10, 15
GRAVITY = np.array([0, -9.81, 0])


class Frame(NamedTuple):
    seconds: float
    contacts: int
    least_gap: float
    thickness: float
    is_free: bool


def curtain(cells: int) -> osculate.Mesh:
    """One metre square, upright, with its top row first."""
    x, y = np.meshgrid(np.linspace(-0.5, 0.5, cells + 1), np.linspace(0.5, -0.5, cells + 1))
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = np.r_[corner + [0, 1, cells + 1], corner + [1, cells + 2, cells + 1]]
    return osculate.Mesh(np.c_[x.ravel(), y.ravel(), 0.02 * np.sin(20 * x.ravel())], faces)


def simulate(cells: int = 30, frames: int = 40) -> Iterator[Frame]:
    sheet, sphere = curtain(cells), osculate.load("builtin:sphere")
    ball = sphere.vertices * 0.2 / np.abs(sphere.vertices).max()
    cloth, thickness = Cloth(sheet, [osculate.Mesh(ball, sphere.faces)]), 0.15 / cells

    now, velocities = np.array(sheet.vertices), np.zeros_like(sheet.vertices)
    a, b = np.unique(np.sort(sheet.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0).T
    lengths = np.linalg.norm(now[a] - now[b], axis=1)
    inverse_masses = np.where(np.arange(len(now)) <= cells, 0.0, 1.0)  # the top row is pinned

    def ball_at(step: int) -> list[NDArray[np.float64]]:
        return [ball + [0, -0.1, -0.35 * np.cos(3 * step * STEP)]]

    for step in range(frames * STEPS_IN_FRAME):
        # Position-based dynamics: fly freely, then pull the edges back to their lengths, by Jacobi's method.
        wanted = now + (0.99 * velocities + GRAVITY * STEP) * STEP * inverse_masses[:, None]
        for _ in range(PASSES):
            along, moves = wanted[b] - wanted[a], np.zeros_like(wanted)
            pull = 0.25 * along * (1 - lengths / np.linalg.norm(along, axis=1))[:, None]
            np.add.at(moves, a, pull)
            np.add.at(moves, b, -pull)
            wanted += moves * inverse_masses[:, None]

        balls = ball_at(step), ball_at(step + 1)
        moved = cloth.advance(now, wanted, *balls, thickness=thickness, friction=0.2, inverse_masses=inverse_masses)
        if moved.crushed:
            raise RuntimeError(f"the ball crushes the cloth at {moved.crushed.point}")
        now, velocities = moved.end.cloth, (moved.end.cloth - now) / STEP

        if (step + 1) % STEPS_IN_FRAME == 0:
            near = cloth.near(now, balls[1], within=2 * thickness).obstacles[0]
            lists = near.vertex_face, near.obstacle_vertex_face, near.edge_edge
            gap = min(pairs["distance"].min(initial=np.inf) for pairs in lists)
            contacts = moved.self_contacts + moved.obstacle_contacts
            yield Frame((step + 1) * STEP, contacts, gap, thickness, cloth.check(now, balls[1]).is_free())


if __name__ == "__main__":
    for frame in simulate():
        state = "free" if frame.is_free else "crossed"
        print(f"{frame.seconds:.2f} s: {state}, {frame.contacts} contacts, {frame.least_gap:.4f} m from the ball")
