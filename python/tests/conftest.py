import osculate
import pytest


@pytest.fixture(scope="session")
def box():
    """The cube of side 2 about the origin."""
    corners = [[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    return osculate.Mesh(corners, [face for a, b, c, d in quads for face in ([a, b, c], [a, c, d])])


@pytest.fixture(scope="session")
def gear():
    return osculate.load("builtin:gear")
