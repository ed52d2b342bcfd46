"""Comparisons with a method of one's own, and their tables in LaTeX."""

import functools
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import osculate
import pytest

QUICK = {"precision": 0.02, "effort": 1}


def corners(mesh, n, seed, radius=1.5):
    """Spheres on a cube's corners: they cover its faces, but not its middle."""
    chosen = np.random.default_rng(seed).permutation(mesh.vertices)[:n]
    return np.column_stack([chosen, np.full(len(chosen), radius)])


@pytest.fixture
def cube(box, tmp_path):
    osculate.write_mesh(tmp_path / "cube.obj", box)
    return tmp_path / "cube.obj"


def test_a_function_is_a_method_and_runs_again_only_if_it_changes(cube, tmp_path):
    def run(method, **more):
        given = {"methods": ["octree", corners], "entries": {"mine": method}, "reference": "mine"}
        return osculate.compare(cube, tmp_path / "out", spheres=8, seeds=2, **given, **QUICK, **more)

    first = run(functools.partial(corners, radius=2))
    octree, hollow, mine = first.summaries
    assert (hollow.method, hollow.runs, hollow.hollow, mine.relative_excess) == ("corners", 2, 2, 1)
    assert octree.relative_excess < 1 and 0 < mine.seconds < 0.05 and "hollow" in str(first)
    assert run(functools.partial(corners, radius=2)) == first
    assert run(functools.partial(corners, radius=3)).summaries[2].excess > mine.excess
    assert run(lambda mesh, n: 1 / 0).rows[-1].error == "ZeroDivisionError: division by zero"
    assert "shape" in run(lambda mesh, n: [1, 2, 3]).rows[-1].error
    assert [run(corners, grow=goal).summaries[1].grown for goal in ("surface", "solid", True)] == [0, 2, 2]
    with pytest.raises(TypeError, match="a mesh and a number of spheres"):
        run(lambda mesh: [])


def test_trees_have_a_row_for_each_level_and_effort(cube):
    def own_tree(mesh, n, branch, depth):
        return osculate.pack(mesh, branch=branch, depth=depth, method="cluster")

    report = osculate.compare(
        cube, methods=["medial", own_tree, corners], branch=2, depth=2, effort=[1, 2], precision=0.02
    )
    assert [(row.method, row.effort, row.level, row.budget) for row in report.rows[4:]] == [
        ("medial", 1, 2, 4),
        ("medial", 2, 2, 4),
        ("own_tree", None, 2, 4),
        ("corners", None, None, 4),
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize(("options", "kind"), [("", "table"), ("twocolumn", "table*")])
def test_the_tables_compile_and_fit_whatever_the_names(cube, tmp_path, options, kind):
    name = '[*\\input{x} 100% a_b & #1 $~^ "ð" 球 é--'
    entries = {
        name: corners,
        "too many": lambda mesh, n: corners(mesh, 8, 1, 0.5),
        "broken": lambda mesh, n: 1 / 0,
    }
    meshes = [cube.rename(tmp_path / "50%_{of} #1.obj"), "builtin:gear"]
    osculate.compare(
        meshes, tmp_path / "out", methods="octree", entries=entries, spheres=[4, 8], seeds=2, **QUICK
    )
    tables = sorted(path.relative_to(tmp_path).as_posix() for path in (tmp_path / "out").rglob("*.tex"))
    floats = "".join(f"\\begin{{{kind}}}\\input{{{table}}}\\end{{{kind}}}\\clearpage\n" for table in tables)
    paper = f"\\documentclass[{options}]{{article}}\\usepackage{{booktabs,graphicx}}\\begin{{document}}{floats}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    log = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False
    ).stdout
    assert len(tables) == 6 and "Output written" in log and "Overfull" not in log, log


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_a_survey_ends_its_command_and_leaves_no_folder(tmp_path, stop):
    (tmp_path / "slow.sh").write_text('echo $$ "$1" > starting; mv starting started; exec sleep 600')
    words = [
        "builtin:box",
        "--out",
        "out",
        "--methods",
        "octree",
        "--spheres",
        "8",
        "--workers",
        "1",
        "--command",
    ]
    command = [sys.executable, "-m", "osculate.survey", *words, "slow=sh slow.sh {mesh}"]
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    survey = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=heed)  # noqa: PLW1509
    while not (tmp_path / "started").exists() and survey.poll() is None:
        time.sleep(0.05)
    survey.send_signal(stop)
    assert "run it again to resume" in survey.communicate(timeout=120)[1]
    process, mesh = (tmp_path / "started").read_text().split()
    assert not os.path.exists(f"/proc/{process}") and not os.path.exists(os.path.dirname(mesh))


def test_a_change_in_a_class_that_a_method_uses_runs_it_again(tmp_path):
    source = "class Ball:\n    def at(self): return [[0, 0, 0, {}]]\ndef mine(mesh, n): return Ball().at()"

    def excess(radius):
        names = {"__name__": "script"}
        exec(source.format(radius), names)  # noqa: S102
        return (
            osculate.compare("builtin:box", tmp_path, methods=names["mine"], spheres=1, **QUICK)
            .rows[0]
            .excess
        )

    assert excess(2) < excess(3)


def test_a_summary_says_that_its_volumes_leave_out_sheets(cube, tmp_path):
    (tmp_path / "sheet.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    table = repr(osculate.compare([cube, tmp_path / "sheet.obj"], methods="octree", spheres=8, **QUICK))
    assert "solid or surface" in table and "leave out the sheets, which leaves 1" in table
