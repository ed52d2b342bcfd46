"""`python -m osculate.survey FOLDER --out DIR`: the jobs of `osculate compare`, on Dask."""

from __future__ import annotations

import argparse
import contextlib
import inspect
import logging
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from . import compare
from ._spheres import Method

__all__ = ["main"]

_EPILOG = """Run it again to resume. It shares its folder's rows with `osculate compare`, whose help says more of
each option. A job that fails is a row with its error; the exit status is 1 only if all of them fail."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the survey, and gives the exit status."""
    parser = _parser()
    given = vars(parser.parse_args(arguments))
    if "scheduler" in given and given.keys() & {"workers", "threads"}:
        parser.error("--workers and --threads are for a local cluster, and not for --scheduler")
    place = [given.pop(name, None) for name in ("scheduler", "workers", "threads")]
    given |= {name: dict(given[name]) for name in ("entries", "commands") if name in given}
    if "spheres" in given and given.keys() & {"branch", "depth"}:
        parser.error("--spheres is for flat sets, and --branch and --depth for trees")
    try:
        with _client(*place) as client:
            report = compare(**given, client=client)
    except (OSError, ValueError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. The finished rows are kept: run it again to resume.", file=sys.stderr)
        return 130
    print(f"{report}\nWrote {os.path.join(given['out'], 'results.csv')} and the report beside it.")
    if all(row.error is not None for row in report.rows):
        print("error: every job failed", file=sys.stderr)
        return 1
    return 0


@contextlib.contextmanager
def _client(scheduler: str | None, workers: int | None, threads: int | None) -> Iterator[Any]:
    try:
        import distributed
        from dask.system import CPU_COUNT
    except ImportError as error:
        raise RuntimeError("a survey needs Dask: pip install 'dask[distributed]'") from error
    # Dask's client would log a lost scheduler with a traceback, before our own plain error.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    if scheduler is not None:
        with distributed.Client(scheduler) as client:
            yield client
        return
    # One job to a process keeps each row's processor time its own.
    with (
        distributed.LocalCluster(
            n_workers=workers or max(CPU_COUNT // (threads or 1), 1),
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            env={"RAYON_NUM_THREADS": str(threads or 1)},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m osculate.survey",
        description="Compare packing methods over many meshes, on a Dask cluster.",
        epilog=_EPILOG,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument(
        "meshes", nargs="+", metavar="FOLDER", help="folders of meshes, files, or builtin:NAME"
    )
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the results")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler [default: a local cluster]")
    parser.add_argument(
        "--workers", type=count, metavar="N", help="local workers [default: to fill the cores]"
    )
    parser.add_argument(
        "--threads", type=count, metavar="N", help="threads of each local worker [default: 1]"
    )

    def add(name: str, kind: Any, metavar: str, text: str) -> None:
        default = inspect.signature(compare).parameters[name].default
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=kind, metavar=metavar, help=f"{text} [default: {shown}]"
        )

    add("methods", methods, "M,...", "the built-in methods")
    add("spheres", counts, "N,...", "the budgets")
    add("seeds", count, "N", "run this many seeds, counting up from --seed")
    add("seed", int, "N", "the first seed")
    add("effort", counts, "N,...", "one or more, from 1 to 9")
    add("precision", float, "FRACTION", "of each volume ratio")
    add("scale", float, "S", "multiply each mesh's coordinates as it is read")
    add("interior", str, "RULE", "whether an open mesh has an inside: auto, solid or sheet")
    add("time_limit", float, "S", "stop a command after this many seconds")
    parser.add_argument("--branch", type=count, metavar="B", help="compare trees of this branching")
    parser.add_argument("--depth", type=count, metavar="D", help="compare trees of this depth")
    parser.add_argument("--reference", metavar="NAME", help="the method that the others are held against")
    parser.add_argument("--against", metavar="MESH", help="the other body in the count of false hits")
    repeated: dict[str, Any] = {"action": "append", "type": named}
    parser.add_argument(
        "--entry", dest="entries", metavar="NAME=PATH", help="someone's sphere files", **repeated
    )
    parser.add_argument(
        "--command", dest="commands", metavar="NAME=WORDS", help="someone's program", **repeated
    )
    # Separate flags, since one with an optional value would take the mesh that follows it.
    for flag, goal in [("--grow", "solid"), ("--grow=solid", "solid"), ("--grow=surface", "surface")]:
        text = f"enlarge spheres until they cover the {goal}"
        parser.add_argument(flag, dest="grow", action="store_const", const=goal, help=text)
    parser.add_argument("--retry", action="store_true", help="run the jobs that failed before again")
    return parser


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("expected 1 or more")
    return int(text)


def counts(text: str) -> list[int]:
    return [count(part) for part in text.split(",")]


def methods(text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in get_args(Method)]:
        raise argparse.ArgumentTypeError(
            f"there is no method `{unknown[0]}`; there are: {', '.join(get_args(Method))}"
        )
    return text.split(",")


def named(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected a name, then = and its value")
    return name, value


if __name__ == "__main__":
    # `kill` stops it as Ctrl-C does, so that the workers clean up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
