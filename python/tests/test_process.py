"""How the package behaves in a Python process: threads, signals, forks and pickles."""

import _thread
import dataclasses
import inspect
import multiprocessing
import operator
import pickle
import subprocess
import sys
import threading

import numpy as np
import osculate
import pytest
from osculate import _native


def test_defaults_are_the_librarys():
    for call, options in _native.defaults().items():
        options |= options.pop("job", {})
        if call == "compare":
            options["methods"] = [entry["method"] for entry in options.pop("entries")]
        function = operator.attrgetter(call)(osculate)
        parameters = inspect.signature(function).parameters
        shown = {name: value.default for name, value in parameters.items() if name in options}
        shown = {name: value for name, value in shown.items() if value is not None}
        assert shown and all(np.array_equal(value, options[name]) for name, value in shown.items()), call


def test_ctrl_c_stops_long_work_while_other_threads_run(gear):
    # The timer can fire only if the call has let go of the GIL, and the call would take days.
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        osculate.measure(gear, [[0, 0, 0, 1]], samples=2**36)
    assert osculate.collide(gear, gear)


# A ball that tumbles in a close shell for a thousand turns would take hours.
INTERRUPTED_SWEEP = """
import _thread, threading, osculate
osculate.set_threads(1)
ball = osculate.load("builtin:sphere")
shell = osculate.Mesh(ball.vertices * 1.002, ball.faces, "sheet")
spins = [osculate.Motion.screw(None, osculate.Screw(axis, angle=6e3)) for axis in ([0, 1, 0], [1, 0, 0])]
threading.Timer(0.2, _thread.interrupt_main).start()
try:
    osculate.sweep(ball, shell, *spins)
except KeyboardInterrupt:
    print(osculate.collide(ball, ball))
"""


def test_later_calls_do_not_wait_for_an_interrupted_sweep():
    command = [sys.executable, "-c", INTERRUPTED_SWEEP]
    assert subprocess.check_output(command, text=True, timeout=120).strip() == "True"


def test_results_do_not_depend_on_the_threads(gear):
    leaves = []
    for count in (1, 3, None):
        osculate.set_threads(count)
        leaves.append(osculate.pack(gear, 6, effort=1).leaves.tolist())
    assert leaves[0] == leaves[1] == leaves[2]
    with pytest.raises(ValueError, match="from 1 to"):
        osculate.set_threads(0)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_starts_its_own_threads(gear, box):
    expected = osculate.distance(gear, box, [3, 0, 0]).distance
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(osculate.distance, (gear, box, [3, 0, 0])).get(60).distance == expected


def test_inputs_and_results_pickle(box):
    sheet = pickle.loads(pickle.dumps(osculate.Mesh(box.vertices, box.faces, "sheet")))
    assert (sheet.vertices == box.vertices).all() and sheet.info().solid == "sheet"
    tree, motion = (
        osculate.pack(box, 2, effort=1),
        osculate.Motion.screw([0, 3, 0], osculate.Screw([0, 1, 0], slide=-2)),
    )
    results = [
        tree,
        motion,
        box.info(),
        osculate.measure(box, tree),
        osculate.separate(box, box),
        osculate.sweep(box, box, motion),
    ]
    for result in results:
        np.testing.assert_equal(
            dataclasses.asdict(pickle.loads(pickle.dumps(result))), dataclasses.asdict(result)
        )
