"""The share of MotionBenchMaker's problems whose start and goal stay free for a robot's spheres.

    python benches/robot_tasks.py panda.urdf panda.srdf problems 59 [PUBLISHED_MODEL...]

`problems` has a folder of scene*.yaml and request*.yaml for each family. It needs PyYAML.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import yaml  # type: ignore[import-untyped, unused-ignore]
from numpy.typing import NDArray
from osculate import robot
from timing import print_head, print_row

PER_FAMILY = 30


def ends_of(arm: robot.Robot, scene: Path) -> NDArray[np.float64]:
    """The start and the goal of the problem in this scene."""
    request = yaml.load(scene.with_name(scene.name.replace("scene", "request")).read_text(), yaml.CSafeLoader)
    state = request["start_state"]["joint_state"]
    start = dict(zip(state["name"], state["position"], strict=True))
    wanted = request["goal_constraints"][0]["joint_constraints"]
    goal = start | {joint["joint_name"]: joint["position"] for joint in wanted}
    return np.array([[end[joint.name] for joint in arm.joints] for end in (start, goal)])


def problems(arm: robot.Robot, folder: Path, per_family: int = PER_FAMILY) -> Iterator[robot.Task]:
    low, high = np.transpose([joint.limits for joint in arm.joints])
    for family in sorted(folder.iterdir()):
        for scene in sorted(family.glob("scene*.yaml"))[:per_family]:
            # The scenes' own lists of allowed pairs are left out, so that the SRDF decides.
            obstacles = robot.Scene(robot.read_scene(scene).objects)
            yield robot.Task(np.clip(ends_of(arm, scene), low, high), obstacles)


def compare(
    arm: robot.Robot, tasks: Sequence[robot.Task], spheres: int, models: Sequence[Path], seed: int = 1
) -> dict[str, float]:
    """Prints a table, and returns the fraction of the problems that each row's spheres keep."""
    print_head("Model", "Spheres", "Uncovered", "Waste", "Blocked", "Problems kept", "Time")
    kept = {}

    def row(name: str, model: robot.SphereModel, tested: Sequence[robot.Task], note: str = "") -> None:
        found = robot.measure(arm, model, keep_free=tested)
        assert found.keep_free and found.blocked_poses
        kept[name] = found.keep_free.kept / found.keep_free.free
        print_row(
            name,
            found.spheres,
            f"{found.surface_uncovered.value:.0%}",
            f"{1e3 * found.waste_volume.value:.1f} L",
            f"{found.blocked_poses.share.value:.1%}",
            f"{found.keep_free.kept} of {found.keep_free.free}",
            note,
        )

    for path in models:
        model = robot.read_model(path)
        row(path.name, model, tasks)
        row(f"{path.name}, grown", robot.grow_to_cover(arm, model), tasks)
    for name, shown, tested in [("Ours", (), tasks), ("Ours, shown half", tasks[::2], tasks[1::2])]:
        started = time.process_time()
        model = robot.pack(arm, spheres, keep_free=shown, seed=seed)
        row(name, model, tested, f"{time.process_time() - started:.1f} s")
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("urdf", "srdf", "problems"):
        parser.add_argument(name, type=Path)
    parser.add_argument("spheres", type=int)
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument("--per-family", type=int, default=PER_FAMILY)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    arm = robot.load(given.urdf, srdf=given.srdf)
    compare(
        arm, list(problems(arm, given.problems, given.per_family)), given.spheres, given.models, given.seed
    )


if __name__ == "__main__":
    main()
