"""Runs a comparison's jobs on Dask. Only the client writes rows, one for each job's key."""

import itertools
import os
from collections.abc import Callable
from typing import Any

from distributed import KilledWorker, as_completed

from . import _native

# Enough to keep a large cluster busy, and few enough for the scheduler's memory.
_MOST_SUBMITTED = 4096


def run_jobs(client: Any, jobs: list[str], record: Callable[[str], None]) -> None:
    # Dask retries a lost job by itself, but blames a death on every job that the worker held.
    suspects = _run(client, jobs, record, _MOST_SUBMITTED)
    for job in _run(client, suspects, record, 1):
        record(_native.failed_row(job, "its worker died each time that it ran, perhaps for lack of memory"))


def _run(client: Any, jobs: list[str], record: Callable[[str], None], at_once: int) -> list[str]:
    """Returns the jobs that Dask gave up on."""
    waiting, running, finished, lost = iter(jobs), {}, as_completed(loop=client.loop), []

    def submit(count: int) -> None:
        for job in itertools.islice(waiting, count):
            future = client.submit(_run_job, job, _native.VERSION, os.getcwd(), pure=False)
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
        for future in running:
            future.release()
    return lost


def _run_job(job: str, version: str, folder: str) -> str:
    if version != _native.VERSION:
        raise RuntimeError(f"a worker has osculate {_native.VERSION}, but the client has {version}")
    # A job's paths are as the user gave them, so that its row is the same wherever it runs.
    try:
        os.chdir(folder)
    except OSError as error:
        raise RuntimeError(
            f"a worker cannot enter {folder}: start in a folder that all machines share"
        ) from error
    return _native.run_job(job)
