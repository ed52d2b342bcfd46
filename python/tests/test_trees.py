"""Queries on sphere trees, against scans in numpy."""

import copy
import pickle

import numpy as np
import osculate
import pytest
from osculate import CoveredMesh, Detection, Level, Motion, Plane, Sphere, SphereTree


@pytest.fixture(scope="module")
def tree(gear):
    return osculate.pack(gear, branch=4, depth=2, effort=1)


def dumbbell():
    leaves = Level(np.array([[-2.0, 0, 0, 1], [2, 0, 0, 1]]), np.array([0, 0]))
    return SphereTree([Level(np.array([[0.0, 0, 0, 3]])), leaves])


def gaps(first, second, place):
    return np.linalg.norm(first[:, None, :3] + place - second[:, :3], axis=2) - first[:, 3:] - second[:, 3]


def test_two_trees_equal_a_scan_and_bound_their_meshes(gear, tree):
    places = np.random.default_rng(1).normal(0, 1, (100, 3))
    truth = np.array([max(gaps(tree.leaves, tree.leaves, place).min(), 0) for place in places])
    np.testing.assert_allclose(osculate.distance(tree, tree, places).distance, truth, atol=1e-12)
    assert (osculate.collide(tree, tree, places) == (truth == 0)).all() and 10 < (truth == 0).sum() < 90
    assert (truth <= osculate.distance(gear, tree, places).distance).all()
    for place, pairs in zip(places, osculate.overlapping_pairs(tree, tree, places, level_a=-2)):
        np.testing.assert_equal(pairs, np.argwhere(gaps(tree.levels[1].spheres, tree.leaves, place) <= 0))


def test_a_tree_may_be_either_body(box):
    found = osculate.distance(box, dumbbell(), None, [5, 0, 0])
    assert (found.distance, [*found.point_a], [*found.point_b]) == (1, [1, 0, 0], [2, 0, 0])
    pairs = osculate.overlapping_pairs(dumbbell(), box).tolist()
    assert len(pairs) == 4 and osculate.overlapping_pairs(box, dumbbell()).tolist() == sorted(
        p[::-1] for p in pairs
    )
    assert osculate.collide(Sphere([0, 0, 0], 0.1), box) and not osculate.collide(
        dumbbell(), Sphere([0, 0, 0], 0.9)
    )

    floor, falling = (
        Plane([0, 0, 0], [0, 0, 5]),
        Motion.between([[0, 0, 3], [0, 0, 9]], [[0, 0, -1], [0, 0, 2]]),
    )
    hit, miss = osculate.sweep(floor, dumbbell(), None, falling)
    assert miss is None and 0.5 - 1e-5 < hit.time <= 0.5
    assert ([*hit.normal], hit.indices[0]) == ([0, 0, -1], None)


def test_a_tree_is_walked(box):
    tree = dumbbell()
    assert (tree.children(0, 0).tolist(), tree.children(-1, 1).tolist()) == ([0, 1], [])
    assert (tree.parent(1, 1), tree.parent(0, 0), tree.path_to_root(-1, -1)) == (0, None, [1, 0])
    assert (tree.covered_faces(box, 1, 0).tolist(), len(tree.covered_faces(box, 0, 0))) == ([0, 1], 12)


def test_signed_distances(box):
    points = np.random.default_rng(2).uniform(-3, 3, (500, 3))
    beyond, found = np.abs(points) - 1, box.signed_distance(points)
    truth = np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(1), 0)
    np.testing.assert_allclose(found.distance, truth, atol=1e-14)
    np.testing.assert_allclose(found.point + found.gradient * truth[:, None], points, atol=1e-14)
    assert box.signed_distance([-4, 0.5, 0]).face in (0, 1)

    found = dumbbell().signed_distance(points)
    arms = points - dumbbell().leaves[(points[:, 0] > 0).astype(int), :3]
    np.testing.assert_allclose(found.gradient * (found.distance[:, None] + 1), arms, atol=1e-14)
    assert (found.sphere == (points[:, 0] > 0)).all() and dumbbell().signed_distance([2, 0, 0]).distance == -1
    assert box.signed_distance(np.empty((0, 3))).gradient.shape == (0, 3)


