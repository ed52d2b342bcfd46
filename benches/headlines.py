"""Every figure in the README's table, on one thread, with the tables behind them.

    pip install . -r benches/requirements.txt
    python benches/headlines.py DATA [--only collide sweep]

docs/benchmarks.md says what the folder DATA holds, and where to get it. It needs Linux.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import cloth_peers
import interference_peers
import linear_ipctk
import osculate
import packing_peers
import robot_pinocchio
import robot_tasks
import sweep_peers
from timing import print_head, print_row, span, speed_up, use_cores

MESHES = ("spot", "homer", "fandisk", "cow")
BUILT_IN = tuple(f"builtin:{name}" for name in ("figure", "knot", "gear", "torus"))
CONTACTS_BENCH = ["cargo", "bench", "--no-default-features", "--bench", "contacts", "--"]
# The README's rows, by their query.
Headlines = dict[str, str]


def meshes(args: argparse.Namespace) -> list[str]:
    return [str(args.data / "meshes" / f"{name}.obj") for name in MESHES]


def frames(args: argparse.Namespace, folder: str) -> list[Path]:
    return [args.data / folder / name for name in ("t0.ply", "t1.ply")]


def pack(args: argparse.Namespace) -> Headlines:
    waste = packing_peers.packings(args.data / "meshes", args.data / "peers")
    return {
        "`pack`": f"{waste.flat:.2f} of the waste of the best peer grown to cover, in {waste.seconds:.2f} s or less; "
        f"{waste.tree:.2f} as a tree's level"
    }


def collide(args: argparse.Namespace) -> Headlines:
    pairs = interference_peers.each_with_the_next(meshes(args))
    hits = interference_peers.proximity(pairs, "collide")
    distances = interference_peers.proximity(pairs, "distance")
    proofs = interference_peers.separation(pairs, distances)
    return {
        "`collide`": f"{span(map(speed_up, hits))} times as fast as the best of FCL, Coal and MeshLib, "
        f"and {span(map(speed_up, distances))} for the distance",
        "`separate`": f"A proof within 1% costs {span(proofs)} of the best peer's distance queries",
    }


def contacts(args: argparse.Namespace) -> Headlines:
    sources = [*meshes(args), *BUILT_IN]
    over_coal = interference_peers.contacts(interference_peers.each_with_the_next(sources))
    command = [args.contacts_bench] if args.contacts_bench else CONTACTS_BENCH
    table = subprocess.check_output([*command, *sources], text=True)
    print(f"\n{table}", end="")
    over_parry = map(float, re.findall(r"([\d.]+) \|$", table, re.MULTILINE))
    return {"`contacts`": f"{span(over_coal)} times as fast as Coal, and {span(over_parry)} as parry"}


def sweep(args: argparse.Namespace) -> Headlines:
    speed_ups = sweep_peers.sweeps(args.data / "meshes/cow.obj", args.data / "meshes/spot.obj")
    return {
        "`sweep`": f"{span(speed_ups)} times as fast as advancement over the best of FCL, Coal and MeshLib"
    }


def queries(args: argparse.Namespace) -> Headlines:
    over = linear_ipctk.linear(
        args.data / "queries", [frames(args, "cloth/ball"), frames(args, "cloth/funnel")]
    )
    return {"`queries`": "; ".join(f"{span(own)} times as fast as {peer}" for peer, own in over.items())}


def cloth(args: argparse.Namespace) -> Headlines:
    race = cloth_peers.Race(threads=1, runs=3)
    for frame in ("cloth/ball/t0.ply", "cloth/dress.obj", "steps/armadillo/t0.ply", "cloth/funnel/t0.ply"):
        cloth_peers.check(race, args.data / frame, args.binary)
    for folder in ("steps/armadillo", "steps/rods", "cloth/funnel"):
        cloth_peers.step(race, frames(args, folder), args.all_broad_phases)
    over = race.speed_ups
    return {
        "`cloth check`": f"{span(over['`check`'])} times as fast as MeshLib, without curves",
        "`cloth sweep`, `safe_step`": f"{span(over['`sweep`'] + over['`safe_step`'])} times as fast as ipctk",
    }


def untangle(args: argparse.Namespace) -> Headlines:
    """No peer runs without a GPU, so the experiment's baseline stands in for one."""
    real = [args.data / name for name in ("cloth/dress.obj", "cloth/funnel/t0.ply", "meshes/cow.obj")]
    with tempfile.TemporaryDirectory() as folder:
        command = [args.binary.with_name("untangling"), "--out", folder]
        tables = [subprocess.check_output([*command, *more], text=True) for more in ([], [*real, "--depths", "0"])]
    print(*tables, sep="\n")
    ours, baseline = re.findall(r"solved (\d+ of \d+)", tables[0])
    return {"`cloth untangle`": f"Solves {ours} made tangles, and contour minimisation {baseline}"}


def robot_files(args: argparse.Namespace, name: str) -> tuple[Path, Path, Path]:
    """A robot's URDF, SRDF and problems."""
    folder = (args.robots or args.data / "robots") / name
    return folder / f"{name}.urdf", folder / f"{name}.srdf", folder / "problems"


def robot_motion(args: argparse.Namespace) -> Headlines:
    rows = [robot_pinocchio.motion(*robot_files(args, name)) for name in ("panda", "ur5")]
    poses, edges = (span(row[query] for row in rows) for query in ("Pose", "Free edge"))
    return {"`robot check`, `robot sweep`": f"{poses} times as fast as Pinocchio, and {edges} on a free edge"}


def robot_pack(args: argparse.Namespace) -> Headlines:
    """Ours gets as many spheres as the published model has."""
    cells = []
    for name in ("panda", "ur5", "fetch"):
        urdf, srdf, problems = robot_files(args, name)
        arm, published = osculate.robot.load(urdf, srdf=srdf), urdf.with_stem(f"{name}_spherized")
        count = osculate.robot.measure(arm, osculate.robot.read_model(published)).spheres
        kept = robot_tasks.compare(arm, list(robot_tasks.problems(arm, problems)), count, [published])
        theirs, grown = kept[published.name], kept[f"{published.name}, grown"]
        cells.append(
            f"{name}: ours keeps {kept['Ours']:.0%}, VAMP's {theirs:.0%}, and grown to cover {grown:.0%}"
        )
    return {"`robot pack`": "; ".join(cells)}


PARTS: dict[str, Callable[[argparse.Namespace], Headlines]] = {
    part.__name__: part for part in (pack, collide, contacts, sweep, queries, cloth, untangle, robot_motion, robot_pack)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="run these parts alone")
    parser.add_argument("--robots", type=Path, help="VAMP's folder `resources`, if it is not DATA/robots")
    parser.add_argument("--binary", type=Path, default=Path("target/release/osculate"))
    parser.add_argument(
        "--contacts-bench", type=Path, help="a build of contacts.rs, to run in place of `cargo bench`"
    )
    parser.add_argument("--all-broad-phases", action="store_true", help="try ipctk's others beside its LBVH")
    args = parser.parse_args()
    use_cores(1)
    headlines: Headlines = {}
    for name in args.only:
        print(f"\n## {name}")
        headlines |= PARTS[name](args)
    print("\n## Headlines")
    print_head("Query", "Measured on one thread")
    for row in headlines.items():
        print_row(*row)


if __name__ == "__main__":
    main()
