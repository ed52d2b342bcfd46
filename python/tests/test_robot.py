import pickle
from pathlib import Path

import numpy as np
import pytest
from osculate import robot

ARM = Path(__file__).parents[2] / "data/arm"


@pytest.fixture(scope="module")
def arm():
    return robot.load(ARM / "arm.urdf", srdf=ARM / "arm.srdf", mount=robot.Mount())


@pytest.fixture(scope="module")
def model(arm):
    return robot.pack(arm, 20, effort=1, unblock=False)


def test_packed_spheres_cover_and_shrunk_ones_grow_back(arm, model):
    measures = robot.measure(pickle.loads(pickle.dumps(arm)), pickle.loads(pickle.dumps(model)), poses=200)
    assert measures.covers_surface and measures.spheres <= 20 and measures.blocked_poses.poses == 200
    assert [pose.name for pose in measures.named_poses] == list(
        arm.named_poses
    ) and measures.mount.band == 0.01
    shrunk = {link: spheres * [1, 1, 1, 0.8] for link, spheres in model.links.items()}
    assert robot.measure(arm, shrunk, poses=0).worst_gap > 0
    assert robot.measure(arm, robot.grow_to_cover(arm, shrunk), poses=0).covers_surface


def test_each_format_reads_back(arm, model, tmp_path):
    paths = [tmp_path / name for name in ("arm.urdf", "arm.yml", "arm.json")]
    with pytest.warns(UserWarning, match="relative paths"):
        assert robot.write_model(paths, arm, model) == [*paths, tmp_path / "arm.srdf"]
    for path in paths:
        again = robot.read_model(path)
        np.testing.assert_equal(again.links, model.links)
        assert robot.measure(arm, again, poses=0).covers_surface


def test_links_have_poses_and_meshes(arm, model):
    poses = arm.link_poses([joint.limits[0] for joint in arm.joints])
    assert list(poses) == arm.links and (poses[arm.links[0]] == np.eye(4)).all()
    assert arm.meshes.keys() == model.links.keys()


def test_wrong_names_and_budgets_are_named(arm):
    with pytest.raises(ValueError, match=arm.links[1]):
        robot.pack(arm, link_spheres={arm.links[1] + "x": 2})
    with pytest.raises(ValueError, match="only one budget"):
        robot.pack(arm, 20, max_protrusion=0.01)
    with pytest.raises(TypeError, match="robot.load"):
        robot.pack("arm.urdf")


def test_tasks_are_kept_free_and_measured(arm, model):
    pose = arm.named_poses["ready"]
    hand = arm.link_poses(pose)["hand"]
    # A pin stands about 3 mm off the middle of the hand's broad side.
    pin = robot.SceneObject("pin", robot.Box([0.002] * 3), (hand @ [0.025, 0, 0.05, 1])[:3])
    tasks = [robot.Task(pose), robot.Task([pose], robot.Scene([pin]))]
    before = robot.measure(arm, model, poses=0, keep_free=tasks).keep_free
    assert before.free == 2 and 1 in before.lost
    assert ("hand", "pin") in [pair.links for pair in before.blocked_poses.pairs]
    taught = robot.pack(arm, 40, effort=1, keep_free=tasks)
    assert robot.measure(arm, taught, poses=0, keep_free=tasks).keep_free.kept == 2
    with pytest.raises(ValueError, match="a task's poses"):
        robot.pack(arm, keep_free=[robot.Task([0.0])])


def test_a_blocked_share_is_met_or_warned_of(arm):
    assert robot.measure(arm, robot.pack(arm, max_blocked=0.2, effort=1)).blocked_poses.share.value <= 0.2
    with pytest.warns(UserWarning, match="still block"):
        robot.pack(arm, 9, max_blocked=0.0, effort=1)
