"""Figures, and their pages in a real browser."""

import io
import shutil

import numpy as np
import osculate
import pytest
from matplotlib.image import imread
from osculate.cloth import Cloth
from playwright.sync_api import sync_playwright


def shown(figure):
    return {trace.name: trace for trace in figure.data if trace.visible}


def corners(trace):
    return np.stack([trace.x, trace.y, trace.z], axis=1)[np.stack([trace.i, trace.j, trace.k], axis=1)]


def test_spheres_are_closed_balls_in_their_places_however_far_away(box):
    far = osculate.Mesh(box.vertices + 1e9, box.faces)
    parts = shown(osculate.show(far, [[1e9, 1e9, 1e9, 2]]))
    assert list(parts) == ["mesh", "1 sphere"]
    ball, cube = (np.linalg.det(corners(parts[name])).sum() / 6 for name in ("1 sphere", "mesh"))
    assert ball / cube == pytest.approx(4 / 3 * np.pi, rel=0.03)
    assert "uncovered" in shown(osculate.show(box, [[0, 0, 0, 1.2]]))


def test_a_separation_a_sweep_and_crossings(box):
    figure = osculate.show(box, box, [1.5, 0.2, 0.1])
    assert [step.label for step in figure.layout.sliders[0].steps] == ["as placed", "separated"]
    assert list(shown(figure)) == ["B", "A", "loops"] and figure.data[-1].name == "vector, 0.5 long"
    figure = osculate.show(box, box, osculate.Motion.between([6, 0, 0], [-2, 0, 0]))
    assert figure.layout.sliders[0].steps[-1].label == "t = 0.5" and "first contact" in shown(figure)
    assert "first contact" not in shown(
        osculate.show(box, box, osculate.Motion.between([6, 0, 0], [9, 0, 0]))
    )
    both = osculate.Mesh(
        np.vstack([box.vertices, box.vertices + [1, 0.7, 0.4]]), np.vstack([box.faces, box.faces + 8])
    )
    found = Cloth(both).check()
    assert f"{len(np.unique(found.pairs))} faces that cross" in shown(osculate.show(both, found))
    with pytest.raises(ValueError, match="but the mesh has 12"):
        osculate.show(box, found)
    with pytest.raises(ValueError, match="not a batch"):
        osculate.show(box, box, np.zeros((2, 3)))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_needs_no_network_and_its_slider_changes_the_level(gear, tmp_path):
    osculate.show(gear, osculate.pack(gear, branch=4, depth=2, effort=1), html=tmp_path / "tree.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page, faults, requests = (
            browser.new_page(viewport={"width": 600, "height": 500}, offline=True),
            [],
            [],
        )
        page.on("pageerror", faults.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "tree.html").as_uri())

        def pixels(legend):
            page.get_by_text(legend, exact=True).wait_for()
            page.wait_for_timeout(1000)
            return imread(io.BytesIO(page.screenshot()))[..., :3]

        leaves = pixels("16 spheres")
        page.locator(".slider-rail-touch-rect").click(position={"x": 3, "y": 10}, force=True)
        changed = np.abs(pixels("1 sphere") - leaves).max(axis=2) > 0.1
        assert (np.ptp(leaves, axis=2) > 0.1).mean() > 0.05 and changed.mean() > 0.05
        assert not faults and [url for url in requests if url.startswith("http")] == []
