"""Surveys on local clusters, over loopback."""

import csv
import os
import subprocess
import sys

import distributed
import osculate
import pytest

BUDGETS = [2, 3, 4]

# A method that kills the worker that runs it: at budget 3 once, and at budget 4 every time.
KILLER = """
import os, pathlib, signal, sys
budget, out = sys.argv[2:]
mark = pathlib.Path(__file__).with_name("killed")
if budget == "4" or (budget == "3" and not mark.exists()):
    mark.touch()
    os.kill(os.getppid(), getattr(signal, "SIGKILL", signal.SIGTERM))
else:
    pathlib.Path(out).write_text('{"spheres": [[0, 0, 0, 9]]}')
"""


@pytest.fixture
def folder(tmp_path, monkeypatch, box, gear):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meshes").mkdir()
    osculate.write_mesh("meshes/box.obj", box)
    osculate.write_mesh("meshes/gear.ply", gear)
    (tmp_path / "meshes/broken.obj").write_text("f 1 2 3\n")
    return tmp_path


def survey(*words):
    command = [sys.executable, "-m", "osculate.survey", *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def table(folder, times=False):
    with open(folder / "results.csv", newline="", encoding="utf-8-sig") as file:
        return [
            {name: cell for name, cell in row.items() if times or "seconds" not in name}
            for row in csv.DictReader(file)
        ]


def test_it_writes_the_table_of_compare_and_resumes(folder):
    words = ["meshes", "--out", "survey", "--methods", "cluster,octree", "--workers", "2", "--spheres"]
    assert survey(*words, "2,3").returncode == 0
    first = table(folder / "survey", times=True)
    done = survey(*words, "2,3,4")
    assert (done.returncode, done.stderr) == (0, "")
    osculate.compare("meshes", "here", methods=["cluster", "octree"], spheres=BUDGETS)
    assert table(folder / "survey") == table(folder / "here") and len(table(folder / "here")) == 18
    assert [row for row in table(folder / "survey", times=True) if row["budget"] != "4"] == first


def test_killed_workers_lose_no_row_and_double_none(folder):
    (folder / "killer.py").write_text(KILLER)
    command = f"killer='{sys.executable}' killer.py {{mesh}} {{n}} {{out}}"
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **place) as cluster:
        words = ["--methods", "cluster", "--spheres", "2,3,4", "--seeds", "4", "--command", command]
        done = survey("meshes/box.obj", "--out", "survey", "--scheduler", cluster.scheduler_address, *words)
    assert done.returncode == 0 and (folder / "killed").exists(), done.stderr
    rows = table(folder / "survey")
    osculate.compare("meshes/box.obj", "here", methods="cluster", spheres=BUDGETS, seeds=4)
    assert [row for row in rows if row["method"] == "cluster"] == table(folder / "here")
    own = [
        (row["budget"], "worker died" in row["error"], row["spheres"])
        for row in rows
        if row["method"] == "killer"
    ]
    assert own == [("2", False, "1"), ("3", False, "1"), ("4", True, "")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode_gets_its_row(folder):
    (folder / "meshes/box.obj").rename(os.fsdecode(b"meshes/bo\xeete.obj"))
    osculate.compare("meshes", "here", methods="octree", spheres=8)
    errors = {row["mesh"]: bool(row["error"]) for row in table(folder / "here")}
    assert errors == {"bo\ufffdte": False, "broken": True, "gear": False}


def test_wrong_calls_name_the_cause(folder):
    for words, status, cause in [
        (["--workers", "0"], 2, "1 or more"),
        (["--methods", "best"], 2, "tight"),
        (["--scheduler", "tcp://127.0.0.1:1", "--workers", "1"], 2, "local cluster"),
    ]:
        done = survey("meshes", "--out", "survey", *words)
        assert done.returncode == status and cause in done.stderr and "Traceback" not in done.stderr


def test_a_lost_scheduler_is_named_and_the_survey_resumes(folder):
    serve = "import distributed, time; c = distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, protocol='tcp', host='127.0.0.1', dashboard_address=None); print(c.scheduler_address, flush=True); time.sleep(600)"
    # At the second budget, the method kills the one process that is both scheduler and worker.
    (folder / "killer.py").write_text(KILLER)
    words = ["meshes/box.obj", "--out", "survey", "--methods", "cluster", "--spheres", "2,3", "--command"]
    words.append(f"killer='{sys.executable}' killer.py {{mesh}} {{n}} {{out}}")
    with subprocess.Popen([sys.executable, "-c", serve], stdout=subprocess.PIPE, text=True) as cluster:
        lost = survey(*words, "--scheduler", cluster.stdout.readline().strip())
        cluster.kill()
    assert lost.returncode == 1 and "scheduler was lost" in lost.stderr and "to resume" in lost.stderr, (
        lost.stderr
    )
    assert "Traceback" not in lost.stderr
    assert survey("--grow=surface", *words, "--workers", "1").returncode == 0
    assert [row["error"] for row in table(folder / "survey")] == [""] * 4
