import numpy as np
import osculate
import pytest
from osculate import Motion, Sphere


@pytest.fixture
def block():
    return osculate.load("builtin:box")


def test_a_box_rests_on_four_corners_whose_ids_last(block):
    sunk, above, away = osculate.contacts(
        block, block, [[0.2, 0.99, 0.1], [0.2, 1.01, 0.1], [0, 3, 0]], within=0.02
    )
    assert np.allclose(sunk.distance, [-0.01] * 4) and np.allclose(sunk.normal, [0, 1, 0])
    assert np.allclose(np.ptp(above.point, axis=0), [1.8, 0, 1.4]) and set(sunk.id) == set(above.id)
    assert len(away) == 0 and away.point.shape == (0, 3)
    with pytest.raises(ValueError, match="within"):
        osculate.contacts(block, block, within=-1)


def test_a_resting_box_can_leave_but_not_sink(block):
    motions = Motion.between([0, 1, 0], [[0, 3, 0], [5, 1, 0], [0, 0, 0]])
    assert [hit is None for hit in osculate.sweep(block, block, motions, leave=True)] == [True, True, False]
    assert all(osculate.sweep(block, block, motions))
    with pytest.raises(TypeError, match="two meshes"):
        osculate.sweep(Sphere([0, 0, 0], 1), block, motions, leave=True)


def test_a_heap_parts_and_fixed_bodies_stay(gear):
    places = np.random.default_rng(1).uniform(-1, 1, (12, 3))
    pushed = osculate.push_apart([gear] * 12, places, fixed=[0])
    assert len(pushed.touching) > 5 and pushed.overlapping.shape == (0, 2) and not pushed.moves[0].any()
    first, second = np.triu_indices(12, 1)
    assert not osculate.collide(
        gear, gear, (places + pushed.moves)[first], (places + pushed.moves)[second]
    ).any()


def test_spheres_part_and_bad_input_is_refused(block):
    pushed = osculate.push_apart([Sphere([0, 0, 0], 1), Sphere([1, 0, 0], 1)])
    assert pushed.moves[:, 0].tolist() == [-0.5, 0.5] and osculate.push_apart([]).moves.shape == (0, 3)
    with pytest.raises(ValueError, match="2 bodies, but 1 poses"):
        osculate.push_apart([block, block], [[0, 0, 0]])
    with pytest.raises(ValueError, match="names body 2"):
        osculate.push_apart([block, block], fixed=[2])
