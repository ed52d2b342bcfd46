import doctest
import re
from pathlib import Path

import osculate
import pytest


def run_example(page):
    manual, names = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8"), {}
    exec(re.search("```python\n(.*?)```", manual, re.DOTALL)[1], names)  # noqa: S102
    return names


def test_the_sphere_trees_example_runs():
    names = run_example("sphere-trees.md")
    assert names["hits"].tolist() == [True, False] and len(names["pairs"]) and names["contact"].time < 0.6


def test_the_trackers_example_runs():
    assert len(run_example("interference.md")["distances"]) == 300


def test_the_manuals_example_runs():
    names = run_example("python.md")
    assert names["colliding"][0] and not names["colliding"][-1] and names["contact"].time < 0.5


def test_the_cloth_example_runs():
    names = run_example("cloth.md")
    assert names["step"].end.cloth[:, 1] == pytest.approx(0.011, abs=1e-3) and names["limited"].fraction < 0.5


def test_the_packages_example_runs():
    assert doctest.testmod(osculate) == (0, 3)


def test_the_robot_motion_example_runs(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    assert run_example("robot-motion.md")["contact"].items[1] == "wire"


def test_the_comparisons_example_runs(capsys):
    run_example("compare.md")
    assert "scatter†" in capsys.readouterr().out


def test_the_examples_on_contacts_run():
    assert len(run_example("contacts.md")["after"]) == 4 and run_example("world.md")["pushed"].passes > 0
