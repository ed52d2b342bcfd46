import types

import numpy as np
import osculate
import pytest
import trimesh


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "g", "i1", "u2", ">i4", "i8", "u8"])
def test_any_number_type_and_stride_reads_alike(box, dtype):
    vertices, faces = (box.vertices + 1).astype(dtype), box.faces.astype(dtype)
    for layout in (np.asfortranarray, lambda array: np.repeat(array[::-1], 2, axis=1)[::-1, ::2]):
        mesh = osculate.Mesh(layout(vertices), layout(faces))
        assert (mesh.vertices == box.vertices + 1).all() and (mesh.faces == box.faces).all()


def test_anything_with_vertices_and_faces_is_a_mesh(box):
    ball = trimesh.creation.icosphere(1)
    assert osculate.measure(ball, [[0, 0, 0, 1.001]]).volume == pytest.approx(ball.volume)
    assert osculate.collide(types.SimpleNamespace(vertices=[[0, 0, 0]], faces=[[0, 0, 0]]), box)


def test_a_mesh_is_not_changed_through_its_arrays(box):
    vertices = box.vertices.copy()
    mesh = osculate.Mesh(vertices, box.faces)
    vertices *= 2
    assert mesh.info().volume == pytest.approx(8)
    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = 0


def test_files_read_back_and_take_a_scale_and_an_interior(box, tmp_path):
    osculate.write_mesh(tmp_path / "bôx.ply", box)
    assert osculate.load(tmp_path / "bôx.ply", scale=0.5).info().bounds.tolist() == [[-0.5] * 3, [0.5] * 3]
    assert box.contains([[0, 0, 0], [1, 1, 1], [0, 2, 0]]).tolist() == [True, True, False]
    assert box.contains([1, 1, 1]) is True and box.contains([0, 2, 0]) is False
    assert osculate.load(tmp_path / "bôx.ply", interior="sheet").info().volume is None


@pytest.mark.parametrize(
    ("vertices", "faces", "kind", "cause"),
    [
        (np.eye(3), [[0, 1, 3]], ValueError, "uses vertex 3"),
        (np.eye(3), [[0, 1, -1]], ValueError, "not -1"),
        (np.eye(3), [[0, 1, 2**32]], ValueError, "not 4294967296"),
        (np.eye(3), [[0, 1, 1.5]], ValueError, "not 1.5"),
        (np.eye(3), [[0, 1, np.nan]], ValueError, "not nan"),
        (np.eye(3), [[0, 1, 2, 0]], ValueError, r"faces must have the shape \(n, 3\), not \(1, 4\)"),
        (np.eye(3), [[0, 1, 2], [0, 1]], ValueError, "equal length"),
        (np.eye(3), np.empty((0, 3)), ValueError, "no triangles"),
        (np.full((3, 3), np.inf), [[0, 1, 2]], ValueError, "vertex 0"),
        (np.eye(3) * 1j, [[0, 1, 2]], TypeError, "complex128"),
        (None, [[0, 1, 2]], TypeError, "NoneType"),
    ],
)
def test_wrong_arrays_are_named(vertices, faces, kind, cause):
    with pytest.raises(kind, match=cause):
        osculate.Mesh(vertices, faces)


def test_what_a_reader_leaves_out_is_warned_of(tmp_path):
    (tmp_path / "mixed.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nsurf 0 1 0 1 1 2 3\n")
    with pytest.warns(UserWarning, match="surf"):
        assert len(osculate.load(tmp_path / "mixed.obj").faces) == 1
    (tmp_path / "sums.csv").write_text("name,x,y,z,r\na,0,0,0,1\nb,2,0,0,1\nTotal,2,0,0,2\n")
    with pytest.warns(UserWarning, match="Total"):
        assert len(osculate.read_spheres(tmp_path / "sums.csv").leaves) == 2


def test_wrong_files_raise_ordinary_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError, match="gone.obj"):
        osculate.load(tmp_path / "gone.obj")
    (tmp_path / "bad.obj").write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match="bad.obj, line 2"):
        osculate.load(tmp_path / "bad.obj")
    with pytest.raises(TypeError, match="osculate.load"):
        osculate.pack("bad.obj")


def test_rays_meet_the_first_face_or_miss(box):
    assert box.cast_ray([0, 3, 0], [0, -2, 0]).distance == 2
    hits = box.cast_ray([0, 3, 0], [[0, -1, 0], [0, 1, 0]])
    assert hits.point[0].tolist() == [0, 1, 0] and (box.vertices[box.faces[hits.face[0]], 1] == 1).all()
    assert hits.distance[1] == np.inf and hits.face[1] == -1
    with pytest.raises(ValueError, match="not be zero"):
        box.cast_ray([0, 3, 0], [0, 0, 0])
