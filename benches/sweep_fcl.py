"""`osculate sweep` beside conservative advancement over FCL's distance, on one thread.

    python benches/sweep_fcl.py A B

Needs python-fcl, numpy, scipy and trimesh. Both meshes are centred and scaled to a diagonal of 1. The peer is
charged for FCL's distance calls alone; we are charged for all but loading the meshes.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fcl  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
import trimesh
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation  # type: ignore[import-untyped, unused-ignore]

Vector = NDArray[np.float64]
TOLERANCE = 1e-6
# The range of A's angle, and B's angle.
STYLES = {"slight turn": (0.01, 0.3, 0.0), "half turn": (1.5, 3.1, 0.0), "spin": (3.5, 14, 0.0), "both": (0.5, 3, 2.0)}


class Body:
    def __init__(self, source: Path, copy: Path) -> None:
        mesh = trimesh.load_mesh(source, process=False)
        self.vertices = (mesh.vertices - mesh.bounds.mean(axis=0)) / np.linalg.norm(mesh.extents)
        copy.write_text(str(trimesh.Trimesh(self.vertices, mesh.faces, process=False).export(None, "obj", digits=17)))
        self.path, self.model = copy, fcl.BVHModel()
        self.model.beginModel(len(self.vertices), len(mesh.faces))
        self.model.addSubModel(self.vertices, mesh.faces)
        self.model.endModel()


@dataclass
class Screw:
    body: Body
    turn: Any
    place: Vector
    axis: Vector
    point: Vector
    angle: float
    slide: float

    def top_speed(self) -> float:
        arms = np.cross(self.turn.apply(self.body.vertices) + self.place - self.point, self.axis)
        return float(np.hypot(self.angle * np.linalg.norm(arms, axis=1).max(), self.slide))

    def at(self, t: float) -> Any:
        spin = Rotation.from_rotvec(self.axis * self.angle * t)
        place = spin.apply(self.place - self.point) + self.point + self.axis * self.slide * t
        return fcl.CollisionObject(self.body.model, fcl.Transform((spin * self.turn).as_matrix(), place))

    def fields(self, name: str) -> dict[str, Any]:
        screw = {"axis": self.axis.tolist(), "point": self.point.tolist(), "angle": self.angle, "slide": self.slide}
        return {name: [*self.place.tolist(), *self.turn.as_quat().tolist()], f"{name}_screw": screw}


def draw(a: Body, b: Body, style: tuple[float, float, float], rng: np.random.Generator) -> tuple[Screw, Screw]:
    """A starts clear of B, and drills past it or into it."""
    axis, other = Rotation.random(2, rng).apply([0.0, 0.0, 1.0])
    place, point = rng.normal(0, 0.25, 3), rng.normal(0, 0.15, 3)
    place -= axis * (place @ axis + 1.1)
    first = Screw(a, Rotation.random(None, rng), place, axis, point, rng.uniform(*style[:2]), 2.2)
    return first, Screw(b, Rotation.random(None, rng), np.zeros(3), other, np.zeros(3), style[2], 0.0)


def advance(a: Screw, b: Screw) -> tuple[float | None, float]:
    """The time of contact, and the CPU seconds in FCL."""
    t, seconds, speed = 0.0, 0.0, a.top_speed() + b.top_speed()
    while t <= 1:
        objects, before = (a.at(t), b.at(t)), time.process_time()
        distance = fcl.distance(*objects)
        seconds += time.process_time() - before
        if distance <= TOLERANCE:
            return t, seconds
        t += distance / speed
    return None, seconds


def ours(binary: Path, a: Body, b: Body, lines: str) -> tuple[list[Any], float]:
    command = [str(binary), "sweep", str(a.path), str(b.path), "--cases", "-", "--json", "--threads", "1"]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output([*command, "--tolerance", str(TOLERANCE)], input=lines, text=True)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return [json.loads(line) for line in output.splitlines()], seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path, nargs=2)
    parser.add_argument("--cases", type=int, default=50)
    parser.add_argument("--binary", type=Path, default=Path("target/release/osculate"))
    args, rng, repeats = parser.parse_args(), np.random.default_rng(1), 100
    print("| Motion | Hits | Disagreements | Ours | Advancement over FCL | Speed-up |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        a, b = (Body(source, Path(folder, f"{index}.obj")) for index, source in enumerate(args.meshes))
        for name, style in STYLES.items():
            cases = [draw(a, b, style, rng) for _ in range(args.cases)]
            lines = "".join(json.dumps(first.fields("a") | second.fields("b")) + "\n" for first, second in cases)
            answers, once = ours(args.binary, a, b, lines)
            own = (ours(args.binary, a, b, lines * (repeats + 1))[1] - once) / repeats / len(cases)
            times, spent = zip(*(advance(*case) for case in cases))
            differ = sum(abs(got.get("time", 2) - (2 if t is None else t)) > 1e-4 for got, t in zip(answers, times))
            hits, theirs = sum(answer["hit"] for answer in answers), sum(spent) / len(cases)
            print(f"| {name} | {hits} | {differ} | {own * 1e6:.0f} µs | {theirs * 1e3:.1f} ms | {theirs / own:.0f}x |")


if __name__ == "__main__":
    main()
