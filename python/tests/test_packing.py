import numpy as np
import osculate
import pytest


def test_packed_spheres_cover(gear):
    tree = osculate.pack(gear, spheres=np.int16(12), effort=1)
    level = osculate.measure(gear, tree).levels[0]
    assert tree.leaves.shape == (12, 4) and level.covers_solid and level.volume_ratio.low > 1
    gaps = np.linalg.norm(gear.vertices[:, None] - tree.leaves[:, :3], axis=2) - tree.leaves[:, 3]
    assert gaps.min(axis=1).max() <= 0


def test_each_kind_of_budget(box):
    tree = osculate.pack(box, branch=3, depth=2, method="cluster")
    assert len(tree.levels) == 3 and len(tree.levels[2].parents) == len(tree.leaves) <= 9
    assert len(osculate.pack(box, depth="full").leaves) == len(box.faces)
    tight = osculate.pack(box, max_protrusion=0.4, effort=1)
    assert osculate.measure(box, tight).levels[0].worst_protrusion <= 0.404


def test_measures_of_a_known_ball_and_growing_it(box):
    level = osculate.measure(box, [[0, 0, 0, 1]]).levels[0]
    assert level.volume_ratio.value == pytest.approx(np.pi / 6, abs=3e-3) and not level.covers_surface
    assert level.worst_gap == pytest.approx(3**0.5 - 1, rel=2e-4)
    assert osculate.grow_to_cover(box, [[0, 0, 0, 1]])[0, 3] == pytest.approx(3**0.5)


def test_sphere_files_read_back(gear, tmp_path):
    tree = osculate.pack(gear, branch=2, depth=2, method="cluster")
    for name in ("tree.json", "leaves.csv", "tree.sph"):
        osculate.write_spheres(tmp_path / name, tree, mesh=gear)
        assert osculate.read_spheres(tmp_path / name, mesh=gear).leaves == pytest.approx(tree.leaves)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"spheres": 0}, "from 1 to"),
        ({"spheres": -1}, "spheres"),
        ({"spheres": 8, "depth": 2}, "only one budget"),
        ({"method": "tigth"}, "tight"),
        ({"effort": 1000}, "effort"),
        ({"margin": np.nan}, "margin"),
    ],
)
def test_wrong_options_are_named(box, options, cause):
    with pytest.raises(ValueError, match=cause):
        osculate.pack(box, **options)


def test_a_comparison_takes_other_peoples_files_and_resumes(gear, tmp_path):
    osculate.write_spheres(tmp_path / "gear-4.csv", [[0, 0, 0, 0.1]])
    given = {
        "methods": "cluster",
        "spheres": 4,
        "entries": {"theirs": tmp_path / "{mesh}-{n}.csv"},
        "grow": True,
    }
    report = osculate.compare("builtin:gear", tmp_path / "out", **given)
    assert [(row.method, row.covers_surface) for row in report.rows] == [("cluster", True), ("theirs", True)]
    assert report.rows[1].grown and "theirs" in str(report) and (tmp_path / "out/waste-spheres.svg").exists()
    assert osculate.compare(["builtin:gear"], tmp_path / "out", **given) == report
    with pytest.raises(TypeError, match="paths"):
        osculate.compare(gear)


def test_a_tree_follows_its_mesh_and_is_a_start(box):
    tree = osculate.pack(box, branch=3, depth=2, effort=1)
    moved = osculate.Mesh(box.vertices * [2, 1, 1] + 5, box.faces)
    carried = osculate.refit(tree, box, moved)
    assert (carried.levels[2].parents == tree.levels[2].parents).all()
    assert all(level.covers_solid for level in osculate.measure(moved, carried, samples=64).levels)
    assert len(osculate.pack(moved, start=carried, time_limit=60).leaves) == len(tree.leaves)
    with pytest.warns(UserWarning, match="time ran out"):
        osculate.pack(box, max_protrusion=0.05, time_limit=0)
    with pytest.raises(ValueError, match="do not fit the mesh"):
        osculate.refit(tree, moved, box)
    with pytest.raises(ValueError, match="same faces"):
        osculate.refit(tree, box, osculate.load("builtin:gear"))