def test_the_native_tree_is_kept_until_an_array_changes():
    tree = dumbbell()
    before = pickle.dumps(tree)
    assert tree._prepared() is tree._prepared() and pickle.dumps(tree) == before
    twin = copy.deepcopy(tree)
    tree.leaves[:, 3] += 0.5
    assert [it.signed_distance([0, 0, 0]).distance for it in (tree, twin)] == [0.5, 1]


def test_a_detection_stops_safely_and_ends_in_the_exact_answer(gear, tree):
    body, places = (
        pickle.loads(pickle.dumps(CoveredMesh(gear, tree))),
        np.linspace([0.1, 0, 0], [4, 0.1, 0.2], 40),
    )
    detection, truth = Detection(body, body, places), osculate.collide(gear, gear, places)
    early = detection.refine(tests=5)
    assert (early == "undecided").any() and not truth[early == "apart"].any() and detection.tests().max() == 5
    assert detection.contacts()[0][0].spheres.shape == (2, 4)
    assert ((detection.refine() == "colliding") == truth).all()
    assert Detection(body, body, places[0]).refine(time_limit=0) == "undecided"


def test_masses(box):
    np.testing.assert_allclose(box.info().mass_properties.inertia, np.eye(3) * 16 / 3, atol=1e-14)
    union = osculate.measure(box, [[1, 0, 0, 3]]).levels[0].union_mass_properties
    np.testing.assert_allclose(union.centroid, [1, 0, 0], atol=0.01)
    np.testing.assert_allclose(np.diag(union.inertia), 8 / 15 * np.pi * 3**5, rtol=0.01)
    assert osculate.Mesh(box.vertices, box.faces, "sheet").mass_properties() is None


def test_bad_input_is_named(box):
    tree, body = dumbbell(), CoveredMesh(box, [[0, 0, 0, 2]])
    for kind, cause, call in [
        (ValueError, "point 1: .*not a number", lambda: box.signed_distance([[0, 0, 0], [0, np.nan, 0]])),
        (ValueError, "point 0: .*not a number", lambda: tree.signed_distance([np.inf, 0, 0])),
        (ValueError, "do not cover", lambda: CoveredMesh(box, tree)),
        (ValueError, "negative radius", lambda: osculate.collide(tree, Sphere([0, 0, 0], -1))),
        (ValueError, "normal is zero", lambda: osculate.collide(tree, Plane([0, 0, 0], [0, 0, 0]))),
        (ValueError, "^time_limit", lambda: Detection(body, body).refine(time_limit=-1)),
        (ValueError, "^tests", lambda: Detection(body, body).refine(tests=-1)),
        (TypeError, "only against a SphereTree", lambda: osculate.collide(box, Plane([0, 0, 0], [0, 0, 1]))),
        (TypeError, "needs a SphereTree", lambda: osculate.overlapping_pairs(box, box)),
        (TypeError, "level_b", lambda: osculate.overlapping_pairs(tree, box, level_b=0)),
        (TypeError, "CoveredMesh", lambda: Detection(tree, tree)),
        (IndexError, "no level 2", lambda: tree.children(2, 0)),
        (IndexError, "no sphere 2: level 1 has 2", lambda: tree.parent(1, 2)),
    ]:
        with pytest.raises(kind, match=cause):
            call()


def test_spheres_in_the_wrong_place_get_advice_that_works(box):
    rows = osculate.grow_to_cover(box, [[0, 0, 0, 1]])
    with pytest.raises(TypeError, match=r"SphereTree\(\[osculate.Level\(rows\)\]\)"):
        osculate.collide(rows, box)
    tree = osculate.SphereTree([osculate.Level(rows)])
    assert osculate.collide(tree, box)
    with pytest.raises(TypeError, match="not a SphereTree: collide, distance and sweep take spheres"):
        osculate.within(tree, box, distance=1)
