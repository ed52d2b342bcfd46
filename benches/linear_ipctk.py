"""Linear tests beside ipctk's Tight-Inclusion and additive CCD, in CPU time on one thread.

    python benches/linear_ipctk.py --queries FOLDER --step FRAME0 FRAME1

FOLDER holds NAME/vertex-face/*.csv and NAME/edge-edge/*.csv. A step's queries are a seeded sample of the
candidates that ipctk's broad phase finds between two frames. Our answers are exact, so a peer's are judged by them.
"""

import argparse
import csv
import multiprocessing
import signal
import time
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, Literal

import ipctk
import numpy as np
import osculate
from cloth_peers import load
from numpy.typing import NDArray
from timing import Work, figure, microseconds, print_head, print_row, race, use_cores

# Four corners at the start, then the same four at the end.
Queries = NDArray[np.float64]
Flags = NDArray[np.bool_]
Kind = Literal["vertex-face", "edge-edge"]
KINDS: tuple[Kind, Kind] = ("vertex-face", "edge-edge")
SAMPLE = 50_000
CAP_SECONDS = 0.25
PASSES = 3
# At rest and apart along z, as either kind, so that timing it gives the cost of calling from Python.
IDLE = np.array([[0, 0, 9], [1, 0, 5], [0, 1, 0], [1, 1, 0]] * 2, dtype=np.float64)


def one_by_one(library: Any, kind: Kind, queries: Queries) -> tuple[NDArray[np.float64], Flags]:
    """Each query's seconds, less an idle call's, and its answer. One that is stopped at the cap counts as a hit."""
    test = library.point_triangle_ccd if kind == "vertex-face" else library.edge_edge_ccd
    context, count = multiprocessing.get_context("fork"), len(queries)
    seconds, hits = context.RawArray("d", [CAP_SECONDS] * count), context.RawArray("b", [1] * count)
    position = context.RawValue("q", 0)

    def work() -> None:
        """Goes on from `position`, until the timer's signal ends this process in a query that is too slow."""
        idle, clock = list(IDLE), time.perf_counter
        for index in range(position.value, count):
            position.value, corners = index, list(queries[index])
            signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
            cpu = time.thread_time()
            test(*idle)
            before = clock()
            test(*idle)
            middle = clock()
            answer = test(*corners)
            after, cpu = clock(), time.thread_time() - cpu
            # The CPU clock is too slow to read for quick calls, and the wall clock counts other processes in slow ones.
            seconds[index] = min(after - middle, cpu) - min(middle - before, 2e-5)
            hits[index] = answer[0]
        position.value = count

    while position.value < count:
        worker = context.Process(target=work)
        worker.start()
        worker.join()
        if worker.exitcode not in (0, -signal.SIGVTALRM):
            raise SystemExit(f"the peer ended with {worker.exitcode} on query {position.value}")
        position.value += 1
    return np.minimum(seconds[:], CAP_SECONDS), np.array(hits[:], dtype=bool)


def best_of_passes(library: Any, kind: Kind, queries: Queries) -> tuple[NDArray[np.float64], Flags]:
    """The same, with each query's least time in several passes, since our own time is a best round too."""
    seconds, hits = one_by_one(library, kind, queries)
    ended = seconds < CAP_SECONDS
    for _ in range(PASSES - 1):
        seconds[ended] = np.minimum(seconds[ended], one_by_one(library, kind, queries[ended])[0])
    return seconds, hits


def tight_inclusion(kind: Kind, queries: Queries) -> tuple[float, Flags]:
    """The bare test. The class `TightInclusionCCD` also keeps a distance, which takes longer."""
    seconds, hits = best_of_passes(ipctk.tight_inclusion, kind, queries)
    return seconds.sum(), hits


