import pickle

import numpy as np
import osculate
import pytest
from osculate import Motion, Screw
from trimesh.transformations import quaternion_matrix


def random_poses(count):
    random = np.random.default_rng(1)
    turns = random.normal(size=(count, 4))
    vectors = np.hstack([random.uniform(-2, 2, (count, 3)), turns / np.linalg.norm(turns, axis=1)[:, None]])
    matrices = np.array([quaternion_matrix(np.roll(vector[3:], 1)) for vector in vectors])
    matrices[:, :3, 3] = vectors[:, :3]
    return vectors, matrices


def test_matrices_vectors_batches_and_single_calls_agree(gear, box):
    vectors, matrices = random_poses(60)
    found = osculate.distance(gear, box, vectors)
    assert 5 < found.colliding.sum() < 55
    assert (osculate.collide(gear, box, matrices) == found.colliding).all()
    assert osculate.distance(box, gear, None, matrices.astype("f4")).distance == pytest.approx(
        found.distance, abs=1e-5
    )
    assert np.linalg.norm(found.point_a - found.point_b, axis=1) == pytest.approx(found.distance)
    assert [osculate.distance(gear, box, vector).distance for vector in vectors] == found.distance.tolist()
    assert osculate.collide(gear, box, vectors[0]) is bool(found.colliding[0])
    assert Motion.still(vectors).pose_at(0) == pytest.approx(matrices)


def test_an_empty_batch_has_no_answers(box):
    none = np.empty((0, 7))
    assert osculate.collide(box, box, none).shape == (0,) and osculate.separate(box, box, none) == []
    assert osculate.sweep(box, box, Motion.between(none, [0, 0, 1])) == []
    assert osculate.linear("edge-edge", np.empty((0, 4, 3)), np.empty((0, 4, 3))).weights.shape == (0, 4)


@pytest.mark.parametrize(
    ("pose_a", "pose_b", "cause"),
    [
        (np.diag([2, 2, 2, 1]), None, "scales"),
        (np.diag([-1, 1, 1, 1]), None, "mirrors"),
        (np.eye(4) + np.eye(4, k=-3), None, "transposed"),
        (np.eye(3), None, "rotation or three translations"),
        ([0, 0], None, "pose_a must have the shape"),
        ([[0, 0, 0], [0, np.nan, 0]], None, "pose 1"),
        ([0] * 7, None, "quaternion"),
        (np.zeros((2, 3)), np.zeros((5, 3)), "2 and 5 cases"),
    ],
)
def test_wrong_poses_are_named(box, pose_a, pose_b, cause):
    with pytest.raises(ValueError, match=cause):
        osculate.collide(box, box, pose_a, pose_b)


def test_vectors_separate(gear, box):
    poses = random_poses(12)[0]
    poses[:, :3] += [found.vector for found in osculate.separate(gear, box, poses)]
    assert not osculate.collide(gear, box, poses).any()
    found = osculate.separate(box, box, [1.5, 0.25, 0.25])
    assert found.vector == pytest.approx([0.5, 0, 0], abs=1e-6) and found.loops[0].shape[1] == 3
    assert found.overlap_volume == pytest.approx(0.5 * 1.75**2)
    assert osculate.separate(box, box, [1.5, 0, 0], direction=(0, 9, 0)).vector[1] == pytest.approx(2)


def test_sweeps_of_each_kind_of_motion(box):
    contact = osculate.sweep(box, box, Motion.between([0, 6, 0], [0, -2, 0]))
    assert (
        0.5 - 1e-6 < contact.time <= 0.5
        and contact.normal == pytest.approx([0, 1, 0])
        and contact.start == "apart"
    )
    path = Motion.through([[0, 6, 0], [0, 4, 0], [0, 0, 0]])
    assert osculate.sweep(box, box, None, path, clearance=1).time == pytest.approx(0.625, abs=1e-5)
    spins = Motion.screw([2.2, 0, 0], Screw([0, 0, 1], [2.2, 0, 0], angle=[0.1, 7.0]))
    short, whole = osculate.sweep(box, box, spins)
    assert short is None and 7 * whole.time == pytest.approx(np.arcsin(1.2 / 2**0.5) - np.pi / 4, abs=1e-4)
    assert osculate.distance(box, box, spins.pose_at(whole.time)[1]).distance < 1e-5


def test_linear_tests_alone_and_in_a_batch():
    start = np.array([[0.2, 0.2, 1], [0, 0, 0], [1, 0, 0], [0, 1, 0]])
    ends = np.stack([start, start])
    ends[:, 0, 2] = [-3, 0.5]
    found = osculate.linear("vertex-face", np.stack([start, start]), ends)
    assert (
        found.hit.tolist() == [True, False]
        and 0.25 - 1e-6 <= found.time[0] <= 0.25
        and np.isnan(found.time[1])
    )
    assert found.weights[0] == pytest.approx([1, 0.6, 0.2, 0.2]) and found.normal[0] == pytest.approx(
        [0, 0, 1]
    )
    assert osculate.linear("vertex-face", start, ends[0], until=0.2).hit is False
    with pytest.raises(ValueError, match="case 1: .*finite"):
        osculate.linear("edge-edge", ends, ends * [[[1]], [[np.nan]]])


