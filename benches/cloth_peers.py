"""`cloth check` beside libigl and `cloth sweep` beside ipctk, on one thread. Needs those, numpy and trimesh.

    python benches/cloth_peers.py --frame MESH --step FRAME0 FRAME1

Ours is the CPU time of the whole process, with reading and JSON. A peer's is that of its one call.
"""

import argparse
import json
import os
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igl.predicates  # type: ignore[import-not-found, import-untyped, unused-ignore]
import ipctk  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
import trimesh
from numpy.typing import NDArray


def load(path: Path) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    mesh = trimesh.load_mesh(path, process=False, maintain_order=True)
    return np.array(mesh.vertices, dtype=np.float64), np.array(mesh.faces, dtype=np.int64)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(command: list[str | Path], peer: Callable[[], Any], runs: int) -> tuple[Any, Any, str]:
    """Our answer, the peer's, and the cells for the least times of `runs` turns each."""
    ours, theirs = [], []
    for _ in range(runs):
        start, own = cpu_seconds(), time.process_time()
        output = subprocess.check_output([*command, "--json", "--threads", "1"], stderr=subprocess.DEVNULL)
        middle = cpu_seconds()
        ours.append(middle - start - (time.process_time() - own))
        answer = peer()
        theirs.append(cpu_seconds() - middle)
    cells = f"{min(ours) * 1e3:.0f} ms | {min(theirs) * 1e3:.0f} ms | {min(theirs) / min(ours):.1f}x"
    return json.loads(output), answer, cells


def check(binary: Path, path: Path, runs: int) -> None:
    vertices, faces = load(path)
    ours, theirs, cells = race(
        [binary, "cloth", "check", path], lambda: igl.predicates.find_self_intersections(vertices, faces)[1], runs
    )
    differing = {frozenset(pair) for pair in ours["pairs"]} ^ {frozenset(pair) for pair in theirs.tolist()}
    print(f"| check | {path} | {len(faces)} | {len(ours['pairs'])} pairs, {len(differing)} differ | {cells} |")


def sweep(binary: Path, frames: list[Path], runs: int) -> None:
    (start, faces), (end, _) = map(load, frames)
    mesh = ipctk.CollisionMesh(start, ipctk.edges(faces), faces)
    ours, _, cells = race(
        [binary, "cloth", "sweep", *frames], lambda: ipctk.compute_collision_free_stepsize(mesh, start, end), runs
    )
    contacts = len(ours["vertex_face"]) + len(ours["edge_edge"])
    print(f"| sweep | {frames[0].parent} | {len(faces)} | {contacts} contacts | {cells} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frame", type=Path, action="append", default=[], metavar="MESH")
    parser.add_argument("--step", type=Path, nargs=2, action="append", default=[], metavar="FRAME")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--binary", type=Path, default=Path("target/release/osculate"))
    args = parser.parse_args()
    os.environ["IGL_NUM_THREADS"] = "1"
    ipctk.set_num_threads(1)
    ipctk.set_logger_level(ipctk.LoggerLevel.off)
    print("| Query | Input | Faces | Found | Ours | Peer | Speed-up |\n|---|---|---|---|---|---|---|")
    for path in args.frame:
        check(args.binary, path, args.runs)
    for frames in args.step:
        sweep(args.binary, frames, args.runs)


if __name__ == "__main__":
    main()