def additive(kind: Kind, queries: Queries) -> tuple[float, Flags]:
    """A miss is far quicker than a call from Python, so the misses are timed again in ipctk's own loop.

    The hits cannot join them, since each would shorten the step for the rest.
    """
    seconds, hits = best_of_passes(ipctk.AdditiveCCD(), kind, queries)
    start, end = (np.asfortranarray(half.reshape(-1, 3)) for half in np.split(queries[~hits], 2, axis=1))
    corners, candidates = np.arange(len(start)).reshape(-1, 4), ipctk.Candidates()
    if kind == "vertex-face":
        mesh = ipctk.CollisionMesh(start, ipctk.edges(corners[:, 1:]), corners[:, 1:])
        candidates.fv_candidates = [ipctk.FaceVertexCandidate(k, 4 * k) for k in range(len(corners))]
    else:
        mesh = ipctk.CollisionMesh(start, corners.reshape(-1, 2))
        candidates.ee_candidates = [ipctk.EdgeEdgeCandidate(2 * k, 2 * k + 1) for k in range(len(corners))]
    misses = partial(candidates.compute_collision_free_stepsize, mesh, start, end, 0, ipctk.AdditiveCCD())
    assert misses() == 1
    return race({"misses": Work(1, [misses])})["misses"] + max(seconds[hits].sum(), 0), hits


PEERS: dict[str, Callable[[Kind, Queries], tuple[float, Flags]]] = {
    "Tight-Inclusion": tight_inclusion,
    "Additive CCD": additive,
}


def read_folder(folder: Path, kind: Kind) -> Queries:
    paths = sorted(folder.glob(f"*/{kind}/*.csv"))
    rows = [row for path in paths for row in csv.reader(path.read_text().splitlines())]
    corners = [[float(Fraction(int(row[k]), int(row[k + 1]))) for k in (0, 2, 4)] for row in rows]
    return np.reshape(corners, (-1, 8, 3))


def read_step(frames: Sequence[Path]) -> list[Queries]:
    (start, faces), (end, _) = map(load, frames)
    edges, candidates = np.asfortranarray(ipctk.edges(faces)), ipctk.Candidates()
    candidates.build(ipctk.CollisionMesh(start, edges, faces), start, end)
    chosen = np.random.default_rng(1).choice(len(candidates), min(SAMPLE, len(candidates)), replace=False)
    by_kind: list[list[list[int]]] = [[], []]
    faces = np.asfortranarray(faces, dtype=np.int32)  # As ipctk keeps them, or each call would copy them.
    for candidate in (candidates[int(index)] for index in np.sort(chosen)):
        by_kind[hasattr(candidate, "edge0_id")].append(candidate.vertex_ids(edges, faces))
    return [np.concatenate([start[np.array(ids)], end[np.array(ids)]], axis=1) for ids in by_kind]


def linear(folder: Path | None, steps: Sequence[Sequence[Path]]) -> dict[str, list[float]]:
    """Prints a table, and returns the speed-ups over each peer."""
    ipctk.set_num_threads(1)
    ipctk.set_logger_level(ipctk.LoggerLevel.off)
    named = {folder.name: [read_folder(folder, kind) for kind in KINDS]} if folder else {}
    named |= {frames[0].parent.name: read_step(frames) for frames in steps}
    speed_ups: dict[str, list[float]] = {peer: [] for peer in PEERS}
    print_head("Queries", "Count", "Hits", "Ours", "Peer", "Its time", "False hits", "Missed", "Speed-up")
    for name, sets in named.items():
        halves = [[half.copy() for half in np.split(queries, 2, axis=1)] for queries in sets]
        calls = [partial(osculate.linear, kind, start, end) for kind, (start, end) in zip(KINDS, halves)]
        truth = np.concatenate([call().hit for call in calls])
        ours = race({"Ours": Work(len(truth), calls)})["Ours"]
        for peer, ask in PEERS.items():
            seconds, flags = zip(*map(ask, KINDS, sets))
            theirs, hits = sum(seconds) / len(truth), np.concatenate(flags)
            speed_ups[peer].append(theirs / ours)
            counts = (f"{count:,}" for count in (len(truth), truth.sum()))
            errors = (f"{wrong.sum():,}" for wrong in (hits & ~truth, truth & ~hits))
            print_row(
                name, *counts, microseconds(ours), peer, microseconds(theirs), *errors, figure(theirs / ours)
            )
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=Path, metavar="FOLDER")
    parser.add_argument("--step", type=Path, nargs=2, action="append", default=[], metavar="FRAME")
    args = parser.parse_args()
    use_cores(1)
    linear(args.queries, args.step)


if __name__ == "__main__":
    main()
