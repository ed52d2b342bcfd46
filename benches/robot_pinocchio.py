"""The robot checker beside Pinocchio with Coal, in MotionBenchMaker's scenes, on one thread.

    python benches/robot_pinocchio.py ROBOT.urdf ROBOT.srdf PROBLEMS

PROBLEMS has a folder of sceneN.yaml and requestN.yaml for each family. The robot may have no continuous or mimic
joint. In each scene the peer gets the fastest of its set-ups in a trial: all pairs, or one of its broad phases.
Some of those miss collisions that its test of all pairs finds, and are left out of the scenes where they do.
"""

import argparse
import statistics
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import coal
import numpy as np
import osculate
import pinocchio
from rigid_peers import Floats, coal_model
from robot_tasks import ends_of
from timing import Work, figure, microseconds, print_head, print_row, race, speed_up, use_cores

POSES, EDGES, EDGE_SAMPLES = 400, 100, 33
Test = Callable[[Floats], bool]


def peer_tests(urdf: Path, srdf: Path, scene: Any) -> tuple[list[str], dict[str, Test]]:
    """The peer's order of joints, and its ways to test a pose."""
    model = pinocchio.buildModelFromUrdf(str(urdf))
    shapes = pinocchio.buildGeomFromUrdf(
        model, str(urdf), pinocchio.COLLISION, package_dirs=[str(urdf.parent)]
    )
    # Coal's reader joins the wrong vertices in an OBJ with several materials, such as the Panda's sixth link.
    for shape in shapes.geometryObjects:
        if shape.meshPath.endswith(".obj"):
            mesh = osculate.load(shape.meshPath)
            shape.geometry = coal_model(mesh.vertices * shape.meshScale, mesh.faces)
    shapes.addAllCollisionPairs()
    pinocchio.removeCollisionPairs(model, shapes, str(srdf))
    own = range(shapes.ngeoms)
    for obstacle in scene.objects:
        for shape, pose in obstacle.shapes:
            placed = pinocchio.GeometryObject(
                obstacle.name, 0, pinocchio.SE3(obstacle.pose @ pose), peer_shape(shape)
            )
            added = shapes.addGeometryObject(placed)
            for link in own:
                shapes.addCollisionPair(pinocchio.CollisionPair(link, added))
    return list(model.names)[1:], set_ups(model, shapes)


def set_ups(model: Any, shapes: Any) -> dict[str, Test]:
    """Each stops at the first collision, and computes no contact."""
    data, state = model.createData(), shapes.createData()
    for request in state.collisionRequests:
        request.enable_contact, request.break_distance = False, 0.0

    def by(manager: Any) -> Test:
        return lambda pose: pinocchio.computeCollisions(model, data, manager, pose, True)

    managers = [
        name for name in dir(pinocchio) if name.startswith(("BroadPhaseManager_", "TreeBroadPhaseManager_"))
    ]
    tests = {name: by(getattr(pinocchio, name)(model, shapes, state)) for name in managers}
    return tests | {
        "all pairs": lambda pose: pinocchio.computeCollisions(model, data, shapes, state, pose, True)
    }


def peer_shape(shape: Any) -> Any:
    if isinstance(shape, osculate.robot.Box):
        return coal.Box(*np.asarray(shape.size))
    if isinstance(shape, osculate.robot.Cylinder):
        return coal.Cylinder(shape.radius, shape.length)
    return coal.Sphere(shape.radius)


def draw(robot: osculate.robot.Robot, checker: osculate.robot.Checker, scene: Path) -> tuple[Floats, Floats]:
    """Poses near the straight way to the goal, as a planner's are, and free edges of one radian from them."""
    rng, (start, goal) = np.random.default_rng(1), ends_of(robot, scene)
    low, high = np.transpose([joint.limits for joint in robot.joints])
    poses = start + rng.random((POSES, 1)) * (goal - start) + rng.normal(0, 0.15, (POSES, len(goal)))
    poses, steps = np.clip(poses, low, high), rng.normal(size=poses.shape)
    edges = np.stack([poses, poses + steps / np.linalg.norm(steps, axis=1, keepdims=True)], axis=1)
    edges = edges[((low <= edges) & (edges <= high)).all(axis=(1, 2))]
    return poses, edges[checker.is_free(edges)][:EDGES]


def in_scene(urdf: Path, srdf: Path, file: Path, winners: Counter[str]) -> dict[str, dict[str, float]]:
    """Both sides' seconds for each query. The peer's best set-up is counted in `winners`."""
    robot, scene = osculate.robot.load(urdf, srdf=srdf), osculate.robot.read_scene(file)
    checker, (order, tests) = osculate.robot.Checker(robot, scene), peer_tests(urdf, srdf, scene)
    names, (poses, edges) = [joint.name for joint in robot.joints], draw(robot, checker, file)
    idle = partial(set_ups(pinocchio.Model(), pinocchio.GeometryModel())["all pairs"], np.zeros(0))

    def peer(test: Test, batch: Floats, count: int) -> Work:
        rows = np.ascontiguousarray(batch[:, [names.index(name) for name in order]])
        return Work(count, [partial(test, row) for row in rows], [idle] * len(rows))

    truth = checker.collide(poses).tolist()
    right = [name for name, test in tests.items() if [call() for call in peer(test, poses, 1).calls] == truth]
    if "all pairs" not in right:
        raise SystemExit(f"Pinocchio and Osculate disagree on a pose in {file}")
    trial = race({name: peer(tests[name], poses[:100], 100) for name in right}, rounds=2)
    best = min(trial, key=trial.__getitem__)
    winners[best] += 1
    at_poses = peer(tests[best], poses, len(poses))
    samples = np.linspace(edges[:, 0], edges[:, 1], EDGE_SAMPLES, axis=1).reshape(-1, len(names))
    sides = {
        "Pose": (Work(len(poses), [partial(checker.collide, poses)]), at_poses),
        "Free edge": (
            Work(len(edges), [partial(checker.is_free, edges)]),
            peer(tests[best], samples, len(edges)),
        ),
    }
    return {query: race({"Ours": ours, "Pinocchio": theirs}) for query, (ours, theirs) in sides.items()}


def motion(urdf: Path, srdf: Path, problems: Path, per_family: int = 2) -> dict[str, float]:
    """Prints a table of geometric means over the scenes, and returns each query's speed-up."""
    files = [
        file
        for family in sorted(problems.iterdir())
        for file in sorted(family.glob("scene*.yaml"))[:per_family]
    ]
    winners: Counter[str] = Counter()
    rows, speed_ups = [in_scene(urdf, srdf, file, winners) for file in files], {}
    print_head("Robot", "Query", "Ours", "Pinocchio", "Speed-up")
    for query, sides in rows[0].items():
        means = {side: statistics.geometric_mean(row[query][side] for row in rows) for side in sides}
        speed_ups[query] = speed_up(means)
        print_row(urdf.stem, query, *map(microseconds, means.values()), figure(speed_ups[query]))
    print(
        "\nIts best set-up:", ", ".join(f"{name} in {count} scenes" for name, count in winners.most_common())
    )
    return speed_ups


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("urdf", "srdf", "problems"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--scenes", type=int, default=2, help="how many of each family")
    args = parser.parse_args()
    use_cores(1)
    motion(args.urdf, args.srdf, args.problems, args.scenes)


if __name__ == "__main__":
    main()
