"""Cloth queries beside ipctk, MeshLib and libigl.

    python benches/cloth_peers.py --frame MESH --step FRAME0 FRAME1 [--threads 2]

All calls are made in one process, on objects that are kept from call to call, and no two calls have the same input.
ipctk gets `AdditiveCCD` and `LBVH`, or the fastest of all its broad phases in a trial. With one thread a time is the
median CPU time, and with more the least wall time. The rows `cloth check` are of the whole command.
"""

import argparse
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import osculate
import trimesh
from numpy.typing import NDArray
from osculate.cloth import Cloth
from timing import figure, print_head, print_row, use_cores

Array = NDArray[Any]
Call = Callable[..., Any]
# The query, the input and the case.
Label = tuple[str, str, str]


def load(path: Path) -> tuple[Array, Array]:
    mesh = trimesh.load_mesh(path, process=False, maintain_order=True)
    return np.array(mesh.vertices, dtype=np.float64), np.array(mesh.faces, dtype=np.int64)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Race:
    """Prints a table, and keeps the speed-ups of each query."""

    def __init__(self, threads: int, runs: int) -> None:
        self.threads, self.runs, self.rng = threads, runs, np.random.default_rng(1)
        self.speed_ups: dict[str, list[float]] = {}
        print_head("Query", "Input", "Case", "Ours", "Peer", "Its time", "Speed-up")

    def seconds(self, call: Call, arguments: Sequence[Any]) -> float:
        clock = cpu_seconds if self.threads == 1 else time.perf_counter
        began = clock()
        call(*arguments)
        return clock() - began

    def row(self, label: Label, ours: Call, peers: dict[str, Call], inputs: Sequence[Sequence[Any]]) -> None:
        """The first input warms both sides up and picks the peer's set-up. They take turns on the rest."""
        ours(*inputs[0])
        name = min(peers, key=lambda name: self.seconds(peers[name], inputs[0]))
        times = [[self.seconds(call, arguments) for call in (ours, peers[name])] for arguments in inputs[1:]]
        own, theirs = (statistics.median(side) if self.threads == 1 else min(side) for side in zip(*times))
        self.speed_ups.setdefault(label[0], []).append(theirs / own)
        print_row(*label, f"{figure(own * 1e3)} ms", name, f"{figure(theirs * 1e3)} ms", figure(theirs / own))


def check(race: Race, path: Path, binary: Path) -> None:
    # The peers count the cores on import, which must come after `use_cores`.
    import igl.predicates
    from meshlib import mrmeshnumpy, mrmeshpy

    vertices, faces = load(path)
    cloth, mesh = Cloth(osculate.Mesh(vertices, faces)), mrmeshnumpy.meshFromFacesVerts(faces, vertices)
    points, every = mrmeshnumpy.toNumpyArray(mesh.points), mesh.topology.getValidVerts()
    base = points.copy()

    def by_meshlib(moved: Array, refits: bool) -> int:
        points[:] = moved
        mesh.updateCaches(every) if refits else mesh.invalidateCaches()
        return len(mrmeshpy.findSelfCollidingTriangles(mrmeshpy.MeshPart(mesh)))

    name = f"{path.parent.name}/{path.name}"
    found = f"{len(cloth.check().pairs):,} pairs"
    shifts = race.rng.normal(0, 1e-3 * np.ptp(vertices), (race.runs + 1, 3))
    race.row(
        ("`check`", name, f"{found}, MeshLib {by_meshlib(base, False):,}"),
        lambda at, _: cloth.check(at, curves=False),
        {
            "MeshLib, rebuilt": lambda _, at: by_meshlib(at, False),
            "MeshLib, refitted": lambda _, at: by_meshlib(at, True),
        },
        [(vertices + shift, base + shift) for shift in shifts],
    )
    command = [str(binary), "cloth", "check", str(path), "--json", "--threads", str(race.threads)]
    race.row(
        ("`cloth check`", name, found),
        lambda: subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True),
        {"libigl": lambda: igl.predicates.find_self_intersections(vertices, faces)},
        [()] * (race.runs + 1),
    )


def step(race: Race, paths: list[Path], tries_all: bool) -> None:
    import ipctk

    ipctk.set_num_threads(race.threads)
    ipctk.set_logger_level(ipctk.LoggerLevel.off)
    (start, faces), (end, _) = map(load, paths)
    edges, cloth, name = ipctk.edges(faces), Cloth(osculate.Mesh(start, faces)), paths[0].parent.name
    mesh = ipctk.CollisionMesh(start, edges, faces)
    kinds = [ipctk.LBVH, *([ipctk.HashGrid, ipctk.SpatialHash, ipctk.SweepAndPrune] if tries_all else [])]

    def by_ipctk(call: Call) -> dict[str, Call]:
        return {f"ipctk, {kind.__name__}": partial(call, kind()) for kind in kinds}

    # Each start is before the first contact, so it is as crossed as the first frame and no more.
    first = cloth.sweep(start, end, first=True).first_time or 1.0
    starts = [
        np.asfortranarray(start + (end - start) * first * race.rng.uniform(0, 0.5))
        for _ in range(race.runs + 1)
    ]
    state = "crossed" if cloth.check(start, first=True) else "uncrossed"
    stepsize = by_ipctk(
        lambda phase, a, b: ipctk.compute_collision_free_stepsize(mesh, a, b, 0, phase, ipctk.AdditiveCCD())
    )
    for length, reach in (("whole", 1.0), ("2%", 0.02), ("free", 0.2 * first)):
        moves = [(at, np.asfortranarray(at + (end - at) * reach * race.rng.uniform(0.8, 1))) for at in starts]
        race.row(("`safe_step`", name, f"{state}, {length}"), cloth.safe_step, stepsize, moves)
        if length == "whole":
            every = cloth.sweep(*moves[0])
            count = len(every.vertex_face) + len(every.edge_edge)
            race.row(("`sweep`", name, f"{count:,} contacts"), cloth.sweep, stepsize, moves)
    within = 0.05 * np.median(np.linalg.norm(start[edges[:, 0]] - start[edges[:, 1]], axis=1))
    near = cloth.near(start, within=within)
    # Between starts the cloth creeps, as in a solver's iterations. A slight scaling to and fro makes every call search anew.
    scaled = [
        np.asfortranarray(at * (1 + within / np.ptp(at, axis=0).max() * (k % 2)))
        for k, at in enumerate(starts)
    ]
    for motion, frames in (("searched anew", scaled), ("creeping", starts)):
        race.row(
            ("`near`", name, f"{len(near.vertex_face) + len(near.edge_edge):,} pairs, {motion}"),
            lambda at: cloth.near(at, within=within),
            by_ipctk(lambda phase, at: ipctk.NormalCollisions().build(mesh, at, within, 0, phase)),
            [(at,) for at in frames],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frame", type=Path, action="append", default=[], metavar="MESH")
    parser.add_argument("--step", type=Path, nargs=2, action="append", default=[], metavar="FRAME")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--all-broad-phases", action="store_true", help="try ipctk's others beside its LBVH")
    parser.add_argument("--binary", type=Path, default=Path("target/release/osculate"))
    args = parser.parse_args()
    use_cores(args.threads)
    race = Race(args.threads, args.runs)
    for path in args.frame:
        check(race, path, args.binary)
    for paths in args.step:
        step(race, paths, args.all_broad_phases)


if __name__ == "__main__":
    main()
