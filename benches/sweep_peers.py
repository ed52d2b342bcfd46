"""`sweep` beside conservative advancement over the distance of FCL, Coal and MeshLib, on one thread.

    python benches/sweep_peers.py A B

Both meshes are scaled to a diagonal of 1. A peer is charged for its distance queries alone, at the poses
that advancement visits.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import osculate
from rigid_peers import PEERS, Floats, Peers, unit_mesh
from scipy.spatial.transform import Rotation
from timing import Work, figure, microseconds, print_head, print_row, race, speed_up, use_cores

TOLERANCE = 1e-6
CASES = 50
# The range of A's angle, and B's angle.
STYLES = {
    "A slight turn": (0.01, 0.3, 0.0),
    "Up to a half turn": (1.5, 3.1, 0.0),
    "Up to two turns": (3.5, 14, 0.0),
    "Both bodies move": (0.5, 3, 2.0),
}


@dataclass
class Screw:
    """A mesh that turns about a line and slides along it, from the pose `start`."""

    mesh: osculate.Mesh
    start: Floats
    axis: Floats
    point: Floats
    angle: float
    slide: float

    def top_speed(self) -> float:
        placed = self.mesh.vertices @ self.start[:3, :3].T + self.start[:3, 3]
        arms = np.linalg.norm(np.cross(placed - self.point, self.axis), axis=1)
        return float(np.hypot(self.angle * arms.max(), self.slide))

    def at(self, time: float) -> Floats:
        turn = Rotation.from_rotvec(self.axis * self.angle * time)
        return pose(turn, self.point - turn.apply(self.point) + self.axis * self.slide * time) @ self.start


def pose(turn: Rotation, place: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn.as_matrix(), place
    return matrix


def draw(meshes: Sequence[osculate.Mesh], style: str, rng: np.random.Generator) -> tuple[Screw, Screw]:
    """A starts clear of B, and drills past it or into it."""
    least, most, b_angle = STYLES[style]
    axis, b_axis = Rotation.random(2, rng).apply([0.0, 0.0, 1.0])
    place, point, origin = rng.normal(0, 0.25, 3), rng.normal(0, 0.15, 3), np.zeros(3)
    place -= axis * (place @ axis + 1.1)
    a = Screw(meshes[0], pose(Rotation.random(None, rng), place), axis, point, rng.uniform(least, most), 2.2)
    return a, Screw(meshes[1], pose(Rotation.random(None, rng), origin), b_axis, origin, b_angle, 0.0)


def motion(screws: Sequence[Screw]) -> osculate.Motion:
    names = "axis", "point", "angle", "slide"
    fields = {name: np.array([getattr(screw, name) for screw in screws]) for name in names}
    return osculate.Motion.screw([screw.start for screw in screws], osculate.Screw(**fields))


def advance(a: Screw, b: Screw) -> tuple[float, list[tuple[Floats, Floats]]]:
    """The time of contact, which is infinite for a miss, and the poses at which the distance was needed."""
    time, visited, speed = 0.0, [], a.top_speed() + b.top_speed()
    while time <= 1:
        visited.append((a.at(time), b.at(time)))
        distance = float(osculate.distance(a.mesh, b.mesh, *visited[-1]).distance)
        if distance <= TOLERANCE:
            return time, visited
        time += distance / speed
    return np.inf, visited


def sweeps(first: Path, second: Path) -> list[float]:
    """Prints a table, and returns the speed-up over the fastest advancement for each style of motion."""
    meshes, rng = (unit_mesh(first), unit_mesh(second)), np.random.default_rng(1)
    peers, speed_ups = Peers(*meshes), []
    print_head("Motion", f"Hits in {CASES}", "Our `sweep`", *(f"Over {name}" for name in PEERS), "Speed-up")
    for style in STYLES:
        cases = [draw(meshes, style, rng) for _ in range(CASES)]
        ours = partial(osculate.sweep, *meshes, *map(motion, zip(*cases)), tolerance=TOLERANCE)
        times, visits = zip(*(advance(*case) for case in cases))
        if not np.allclose([hit.time if hit else np.inf for hit in ours()], times, rtol=0, atol=1e-4):
            raise SystemExit(f"advancement and `sweep` disagree: {style}")
        poses_a, poses_b = zip(*(poses for visited in visits for poses in visited))
        theirs = peers.work("distance", poses_a, poses_b)
        sides = {name: Work(CASES, work.calls, work.idle) for name, work in theirs.items()}
        seconds = race({"Ours": Work(CASES, [ours])} | sides, rounds=2)
        speed_ups.append(speed_up(seconds))
        print_row(
            style, np.isfinite(times).sum(), *map(microseconds, seconds.values()), figure(speed_ups[-1])
        )
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path, nargs=2, metavar="MESH")
    meshes = parser.parse_args().meshes
    use_cores(1)
    sweeps(*meshes)


if __name__ == "__main__":
    main()
