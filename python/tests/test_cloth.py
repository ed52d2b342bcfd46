import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import osculate
import pytest
from osculate.cloth import Cloth, front_facing, weld

FLOOR, PIN = [[0, 0, 0], [4, 0, 0], [0, 4, 0]], [[1, 1, 1], [1, 2, 3], [2, 1, 3]]
TWO = osculate.Mesh(FLOOR + PIN, [[0, 1, 2], [3, 4, 5]])


def lowered(depth):
    return TWO.vertices - np.outer([0, 0, 0, 1, 1, 1], [0, 0, depth])


def test_a_check_lists_pairs_and_curves():
    cloth = pickle.loads(pickle.dumps(Cloth(TWO)))
    assert cloth.check().is_free() and cloth.check().pairs.shape == (0, 2)
    found = cloth.check(lowered(2))
    assert found.pairs.tolist() == [[0, 1]] and sorted(found.curves[0].tolist()) == [[1, 1.5, 0], [1.5, 1, 0]]
    assert cloth.check(lowered(2), curves=False).curves is None
    with pytest.raises(ValueError, match="6 vertices, but 3"):
        cloth.check(FLOOR)


def test_a_sweep_lists_contacts_and_limits_a_step():
    cloth = Cloth(TWO)
    found = cloth.sweep(lowered(0), lowered(2))
    assert found.vertex_face[["vertex", "face"]].tolist() == [(3, 0)] and len(found.edge_edge["a0"]) == 0
    assert found.first_time == found.vertex_face["time"][0] == pytest.approx(0.5, abs=1e-6)
    step = cloth.safe_step(lowered(0), lowered(2), thickness=0.5, back_off=1)
    assert step.fraction == pytest.approx(0.25, abs=1e-3) and step.limit.features == (
        {"vertex": 3},
        {"face": 0},
    )


def test_obstacles_may_move(box):
    cloth, lifted = Cloth(osculate.Mesh(PIN, [[0, 1, 2]]), [box]), box.vertices * 2
    assert cloth.check(None, [lifted]).obstacles[0].vertices_inside == 1
    found = cloth.sweep(PIN, PIN, [box.vertices / 2], [lifted])
    assert found.first.obstacle == 0 and found.first_time == pytest.approx(1 / 3, abs=1e-5)


def test_threads_may_share_one_cloth():
    cloth, depths = Cloth(TWO), np.arange(200) % 4 + 0.5
    with ThreadPoolExecutor(4) as pool:
        free = list(pool.map(lambda depth: cloth.check(lowered(depth)).is_free(), depths))
    assert free == ((depths < 1) | (depths > 3)).tolist()


def test_welding_closes_a_seam_and_a_flat_patch_is_free():
    square = osculate.Mesh([*FLOOR, [0, 4, 0], [4, 0, 0], [4, 4, 0]], TWO.faces)
    assert Cloth(square).check().seam_pairs == 1 and Cloth(weld(square)).check().is_free()
    assert front_facing(weld(square), [0, 1]).tolist() == [0, 0, 1] and front_facing(TWO, [0, 1]) is None


def test_results_are_true_only_if_something_meets():
    cloth = Cloth(TWO)
    assert cloth.check(lowered(2)) and cloth.sweep(lowered(0), lowered(2))
    assert not cloth.check() and not cloth.sweep(lowered(0), lowered(0.5))


def test_an_obstacle_needs_both_ends_of_its_step(box):
    with pytest.raises(ValueError, match="both obstacles_start and obstacles_end"):
        Cloth(TWO, [box]).safe_step(lowered(0), lowered(0), [box.vertices + 9])


def test_a_welded_sheet_stays_a_sheet(box):
    welded = osculate.cloth.weld(osculate.Mesh(box.vertices, box.faces, "sheet"))
    assert welded.interior == welded.info().solid == "sheet"
