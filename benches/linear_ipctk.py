"""Linear tests beside ipctk's Tight-Inclusion, on one thread. Needs ipctk, numpy and trimesh.

    python benches/linear_ipctk.py --queries FOLDER --step FRAME0 FRAME1

FOLDER holds NAME/vertex-face/*.csv and NAME/edge-edge/*.csv. A step's queries are a seeded sample of the
candidates that ipctk's broad phase finds between two frames.
"""

import argparse
import csv
import multiprocessing
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import ipctk  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
import trimesh
from numpy.typing import NDArray

Queries = NDArray[np.float64]
KINDS = ("vertex-face", "edge-edge")
CAP_SECONDS = 2.0
# Far apart and at rest, so that timing it gives the cost of calling from Python.
IDLE = np.array([[0, 0, 9], [1, 0, 9], [0, 1, 0], [1, 1, 0]] * 2, dtype=np.float64)


def peer(kind: str) -> Callable[..., Any]:
    test = ipctk.TightInclusionCCD()
    method: Callable[..., Any] = test.point_triangle_ccd if kind == KINDS[0] else test.edge_edge_ccd
    return method


def work(kind: str, queries: Queries, seconds: Any, position: Any) -> None:
    """Times the peer from `position` on. The timer's signal ends this process in a query that is too slow."""
    test, idle, clock = peer(kind), list(IDLE), time.perf_counter
    for index in range(position.value, len(queries)):
        position.value, corners = index, list(queries[index])
        signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
        cpu = time.process_time()
        test(*idle)
        before = clock()
        test(*idle)
        middle = clock()
        test(*corners)
        after, cpu = clock(), time.process_time() - cpu
        # The CPU clock is too coarse for quick calls, and the wall clock counts other processes in slow ones.
        seconds[index] = cpu if after - middle > 1e-3 else after - middle - min(middle - before, 2e-5)
    position.value = len(queries)


def peer_seconds(kind: str, queries: Queries) -> NDArray[np.float64]:
    context = multiprocessing.get_context("fork")
    seconds, position = context.RawArray("d", [CAP_SECONDS] * len(queries)), context.RawValue("q", 0)
    while position.value < len(queries):
        worker = context.Process(target=work, args=(kind, queries, seconds, position))
        worker.start()
        worker.join()
        if worker.exitcode not in (0, -signal.SIGVTALRM):
            raise SystemExit(f"the peer ended with {worker.exitcode} on query {position.value}")
        position.value += 1
    return np.array([min(spent, CAP_SECONDS) for spent in seconds])


def our_seconds(binary: Path, kind: str, queries: Queries) -> float:
    """The least of five runs, as the command reports it: with weights and normals, without reading."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        for corner in queries.reshape(-1, 3).tolist():
            print(*(part for value in corner for part in value.as_integer_ratio()), sep=",", file=file)
        file.flush()
        command = [str(binary), "queries", file.name, "--kind", kind, "--threads", "1"]
        outputs = "".join(subprocess.check_output(command, text=True) for _ in range(5))
    return min(map(float, re.findall(r"time +(\S+) µs", outputs))) * 1e-6 * len(queries)


def read_folder(folder: Path, kind: str) -> Queries:
    rows = [row for path in sorted(folder.glob(f"*/{kind}/*.csv")) for row in csv.reader(path.open())]
    corners = [[float(Fraction(int(row[k]), int(row[k + 1]))) for k in (0, 2, 4)] for row in rows]
    return np.reshape(corners, (-1, 8, 3))


def read_step(frames: list[Path], sample: int) -> list[Queries]:
    meshes = [trimesh.load_mesh(frame, process=False) for frame in frames]
    start, end = (np.array(mesh.vertices, dtype=np.float64) for mesh in meshes)
    faces = np.array(meshes[0].faces)
    edges, candidates = ipctk.edges(faces), ipctk.Candidates()
    candidates.build(ipctk.CollisionMesh(start, edges, faces), start, end)
    chosen = np.sort(np.random.default_rng(1).choice(len(candidates), min(sample, len(candidates)), replace=False))
    by_kind: list[list[list[int]]] = [[], []]
    for candidate in (candidates[int(index)] for index in chosen):
        by_kind[hasattr(candidate, "edge0_id")].append(candidate.vertex_ids(edges, faces))
    return [np.concatenate([start[np.array(ids)], end[np.array(ids)]], axis=1) for ids in by_kind]


def report(name: str, sets: list[Queries], binary: Path) -> None:
    theirs = np.concatenate([peer_seconds(kind, queries) for kind, queries in zip(KINDS, sets)])
    ours = sum(our_seconds(binary, kind, queries) for kind, queries in zip(KINDS, sets)) / len(theirs)
    mean, capped = theirs.mean(), int((theirs >= CAP_SECONDS).sum())
    print(f"| {name} | {len(theirs)} | {ours * 1e6:.3f} µs | {mean * 1e6:.2f} µs | {capped} | {mean / ours:.0f}x |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=Path, metavar="FOLDER")
    parser.add_argument("--step", type=Path, nargs=2, action="append", default=[], metavar="FRAME")
    parser.add_argument("--sample", type=int, default=50_000, help="candidates for each step")
    parser.add_argument("--binary", type=Path, default=Path("target/release/osculate"))
    args = parser.parse_args()
    ipctk.set_num_threads(1)
    ipctk.set_logger_level(ipctk.LoggerLevel.off)
    print("| Queries | Count | Ours | Tight-Inclusion | Stopped at 2 s | Speed-up |\n|---|---|---|---|---|---|")
    if args.queries:
        report(args.queries.name, [read_folder(args.queries, kind) for kind in KINDS], args.binary)
    for frames in args.step:
        report(frames[0].parent.name, read_step(frames, args.sample), args.binary)


if __name__ == "__main__":
    main()
