import pickle
import re
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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


def test_near_pairs_and_contacts_have_weights_and_normals():
    cloth = Cloth(TWO)
    near, hits = cloth.near(lowered(0.75), within=0.3), cloth.sweep(lowered(0), lowered(2), witnesses=True)
    assert near.vertex_face[["vertex", "face", "distance"]].tolist() == [(3, 0, 0.25)]
    assert near.edge_edge["weights"].shape == (0, 4) and near.obstacles == []
    for pairs in near.vertex_face, hits.vertex_face:
        assert pairs["weights"].tolist() == [[1, 0.5, 0.25, 0.25]] and pairs["normal"].tolist() == [[0, 0, 1]]
    assert cloth.sweep(lowered(0), lowered(2)).vertex_face.dtype.names == ("vertex", "face", "time")


def test_each_vertex_gets_its_own_safe_move():
    moves = Cloth(TWO).safe_moves(lowered(0.75), limit=0.3)
    assert moves.cloth == pytest.approx([0.1, 0.1, 0.1, 0.1, 0.3, 0.3])


def test_advance_slides_and_an_obstacle_pushes():
    floor = osculate.Mesh(FLOOR, [[0, 1, 2]])
    cloth, pin = Cloth(osculate.Mesh(PIN, [[0, 1, 2]]), [floor]), np.array(PIN)
    step = cloth.advance(pin, pin + [0.3, 0, -1.5], thickness=0.1)
    assert (
        step.end.cloth[0] == pytest.approx([1.3, 1, 0.11], abs=0.005) and step.via == step.end.obstacles == []
    )
    raised = [floor.vertices], [floor.vertices + [0, 0, 2]]
    assert cloth.advance(pin, pin, *raised, thickness=0.1).end.cloth[0, 2] == pytest.approx(2.11, abs=0.005)
    step = cloth.advance(pin, pin, *raised, thickness=0.1, inverse_masses=[0, 1, 1])
    assert step.crushed.features == ({"vertex": 0}, {"face": 0}) and 0.49 < step.fraction < 0.5


def test_groups_survive_pickling():
    cloth = pickle.loads(pickle.dumps(Cloth(TWO, groups=[0, 0, 0, 1, 1, 1], ignored=[(1, 0)])))
    assert not cloth.check(lowered(2)) and cloth.safe_step(lowered(0), lowered(2)).fraction == 1


def test_bad_input_is_named():
    cloth, at = Cloth(TWO), lowered(0)
    for call, cause in [
        (lambda: cloth.near(at[:, :2], within=1), r"shape \(n, 3\)"),
        (lambda: cloth.near(at, within=-1), "must be a distance"),
        (lambda: cloth.advance(at, at * np.nan), "vertex 0 of the cloth"),
        (lambda: cloth.advance(at, at, thickness=9), "median height"),
        (lambda: cloth.advance(at, at, inverse_masses=[1]), "6 vertices, but 1"),
        (lambda: Cloth(TWO, ignored=[(0, 0)]), "6 vertices, but 0"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    with pytest.warns(UserWarning, match="above the height of 1 of the 2"):
        cloth.safe_step(at, at, thickness=2)
    with pytest.warns(UserWarning, match="touch at the start"):
        cloth.advance(lowered(1), at)


def test_the_simulation_example_stays_free():
    simulate = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "cloth_simulation.py"))["simulate"]
    rows = list(simulate(cells=10, frames=12))
    assert all(row.is_free and row.least_gap >= row.thickness for row in rows)
    assert max(row.contacts for row in rows) > 5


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


def test_a_cape_is_untangled_and_keeps_its_texture_coordinates(tmp_path):
    source = Path(__file__).parents[2] / "data/cloth/cape.obj"
    cape = osculate.load(source)
    cloth, layers = (
        Cloth(cape, [osculate.load("builtin:sphere")]),
        np.arange(len(cape.vertices)).reshape(2, -1),
    )
    assert set(cloth.check().curve_kinds) <= {"closed", "border"}
    done = cloth.untangle(layers=layers, pinned=np.arange(layers.size) < 2, thickness=0.01)
    assert (
        done.free
        and done.left.is_free()
        and done.pairs_before > 0 == done.too_near
        and done.free_step is None
    )
    assert cloth.check(done.vertices).is_free() and (done.vertices[:2] == cape.vertices[:2]).all()
    assert done.max_move == pytest.approx(np.linalg.norm(done.vertices - cape.vertices, axis=1).max())
    assert cloth.untangle(start=done.vertices, straight=True).free_step
    with pytest.raises(ValueError, match="obstacles_start needs"):
        cloth.untangle(obstacles_start=[])
    assert cloth.untangle(rounds=0).left.pairs.tolist() == cloth.check().pairs.tolist()

    osculate.write_mesh(tmp_path / "free.obj", osculate.Mesh(done.vertices, cape.faces), like=source)
    rest = [re.sub(r"(?m)^v .*", "", path.read_text()) for path in (source, tmp_path / "free.obj")]
    assert rest[0] == rest[1] and (osculate.load(tmp_path / "free.obj").vertices == done.vertices).all()
    for wrong, words in [({"start": cape.vertices}, "not free"), ({"pinned": [-1]}, "whole numbers")]:
        with pytest.raises(ValueError, match=words):
            cloth.untangle(**wrong)
