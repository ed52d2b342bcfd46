"""Collide, distance and separate beside FCL, in CPU time on one thread.

    pip install python-fcl numpy scipy trimesh
    python benches/interference_fcl.py target/release/osculate MESH MESH...

Each mesh meets the next, both scaled to a diagonal of 1. Our times include reading and writing JSON.
Those of separate are in FCL distances.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import fcl  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
import trimesh
from scipy.spatial.transform import Rotation  # type: ignore[import-untyped, unused-ignore]

Pose = list[float]


class Body:
    """A mesh of unit size, as a file and as FCL's object."""

    def __init__(self, source: Path, folder: Path) -> None:
        mesh = trimesh.load_mesh(source, process=False)
        vertices = (mesh.vertices - mesh.bounds.mean(axis=0)) / np.linalg.norm(mesh.extents)
        self.path = folder / f"{source.stem}.obj"
        lines = [f"v {x!r} {y!r} {z!r}\n" for x, y, z in vertices.tolist()]
        self.path.write_text("".join(lines + [f"f {a} {b} {c}\n" for a, b, c in mesh.faces + 1]))
        self.model = fcl.BVHModel()
        self.model.beginModel(len(vertices), len(mesh.faces))
        self.model.addSubModel(vertices, mesh.faces)
        self.model.endModel()

    def at(self, pose: Pose) -> object:
        """FCL's object at a pose."""
        return fcl.CollisionObject(self.model, fcl.Transform(Rotation.from_quat(pose[3:]).as_matrix(), pose[:3]))


def pushed(pose: Pose, depth: float) -> Pose:
    """The pose moved towards the origin."""
    share = 1 - depth / float(np.linalg.norm(pose[:3]))
    return [share * x for x in pose[:3]] + pose[3:]


def touch(body: Body, still: object, rng: np.random.Generator) -> Pose:
    """A pose at which the body first touches the still one, on its way to the origin."""
    while True:
        line, turn = rng.normal(size=3), rng.normal(size=4)
        pose: Pose = (line / np.linalg.norm(line)).tolist() + (turn / np.linalg.norm(turn)).tolist()
        while (gap := fcl.distance(body.at(pose), still)) < np.linalg.norm(pose[:3]):
            if gap < 1e-5:
                return pose
            pose = pushed(pose, gap)


def theirs(query: Callable[[object, object], object], body: Body, still: object, poses: list[Pose]) -> float:
    """Seconds for one of FCL's queries."""
    placed = [body.at(pose) for pose in poses] * 10
    start = time.process_time()
    for moved in placed:
        query(moved, still)
    return (time.process_time() - start) / len(placed)


def ours(bodies: tuple[Body, Body], command: list[str], poses: list[Pose], repeats: int) -> float:
    """Seconds for one of our queries, less the reading of the meshes."""

    def run(count: int) -> float:
        text = "".join(json.dumps({"a": pose}) + "\n" for pose in poses) * count
        call = [sys.argv[1], *command, *(str(body.path) for body in bodies), "--cases=-", "--json", "--threads=1"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(call, input=text, text=True, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return (run(repeats + 1) - run(1)) / (repeats * len(poses))


def row(a: Body, b: Body) -> str:
    """One line of the table."""
    rng, still, ask = np.random.default_rng(1), b.at([0, 0, 0, 0, 0, 0, 1]), partial(ours, (a, b))
    touches = [touch(a, still, rng) for _ in range(30)]
    apart = [pushed(pose, -0.001) for pose in touches]
    near = apart + [pushed(pose, 0.01) for pose in touches]
    overlaps = [pushed(pose, depth) for pose in touches[:9] for depth in (0.01, 0.08, 0.3)]
    collide, distance = theirs(fcl.collide, a, still, near), theirs(fcl.distance, a, still, apart)
    separate = statistics.median(ask(["separate"], [pose], 20) for pose in overlaps)
    proven = ask(["separate", "--gap=0.01"], overlaps, 3)
    return (
        f"| {a.path.stem}, {b.path.stem} | {1e6 * collide:.0f} µs | {collide / ask(['collide'], near, 500):.1f}x "
        f"| {1e6 * distance:.0f} µs | {distance / ask(['collide', '--distance'], apart, 150):.1f}x "
        f"| {separate / distance:.1f} | {proven / distance:.0f} |"
    )


def main() -> None:
    """Prints the table."""
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print("| Meshes | FCL's collide | Speed-up | FCL's distance | Speed-up | Median separate | Mean `--gap 0.01` |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bodies = [Body(Path(source), Path(folder)) for source in sys.argv[2:]]
        for a, b in zip(bodies, bodies[1:] + bodies[:1], strict=True):
            print(row(a, b), flush=True)


if __name__ == "__main__":
    main()
