"""The share of MotionBenchMaker's problems whose start and goal stay free for a robot's spheres.

    python benches/robot_tasks.py panda.urdf panda.srdf problems 59 [PUBLISHED_MODEL...]

`problems` has a folder of scene*.yaml and request*.yaml for each family. It needs PyYAML.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml  # type: ignore[import-untyped, unused-ignore]
from osculate import robot


def problems(arm: robot.Robot, folder: Path, per_family: int) -> Iterator[robot.Task]:
    limits = np.array([joint.limits for joint in arm.joints])
    for family in sorted(folder.iterdir()):
        for scene in sorted(family.glob("scene*.yaml"))[:per_family]:
            request = yaml.load(scene.with_name(scene.name.replace("scene", "request")).read_text(), yaml.CSafeLoader)
            state = request["start_state"]["joint_state"]
            start = dict(zip(state["name"], state["position"], strict=True))
            wanted = request["goal_constraints"][0]["joint_constraints"]
            goal = start | {joint["joint_name"]: joint["position"] for joint in wanted}
            ends = [[end[joint.name] for joint in arm.joints] for end in (start, goal)]
            # The scenes' own lists of allowed pairs are left out, so that the SRDF decides.
            obstacles = robot.Scene(robot.read_scene(scene).objects)
            yield robot.Task(np.clip(ends, limits[:, 0], limits[:, 1]), obstacles)


def row(
    name: str, arm: robot.Robot, model: robot.SphereModel, tasks: list[robot.Task], note: str = ""
) -> None:
    found = robot.measure(arm, model, keep_free=tasks)
    assert found.keep_free and found.blocked_poses
    cells = [
        name,
        str(found.spheres),
        f"{found.surface_uncovered.value:.0%}",
        f"{1e3 * found.waste_volume.value:.1f} L",
        f"{found.blocked_poses.share.value:.1%}",
        f"{found.keep_free.kept} of {found.keep_free.free}",
        note,
    ]
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("urdf", "srdf", "problems"):
        parser.add_argument(name, type=Path)
    parser.add_argument("spheres", type=int)
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument("--per-family", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    arm = robot.load(given.urdf, srdf=given.srdf)
    tasks = list(problems(arm, given.problems, given.per_family))
    print(
        "| Model | Spheres | Uncovered | Waste | Blocked | Problems kept | Time |\n|---|---|---|---|---|---|---|"
    )
    for path in given.models:
        model = robot.read_model(path)
        row(path.name, arm, model, tasks)
        row("grown to cover", arm, robot.grow_to_cover(arm, model), tasks)
    for name, shown, tested in [("ours", [], tasks), ("ours, shown half", tasks[::2], tasks[1::2])]:
        started = time.process_time()
        model = robot.pack(arm, given.spheres, keep_free=shown, seed=given.seed)
        row(name, arm, model, tested, f"{time.process_time() - started:.1f} s")


if __name__ == "__main__":
    main()
