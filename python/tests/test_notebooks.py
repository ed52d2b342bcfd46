from pathlib import Path

import nbclient
import nbformat
import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"


@pytest.mark.parametrize("name", ["packing-measures", "screw-motion", "separation", "cloth"])
def test_a_notebook_runs_and_draws(name):
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=FOLDER, timeout=600)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert "image/png" in kinds and "application/vnd.plotly.v1+json" in kinds