def test_a_linear_miss_is_false():
    corners = np.array([[0.2, 0.2, 1], [0, 0, 0], [1, 0, 0], [0, 1, 0]])
    assert not osculate.linear("vertex_face", corners, corners)
    assert osculate.linear("vertex-face", corners, corners * [1, 1, -1])


def test_wrong_arguments_are_named_as_they_were_given(box):
    for kind, cause, call in [
        (TypeError, "neither body moves", lambda: osculate.sweep(box, box, [[5, 0, 0], [-5, 0, 0]])),
        (TypeError, "^spheres: ", lambda: osculate.pack(box, "4")),
        (TypeError, "^spheres: ", lambda: osculate.pack(box, 2.5)),
        (TypeError, "^depth: ", lambda: osculate.pack(box, depth="deep")),
        (ValueError, "^spheres: .*out of range", lambda: osculate.pack(box, -1)),
        (ValueError, "^effort: .*out of range", lambda: osculate.pack(box, effort=300)),
        (ValueError, "one level", lambda: osculate.grow_to_cover(box, osculate.SphereTree([]))),
        (ValueError, "finite", lambda: box.contains([[np.nan, 0, 0]])),
        (ValueError, "finite", lambda: Motion.still().pose_at(np.nan)),
        (ValueError, "sheet", lambda: osculate.Mesh(box.vertices, box.faces, None)),
        (TypeError, "Mount", lambda: osculate.robot.load("arm.urdf", mount=0.0)),
    ]:
        with pytest.raises(kind, match=cause):
            call()


def test_signed_distances_have_witnesses_and_gradients(gear, box):
    poses = random_poses(40)[0]
    found = osculate.signed_distance(gear, box, poses, gap=0.05)
    assert 5 < found.colliding.sum() < 35 and ((found.distance < 0) == found.colliding).all()
    assert (-found.distance <= 1.05 * found.depth_bound).all()
    assert found.point_a - found.point_b == pytest.approx(found.normal * found.distance[:, None], abs=1e-7)
    corners = box.vertices[box.faces[found.faces[:, 1]]]
    assert np.einsum("nk,nkx->nx", found.weights[:, 1], corners) == pytest.approx(found.point_b)
    ahead = osculate.signed_distance(gear, box, poses, [0, 1e-6, 0], gap=0.05)
    assert np.median(abs((ahead.distance - found.distance) / 1e-6 - found.gradient_b[:, 1])) < 1e-4
    assert found.features[0] == osculate.signed_distance(gear, box, poses[0], gap=0.05).features
    assert {name for pair in found.features for feature in pair for name in feature} == {
        "vertex",
        "edge",
        "face",
    }
    assert osculate.distance(box, box).features is None
    assert (osculate.within(gear, box, poses, distance=0.2) == (found.distance <= 0.2)).all()
    with pytest.raises(ValueError, match="must be a distance"):
        osculate.within(gear, box, distance=-1)


def test_a_ball_has_its_gradient_as_either_body(box):
    ball = osculate.Sphere([0.5, 3, 0], 1)
    first, second = osculate.distance(ball, box), osculate.distance(box, ball)
    assert first.gradient_a == pytest.approx([0, 1, 0, 0, 0, 0.5]) and first.normal == pytest.approx(
        -second.normal
    )
    assert (second.gradient_b == first.gradient_a).all() and first.faces.tolist() == [-1, -1]


def test_a_tracker_follows_a_path_through_contact(box):
    path = np.linspace([0.1, 2.2, 0], [0.1, 1.8, 0], 41)
    tracker = pickle.loads(pickle.dumps(osculate.Tracker(box, box)))
    assert tracker.signed_distance(path).distance == pytest.approx(path[:, 1] - 2, abs=1e-7)
    assert [tracker.distance(place).distance for place in path] == pytest.approx(
        np.maximum(path[:, 1] - 2, 0)
    )


def test_a_separation_is_proven_and_has_the_volumes_gradient(gear, box):
    found = osculate.separate(gear, box, [0.5, 0.1, 0], gap=0.01)
    assert found.proven and np.linalg.norm(found.vector) <= 1.01 * found.lower_bound
    assert found.overlap_gradient_a[:3] == pytest.approx(-found.loop_normal)
    assert osculate.separate(gear, box).proven is None
    with pytest.raises(ValueError, match="gap must be"):
        osculate.separate(gear, box, gap=0)
