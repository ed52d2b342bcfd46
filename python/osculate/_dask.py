"""Runs a comparison's jobs on Dask. Only the client writes rows, one for each job's key."""

import contextlib
import itertools
import os
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from typing import Any

from distributed import KilledWorker, Status, as_completed, get_worker
from distributed.client import ClosedClientError

from . import _native
from ._functions import Function, run_job

# Enough to keep a large cluster busy, and few enough for the scheduler's memory.
_MOST_SUBMITTED = 4096


def run_jobs(
    client: Any, jobs: list[str], functions: Mapping[str, Function], record: Callable[[str], None]
) -> None:
    done = 0

    def count(row: str) -> None:
        nonlocal done
        record(row)
        done += 1

    try:
        # Dask retries a lost job by itself, but blames a death on every job that the worker held.
        suspects = _run(client, jobs, functions, count, _MOST_SUBMITTED)
        for job in _run(client, suspects, functions, count, 1):
            count(
                _native.failed_row(job, "its worker died each time that it ran, perhaps for lack of memory")
            )
    except (CancelledError, ClosedClientError) as error:
        raise ConnectionError(
            f"the connection to Dask's scheduler was lost after {done} of {len(jobs)} jobs. Their rows are kept: "
            "start the scheduler again, and repeat the call with the same output folder to resume"
        ) from error


def _run(
    client: Any,
    jobs: list[str],
    functions: Mapping[str, Function],
    record: Callable[[str], None],
    at_once: int,
) -> list[str]:
    """Returns the jobs that Dask gave up on."""
    waiting, running, finished, lost = iter(jobs), {}, as_completed(loop=client.loop), []

    def submit(count: int) -> None:
        for job in itertools.islice(waiting, count):
            future = client.submit(_run_job, job, functions, _native.VERSION, os.getcwd(), pure=False)
            running[future] = job
            finished.add(future)

    try:
        submit(at_once)
        for future in finished:
            try:
                record(future.result())
            except KilledWorker:
                lost.append(running[future])
            del running[future]
            submit(1)
    finally:
        with contextlib.suppress(ClosedClientError):
            for future in running:
                future.release()
    return lost


def _run_job(job: str, functions: Mapping[str, Function], version: str, folder: str) -> str:
    if version != _native.VERSION:
        raise RuntimeError(f"a worker has osculate {_native.VERSION}, but the client has {version}")
    # A job's paths are as the user gave them, so that its row is the same wherever it runs.
    try:
        os.chdir(folder)
    except OSError as error:
        raise RuntimeError(
            f"a worker cannot enter {folder}: start in a folder that all machines share"
        ) from error
    worker = get_worker()
    key = worker.get_current_task()

    def check() -> None:
        """Dask lets a task run on when nobody waits for it, and a command would outlive its worker."""
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled" or worker.status not in (Status.running, Status.paused):
            raise CancelledError

    return run_job(job, functions, check)
