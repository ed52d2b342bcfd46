"""FCL, Coal and MeshLib on two rigid meshes, behind one interface.

A peer turns a pair of poses into a call with no arguments. Hierarchies, placements and requests are all
made beforehand, so that only the query is timed.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import coal
import fcl
import numpy as np
import osculate
from numpy.typing import NDArray
from timing import Call, Work

Floats = NDArray[np.float64]
Query = Literal["collide", "distance"]
IDENTITY = np.eye(4)


def unit_mesh(source: Path | str) -> osculate.Mesh:
    """The mesh, centred and scaled to a diagonal of 1."""
    mesh = osculate.load(source)
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    return osculate.Mesh((mesh.vertices - (low + high) / 2) / np.linalg.norm(high - low), mesh.faces)


class Fcl:
    """python-fcl offers one hierarchy, of OBBRSS."""

    def __init__(self, a: osculate.Mesh, b: osculate.Mesh) -> None:
        self.models = [fcl.BVHModel(), fcl.BVHModel()]
        for model, mesh in zip(self.models, (a, b)):
            model.beginModel(len(mesh.vertices), len(mesh.faces))
            model.addSubModel(np.array(mesh.vertices), np.array(mesh.faces))
            model.endModel()

    @staticmethod
    def transform(pose: Floats) -> Any:
        return fcl.Transform(pose[:3, :3].copy(), pose[:3, 3].copy())

    def placed(self, *poses: Floats) -> list[Any]:
        return [fcl.CollisionObject(model, self.transform(pose)) for model, pose in zip(self.models, poses)]

    def collide(self, a: Floats, b: Floats) -> Call:
        return partial(fcl.collide, *self.placed(a, b))

    def distance(self, a: Floats, b: Floats) -> Call:
        return partial(fcl.distance, *self.placed(a, b), fcl.DistanceRequest(enable_nearest_points=False))


def coal_model(vertices: Floats, faces: NDArray[Any], hierarchy: Any = coal.BVHModelOBBRSS) -> Any:
    model = hierarchy()
    model.beginModel(len(faces), len(vertices))
    model.addVertices(np.array(vertices))
    model.addTriangles(np.array(faces))
    model.endModel()
    model.computeLocalAABB()
    return model


class Coal:
    """Coal gets its leaner hierarchy of OBBs wherever that serves, and computes nothing that is not asked."""

    def __init__(self, a: osculate.Mesh, b: osculate.Mesh) -> None:
        self.models = [
            [coal_model(mesh.vertices, mesh.faces, hierarchy) for mesh in (a, b)]
            for hierarchy in (coal.BVHModelOBB, coal.BVHModelOBBRSS)
        ]
        self.collider = coal.ComputeCollision(*self.models[0])
        self.measurer = coal.ComputeDistance(*self.models[1])

    def call(self, query: Any, poses: tuple[Floats, Floats], request: Any, result: Any) -> Call:
        """The call holds on to `self`, since Coal's queries do not keep their models alive."""
        a, b = (coal.Transform3s(pose[:3, :3].copy(), pose[:3, 3].copy()) for pose in poses)
        return partial(self.ask, query, a, b, request, result)

    def ask(self, query: Any, a: Any, b: Any, request: Any, result: Any) -> object:
        result.clear()  # Otherwise the last answer would cut the search short.
        return query(a, b, request, result)

    def collide(self, a: Floats, b: Floats) -> Call:
        request = coal.CollisionRequest()
        request.enable_contact, request.break_distance, request.distance_upper_bound = False, 0.0, 0.0
        return self.call(self.collider, (a, b), request, coal.CollisionResult())

    def distance(self, a: Floats, b: Floats) -> Call:
        request = coal.DistanceRequest()
        request.enable_signed_distance = False
        return self.call(self.measurer, (a, b), request, coal.DistanceResult())

    def contacts(self, a: Floats, b: Floats, within: float) -> Call:
        """A point for each pair of triangles that are this near. The call returns their number."""
        request = coal.CollisionRequest()
        request.security_margin, request.num_max_contacts = within, 1_000_000
        request.break_distance, request.distance_upper_bound = 0.0, within
        return self.call(self.collider, (a, b), request, coal.CollisionResult())


class MeshLib:
    """MeshLib works in single precision. It builds its hierarchy of AABBs in the first query."""

    def __init__(self, a: osculate.Mesh, b: osculate.Mesh) -> None:
        from meshlib import mrmeshnumpy, mrmeshpy  # Not before `use_cores`.

        self.library = mrmeshpy
        self.meshes = [
            mrmeshnumpy.meshFromFacesVerts(np.array(mesh.faces), np.array(mesh.vertices)) for mesh in (a, b)
        ]
        self.parts = [mrmeshpy.MeshPart(mesh) for mesh in self.meshes]

    def b_in_a(self, a: Floats, b: Floats) -> Any:
        pose = np.linalg.solve(a, b)[:3]
        *rows, shift = (self.library.Vector3f(*row) for row in [*pose[:, :3].tolist(), pose[:, 3].tolist()])
        return self.library.AffineXf3f(self.library.Matrix3f(*rows), shift)

    def collide(self, a: Floats, b: Floats) -> Call:
        pose = self.b_in_a(a, b)
        return lambda: len(self.library.findCollidingTriangles(*self.parts, pose, True))

    def distance(self, a: Floats, b: Floats) -> Call:
        pose = self.b_in_a(a, b)
        return lambda: self.library.findDistance(*self.parts, pose).distSq ** 0.5


PEERS: dict[str, type[Fcl | Coal | MeshLib]] = {"FCL": Fcl, "Coal": Coal, "MeshLib": MeshLib}

# Two lone triangles that cross, and a pose that parts them: the least that a peer can be asked.
TRIANGLES = [
    osculate.Mesh(np.array(corners), [[0, 1, 2]])
    for corners in ([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], [[0, 0, -1], [0.1, 0, 1], [0, 3, 1]])
]
ASIDE = IDENTITY + 9 * np.eye(4, k=3)


class Peers:
    """Every peer, ready for queries on one pair of meshes."""

    def __init__(self, a: osculate.Mesh, b: osculate.Mesh) -> None:
        self.meshes = a, b
        self.each = {name: (peer(a, b), peer(*TRIANGLES)) for name, peer in PEERS.items()}

    def work(self, query: Query, poses_a: Sequence[Floats], poses_b: Sequence[Floats]) -> dict[str, Work]:
        """Each peer's calls, once its answers are seen to be ours.

        An idle call is on the two triangles, crossed if the meshes are, since a hit costs the binding more.
        """
        truth = osculate.distance(*self.meshes, poses_a, poses_b)
        wanted, sides = np.asarray(truth.colliding if query == "collide" else truth.distance), {}
        for name, (peer, idle) in self.each.items():
            calls = [getattr(peer, query)(a, b) for a, b in zip(poses_a, poses_b)]
            if not np.allclose([call() for call in calls], wanted, rtol=0, atol=1e-5):
                raise SystemExit(f"{name} and Osculate disagree on {query}")
            poses = [IDENTITY if hit else ASIDE for hit in np.asarray(truth.colliding)]
            sides[name] = Work(len(calls), calls, [getattr(idle, query)(pose, IDENTITY) for pose in poses])
        return sides
