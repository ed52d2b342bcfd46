"""Collide, distance, separate and contacts beside FCL, Coal and MeshLib, in CPU time on one thread.

    python benches/interference_peers.py MESH MESH...

Each mesh meets the next, both scaled to a diagonal of 1, near poses in which they first touch.
"""

import argparse
import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import osculate
from rigid_peers import ASIDE, IDENTITY, PEERS, TRIANGLES, Coal, Floats, Peers, Query, unit_mesh
from scipy.spatial.transform import Rotation
from timing import Work, figure, microseconds, print_head, print_row, race, span, speed_up, use_cores

TOUCHES = 200
# Of the touches, how many serve for the slower queries.
FOR_SEPARATE, FOR_CONTACTS = 9, 30
WITHIN = 0.002


def pushed(pose: Floats, depth: float) -> Floats:
    """The pose, moved towards the origin."""
    moved = pose.copy()
    moved[:3, 3] *= 1 - depth / np.linalg.norm(pose[:3, 3])
    return moved


class Pair:
    """Two meshes, and poses in which A first touches B on its way to the origin."""

    def __init__(self, first: Path | str, second: Path | str) -> None:
        self.name = ", ".join(Path(source).stem.removeprefix("builtin:") for source in (first, second))
        self.meshes, rng = (unit_mesh(first), unit_mesh(second)), np.random.default_rng(1)
        self.touches = [self.touch(rng) for _ in range(TOUCHES)]

    def touch(self, rng: np.random.Generator) -> Floats:
        while True:
            pose, line = np.eye(4), rng.normal(size=3)
            pose[:3, :3], pose[:3, 3] = Rotation.random(None, rng).as_matrix(), line / np.linalg.norm(line)
            while (gap := float(osculate.distance(*self.meshes, pose).distance)) < np.linalg.norm(
                pose[:3, 3]
            ):
                if gap < 1e-5:
                    return pose
                pose = pushed(pose, gap)

    def poses(self, depths: Sequence[float], touches: int = TOUCHES) -> list[Floats]:
        return [pushed(pose, depth) for pose in self.touches[:touches] for depth in depths]


def each_with_the_next(sources: Sequence[Path | str]) -> list[Pair]:
    return [Pair(first, second) for first, second in zip(sources, [*sources[1:], sources[0]])]


def proximity(pairs: Sequence[Pair], query: Query) -> list[dict[str, float]]:
    """Prints a table, and returns each side's seconds on each pair."""
    print_head("Meshes", f"Our `{query}`", *PEERS, "Speed-up")
    rows = []
    for pair in pairs:
        poses = pair.poses((-0.001, 0.01) if query == "collide" else (-0.001,))
        ours = Work(len(poses), [partial(getattr(osculate, query), *pair.meshes, np.array(poses))])
        seconds = race({"Ours": ours} | Peers(*pair.meshes).work(query, poses, [IDENTITY] * len(poses)))
        print_row(pair.name, *map(microseconds, seconds.values()), figure(speed_up(seconds)))
        rows.append(seconds)
    return rows


def separation(pairs: Sequence[Pair], distances: Sequence[dict[str, float]]) -> list[float]:
    """Prints a table, and returns the cost of a proof on each pair, in the fastest peer's distance queries."""
    print_head("Meshes", "`separate`, median", "With `--gap 0.01`, mean", "Proven", "In the peer's distances")
    costs = []
    for pair, seconds in zip(pairs, distances):
        poses, separate = (
            pair.poses((0.01, 0.08, 0.3), FOR_SEPARATE),
            partial(osculate.separate, *pair.meshes),
        )
        plain = race({str(k): Work(1, [partial(separate, pose)]) for k, pose in enumerate(poses)}, rounds=3)
        proofs = [partial(separate, pose, gap=0.01) for pose in poses]
        proven = sum(prove().proven is not False for prove in proofs)
        proof = race({"Ours": Work(len(proofs), proofs)}, rounds=2)["Ours"]
        costs.append(proof / min(seconds[name] for name in PEERS))
        times = (f"{figure(1e3 * time)} ms" for time in (statistics.median(plain.values()), proof))
        print_row(pair.name, *times, f"{proven} of {len(poses)}", figure(costs[-1]))
    return costs


def contacts(pairs: Sequence[Pair]) -> list[float]:
    """Prints a table, and returns the speed-ups over Coal. FCL and MeshLib give no contacts across a gap."""
    print_head("Depth", "Our points", "Our µs", "Coal's points", "Coal's µs", "Speed-up")
    peers, idle, speed_ups = [Coal(*pair.meshes) for pair in pairs], Coal(*TRIANGLES), []
    for depth in (-0.001, 0.001, 0.01):
        rows = []
        for pair, peer in zip(pairs, peers):
            poses = pair.poses([depth], FOR_CONTACTS)
            ours = partial(osculate.contacts, *pair.meshes, np.array(poses), within=WITHIN)
            calls = [peer.contacts(pose, IDENTITY, WITHIN) for pose in poses]
            theirs = Work(len(poses), calls, [idle.contacts(ASIDE, IDENTITY, WITHIN)] * len(poses))
            seconds = race({"Ours": Work(len(poses), [ours]), "Coal": theirs})
            found, their_points = ours(), np.mean(np.array([call() for call in calls]))
            assert isinstance(found, list)
            points = np.mean([len(own.point) for own in found])
            speed_ups.append(speed_up(seconds))
            rows.append([points, 1e6 * seconds["Ours"], their_points, 1e6 * seconds["Coal"], speed_ups[-1]])
        print_row(depth, *map(span, zip(*rows)))
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", nargs="+", metavar="MESH")
    sources = parser.parse_args().meshes
    use_cores(1)
    pairs = each_with_the_next(sources)
    proximity(pairs, "collide")
    separation(pairs, proximity(pairs, "distance"))
    contacts(pairs)


if __name__ == "__main__":
    main()
