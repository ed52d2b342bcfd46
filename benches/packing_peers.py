"""`pack` beside other tools' sphere files, by `compare`.

    python benches/packing_peers.py MESHES PEERS

PEERS has a folder for each tool, of sphere files named MESH-64.json or MESH-64.sph for the meshes in MESHES.
Spheres that do not cover their mesh are first grown about their centres until they do.
"""

import argparse
import statistics
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import osculate
from numpy.typing import NDArray
from timing import print_head, print_row, use_cores

SPHERES = 64


@dataclass
class Waste:
    """Our waste over the best peer's, as a geometric mean over the meshes, and our longest time."""

    flat: float
    tree: float
    seconds: float


def packings(meshes: Path, peers: Path) -> Waste:
    """Prints a table. Ours is a flat set, and also the second level of a tree, which is what spheretree makes."""
    files = sorted(peers.glob(f"*/*-{SPHERES}.*"))
    if not files:
        raise SystemExit(f"{peers} has no sphere file such as TOOL/MESH-{SPHERES}.json")
    entries = {file.parent.name: file.parent / f"{{mesh}}-{{n}}{file.suffix}" for file in files}
    names = sorted({file.stem.removesuffix(f"-{SPHERES}") for file in files})

    def tree_level(mesh: osculate.Mesh, _: int) -> NDArray[np.float64]:
        return osculate.pack(mesh, branch=8, depth=3).levels[2].spheres

    paths = [meshes / f"{name}.obj" for name in names]
    report = osculate.compare(
        paths, methods=["tight", tree_level], spheres=SPHERES, entries=entries, grow=True
    )
    waste = {}
    for row in report.rows:
        if row.waste is None or not row.covers_solid:
            raise SystemExit(f"{row.method} on {row.mesh}: {row.error or 'the solid is not covered'}")
        waste[row.method, row.mesh] = row.waste
    before = {(row.method, row.mesh): f" ({row.ungrown_waste:.3f})" for row in report.rows if row.grown}
    print_head(f"Waste of {SPHERES} spheres (before growing)", *names)
    for method in ("tight", "tree_level", *entries):
        print_row(method, *(f"{waste[method, name]:.3f}{before.get((method, name), '')}" for name in names))
    best = {name: min(waste[tool, name] for tool in entries) for name in names}
    flat, tree = (
        statistics.geometric_mean(waste[method, name] / best[name] for name in names)
        for method in ("tight", "tree_level")
    )
    return Waste(flat, tree, max(row.cpu_seconds or 0 for row in report.rows if row.method == "tight"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meshes", type=Path)
    parser.add_argument("peers", type=Path)
    args = parser.parse_args()
    use_cores(1)
    waste = packings(args.meshes, args.peers)
    print(f"\nOver the best peer's waste: {waste.flat:.2f} as a flat set, and {waste.tree:.2f} in a tree.")


if __name__ == "__main__":
    main()
