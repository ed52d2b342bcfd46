"""The robot checker beside Pinocchio with Coal, in MotionBenchMaker's scenes, on one thread.

    python benches/robot_pinocchio.py ROBOT.urdf ROBOT.srdf PROBLEMS

PROBLEMS has a folder of sceneN.yaml and requestN.yaml for each family. Needs osculate, pin and PyYAML, and a robot
with no continuous or mimic joint. The peer runs twice: over all pairs, which is its default, and with its broad phase.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import coal
import numpy as np
import osculate
import pinocchio
import yaml  # type: ignore[import-untyped, unused-ignore]

EDGE_SAMPLES = 33
Test = Callable[[Any], bool]


def peer_tests(urdf: Path, srdf: Path, scene: Any) -> tuple[list[str], list[Test]]:
    """The peer's order of joints, and its two ways to test a pose."""
    model = pinocchio.buildModelFromUrdf(str(urdf))
    shapes = pinocchio.buildGeomFromUrdf(model, str(urdf), pinocchio.COLLISION, package_dirs=[str(urdf.parent)])
    # Coal's reader joins the wrong vertices in an OBJ with several materials, such as the Panda's sixth link.
    for shape in shapes.geometryObjects:
        if shape.meshPath.endswith(".obj"):
            shape.geometry = peer_mesh(osculate.load(shape.meshPath), shape.meshScale)
    shapes.addAllCollisionPairs()
    pinocchio.removeCollisionPairs(model, shapes, str(srdf))
    own = range(shapes.ngeoms)
    for obstacle in scene.objects:
        for shape, pose in obstacle.shapes:
            placed = pinocchio.GeometryObject(obstacle.name, 0, pinocchio.SE3(obstacle.pose @ pose), peer_shape(shape))
            added = shapes.addGeometryObject(placed)
            for link in own:
                shapes.addCollisionPair(pinocchio.CollisionPair(link, added))
    data, state = model.createData(), shapes.createData()
    for request in state.collisionRequests:
        request.enable_contact = False
    manager = pinocchio.BroadPhaseManager_DynamicAABBTreeCollisionManager(model, shapes, state)
    return list(model.names)[1:], [
        lambda pose: pinocchio.computeCollisions(model, data, shapes, state, pose, True),
        lambda pose: pinocchio.computeCollisions(model, data, manager, pose, True),
    ]


def peer_mesh(mesh: Any, scale: Any) -> Any:
    model = coal.BVHModelOBBRSS()
    model.beginModel(len(mesh.faces), len(mesh.vertices))
    model.addVertices(mesh.vertices * scale)
    model.addTriangles(np.array(mesh.faces))
    model.endModel()
    model.computeLocalAABB()
    return model


def peer_shape(shape: Any) -> Any:
    if isinstance(shape, osculate.robot.Box):
        return coal.Box(*np.asarray(shape.size))
    if isinstance(shape, osculate.robot.Cylinder):
        return coal.Cylinder(shape.radius, shape.length)
    return coal.Sphere(shape.radius)


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs."""

    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(3))


def ends_of(request: Path, names: list[str]) -> Any:
    fields = yaml.safe_load(request.read_text())
    state = fields["start_state"]["joint_state"]
    start = dict(zip(state["name"], state["position"]))
    goal = start | {own["joint_name"]: own["position"] for own in fields["goal_constraints"][0]["joint_constraints"]}
    return np.array([[pose[name] for name in names] for pose in (start, goal)])


def race(args: argparse.Namespace, robot: Any, file: Path, rng: Any) -> list[float]:
    """Microseconds for a pose and for a free edge, the peer's two and ours, and the count of poses judged otherwise."""
    scene, names = osculate.robot.read_scene(file), [joint.name for joint in robot.joints]
    checker, (order, tests) = osculate.robot.Checker(robot, scene), peer_tests(args.urdf, args.srdf, scene)
    low, high = np.transpose([joint.limits for joint in robot.joints])
    start, goal = ends_of(file.with_name(file.name.replace("scene", "request")), names)
    # Poses near the straight way to the goal are close to the obstacles, as a planner's are.
    poses = np.clip(start + rng.random((400, 1)) * (goal - start) + rng.normal(0, 0.15, (400, len(goal))), low, high)
    steps = rng.normal(size=poses.shape)
    edges = np.stack([poses, poses + steps / np.linalg.norm(steps, axis=1, keepdims=True)], axis=1)
    edges = edges[((low <= edges) & (edges <= high)).all(axis=(1, 2))]
    edges = edges[checker.is_free(edges)][:30]
    samples = np.linspace(edges[:, 0], edges[:, 1], EDGE_SAMPLES, axis=1).reshape(-1, len(names))

    def in_peer_order(batch: Any) -> list[Any]:
        return list(np.ascontiguousarray(batch[:, [names.index(name) for name in order]]))

    def peer(batch: list[Any], count: int) -> list[float]:
        return [1e6 * seconds(partial(run_all, test, batch)) / count for test in tests]

    many_poses, many_edges = np.tile(poses, (20, 1)), np.tile(edges, (50, 1, 1))
    return [
        *peer(in_peer_order(poses), len(poses)),
        1e6 * seconds(lambda: checker.collide(many_poses)) / len(many_poses),
        *peer(in_peer_order(samples), len(edges)),
        1e6 * seconds(lambda: checker.is_free(many_edges)) / len(many_edges),
        np.sum(checker.collide(poses) != run_all(tests[1], in_peer_order(poses))),
    ]


def run_all(test: Test, poses: list[Any]) -> list[bool]:
    return list(map(test, poses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("urdf", "srdf", "problems"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--scenes", type=int, default=3, help="how many of each family")
    args = parser.parse_args()
    osculate.set_threads(1)
    robot, rng = osculate.robot.load(args.urdf, srdf=args.srdf), np.random.default_rng(1)
    ready = seconds(lambda: osculate.robot.Checker(osculate.robot.load(args.urdf, srdf=args.srdf)))
    print(f"Read and ready in {ready:.3f} s. Microseconds, in geometric means:")
    print(f"{'family':20}" + f"{'all pairs':>11}{'broad':>8}{'ours':>8}{'ratios':>12}" * 2 + "  poses that differ")

    def show(name: str, rows: list[list[float]]) -> None:
        means = np.exp(np.log(np.array(rows)[:, :6]).mean(axis=0)).reshape(2, 3)
        cells = "".join(f"{a:11.0f}{b:8.0f}{ours:8.2f}{a / ours:6.0f}{b / ours:6.0f}" for a, b, ours in means)
        print(f"{name:20}{cells}  {sum(row[6] for row in rows)}", flush=True)

    rows: list[list[float]] = []
    for family in sorted(folder for folder in args.problems.iterdir() if folder.is_dir()):
        own = [race(args, robot, file, rng) for file in sorted(family.glob("scene*.yaml"))[: args.scenes]]
        show(family.name, own)
        rows += own
    show("all: pose, free edge", rows)


if __name__ == "__main__":
    main()
