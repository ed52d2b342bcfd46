import pickle
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import osculate
import pytest
from osculate.robot import Box, Capsule, Checker, Cylinder, Points, Scene, SceneObject

ROOT = Path(__file__).parents[2]
ARM = ROOT / "data" / "arm"
WIRE = SceneObject("wire", Cylinder(0.0005, 3), [0.3, 0, 0])


@pytest.fixture(scope="module")
def arm():
    return osculate.robot.load(ARM / "arm.urdf", srdf=ARM / "arm.srdf")


def swing(checker):
    return np.array([checker.pose({"lift": 1, "turn": turn}) for turn in (-1, 1)])


def random_poses(arm, *shape):
    low, high = np.transpose([joint.limits for joint in arm.joints])
    return np.random.default_rng(1).uniform(low, high, (*shape, len(low)))


def test_a_sweep_finds_the_wire_that_both_ends_miss(arm):
    checker = Checker(arm)
    path = swing(checker)
    assert checker.is_free(path) and checker.sweep(path) is None
    checker.add(WIRE)
    contact = checker.sweep(path, tolerance=1e-6)
    assert not checker.collide(path).any() and not checker.is_free(path)
    assert contact.pair[1] == "wire" and 0 < checker.distance(contact.pose).distance <= 1.001e-6
    assert checker.collisions(path.mean(axis=0)) == [("forearm", "wire")]
    assert checker.sweep(path, clearance=0.005).time < contact.time
    checker.move_object("wire", [3, 0, 0])
    assert checker.is_free(path)
    checker.move_object("wire", [0.3, 0, 0])
    checker.allow("wire", "*")
    assert checker.is_free(path)
    checker.remove("wire")
    assert not checker.scene.objects and not checker.scene.allowed
    with pytest.warns(UserWarning, match="no link `bse`"):
        checker.add(SceneObject("far", Box([1, 1, 1]), [5, 0, 0], frame="bse"))


def test_a_spline_overshoots_into_what_straight_edges_miss(arm):
    checker = Checker(arm, Scene([WIRE]))
    path = np.array([checker.pose({"lift": 1, "turn": turn}) for turn in (-3, -0.2, -0.2)])
    assert checker.is_free(path) and checker.is_free(path, velocities=np.zeros_like(path))
    assert checker.sweep(path, spline=True).time > 0.5


def test_batches_threads_and_pickles_agree_with_single_cases(arm):
    shapes = [Box([0.1, 0.2, 0.1]), Capsule(0.05, 0.2), osculate.Sphere([0, 0, 0], 0.1)]
    shapes += [osculate.Sphere([0, 0.1, 0], 0.1), Points(np.eye(3) / 9, 0.02), arm.meshes["hand"]]
    around = [(shape, [0.4 * np.cos(k), 0.4 * np.sin(k), 0.3]) for k, shape in enumerate(shapes)]
    held = SceneObject("pen", Cylinder(0.004, 0.1), [0, 0, 0.06], link="tool")
    checker = Checker(arm, Scene([SceneObject("things", around), held], allowed=[("base", "things")]))
    poses, paths, twin = random_poses(arm, 200), random_poses(arm, 50, 2), pickle.loads(pickle.dumps(checker))
    flags = checker.collide(poses)
    with ThreadPoolExecutor(4) as threads:
        assert 20 < flags.sum() < 180 and flags.tolist() == list(threads.map(twin.collide, poses))
    assert checker.distance(poses).colliding.tolist() == [bool(pairs) for pairs in twin.collisions(poses)]
    assert checker.is_free(paths).tolist() == [contact is None for contact in twin.sweep(paths)]
    assert np.allclose(checker.link_poses(poses)["tool"][7], arm.link_poses(poses[7])["tool"])
    assert checker.collide(poses[:0]).shape == checker.distance(poses[:0]).distance.shape == (0,)


def test_gradients_and_jacobians_are_those_of_differences(arm):
    checker = Checker(
        arm, Scene([SceneObject("ball", osculate.Sphere([0.45, 0.1, 0.4], 0.05))], [("*", "base")])
    )
    pose = checker.pose({"lift": 0.9, "turn": 0.05, "elbow": 0.3, "grip": 0.02})
    steps = pose + 1e-7 * np.eye(len(pose))
    here = checker.distance(pose)
    assert "ball" in here.pair and np.isclose(np.linalg.norm(here.points[0] - here.points[1]), here.distance)
    assert np.allclose((checker.distance(steps).distance - here.distance) / 1e-7, here.gradient, atol=1e-4)
    moved = checker.link_poses(steps)["right_finger"][:, :3, 3] - arm.link_poses(pose)["right_finger"][:3, 3]
    assert np.allclose(moved.T / 1e-7, arm.jacobian(pose, "right_finger")[:3], atol=1e-5)


def test_a_moving_base_takes_a_pose(arm):
    checker = Checker(arm, Scene([WIRE]), moving_base=True)
    path = np.array([checker.pose(), checker.pose()])
    path[1, -7] = 1
    assert checker.sweep(path).time == pytest.approx(0.1995, abs=1e-4)
    assert len(checker.distance(path[0]).gradient) == len(arm.joints) + 6


def test_bad_input_is_named(arm):
    checker = Checker(arm, osculate.robot.read_scene(ARM / "scene.json"))
    for call, cause in [
        (lambda: checker.collide([0, 0]), "must have the shape"),
        (lambda: checker.collide([checker.pose(), checker.pose({"lift": np.nan})]), "case 1.*NaN"),
        (lambda: checker.pose({"knee": 1}), "no moving joint 'knee'"),
        (lambda: checker.sweep(np.zeros((0, 5))), "at least one pose"),
        (lambda: checker.add(SceneObject("flat", Cylinder(-1, 1))), "radius"),
        (lambda: checker.remove("nothing"), "no object `nothing`"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    with pytest.warns(UserWarning, match="lift"):
        checker.collide(checker.pose({"lift": 2}))


def test_straight_travel_with_spin_keeps_its_center_on_a_line():
    center, times = np.array([1.0, 0, 0, 1]), np.linspace(0, 1, 5)
    motion = osculate.Motion.spinning([0, 1, 0], [4, 0, 0], [0, 0, 2], center[:3])
    assert np.allclose((motion.pose_at(times) @ center)[:, :2], [[1 + 4 * time, 1] for time in times])
    again = osculate.Motion.straight_through(motion.pose_at([0, 1]), center[:3])
    assert np.allclose(again.pose_at(times), motion.pose_at(times))
    box = osculate.load("builtin:box")
    assert 0 < osculate.sweep(box, box, motion, [5, 1, 0]).time < 1


def test_the_ompl_example_returns_a_proven_path(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["ompl_validator.py"])
    runpy.run_path(str(ROOT / "examples" / "ompl_validator.py"), run_name="__main__")
    assert "proven free: True" in capsys.readouterr().out


def test_a_pose_can_be_named_as_on_the_command_line(arm):
    ready = arm.named_poses["ready"].tolist()
    assert any(ready) and Checker(arm).pose("ready").tolist() == ready
    assert Checker(arm, moving_base=True).pose("ready").tolist() == [*ready, 0, 0, 0, 0, 0, 0, 1]
    with pytest.raises(ValueError, match="no pose 'asleep'; its SRDF names ready, folded"):
        Checker(arm).pose("asleep")
