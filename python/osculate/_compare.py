"""Packing methods by meshes, budgets and seeds."""

from __future__ import annotations

import contextlib
import shlex
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._functions import Function, entry, run_job
from ._mesh import Interior
from ._plain import PathLike, build, options, several
from ._spheres import Method


@dataclass(frozen=True)
class Row:
    """One method on one mesh, at one budget, effort and seed. A job that failed has an `error` and no measures."""

    mesh: str
    method: str
    budget: int
    seed: int | None
    spheres: int | None
    waste: float | None
    waste_half_width: float | None
    excess: float | None
    missed: float | None
    sum_ratio: float | None
    covers_surface: bool | None
    covers_solid: bool | None
    surface_uncovered: float | None
    worst_gap_of_diagonal: float | None
    worst_protrusion_of_diagonal: float | None
    grown: bool
    ungrown_waste: float | None
    ungrown_gap_of_diagonal: float | None
    seconds: float | None
    cpu_seconds: float | None
    error: str | None
    key: str
    effort: int | None = None
    level: int | None = None
    false_points: float | None = None
    false_small: float | None = None
    false_large: float | None = None
    false_body: float | None = None
    probe_misses: float | None = None
    body_misses: float | None = None
    probe_seconds: float | None = None
    body_seconds: float | None = None


@dataclass(frozen=True)
class Summary:
    """One method at one budget: means over the meshes that all methods managed, with 95% intervals."""

    method: str
    budget: int
    runs: int
    covering: int
    grown: int
    failures: int
    spheres: float | None
    most_spheres: int | None
    waste: float | None
    waste_low: float | None
    waste_high: float | None
    relative_waste: float | None
    relative_waste_low: float | None
    relative_waste_high: float | None
    surface_uncovered: float | None
    worst_gap_of_diagonal: float | None
    worst_protrusion_of_diagonal: float | None
    seconds: float | None
    cpu_seconds: float | None
    effort: int | None = None
    level: int | None = None
    hollow: int = 0
    excess: float | None = None
    excess_low: float | None = None
    excess_high: float | None = None
    relative_excess: float | None = None
    relative_excess_low: float | None = None
    relative_excess_high: float | None = None
    missed: float | None = None
    false_points: float | None = None
    false_small: float | None = None
    false_large: float | None = None
    false_body: float | None = None
    probe_misses: float | None = None
    body_misses: float | None = None
    probe_seconds: float | None = None
    body_seconds: float | None = None


@dataclass(frozen=True, repr=False)
class Report:
    """The results of a comparison. It prints as a table, and `pandas.DataFrame` takes its two lists."""

    options: dict[str, Any]
    meshes: int
    common_meshes: list[str]
    pending: int
    summaries: list[Summary]
    rows: list[Row]
    _table: str = field(compare=False)
    reference: str = ""
    against: str | None = None
    seed: int = 1

    def __repr__(self) -> str:
        return self._table


def compare(
    meshes: PathLike | Iterable[PathLike],
    out: PathLike | None = None,
    *,
    methods: Method | Function | Sequence[Method | Function] = ("tight", "medial", "cluster", "octree"),
    spheres: int | Sequence[int] = (8, 64, 512),
    branch: int | None = None,
    depth: int | None = None,
    reference: str | None = None,
    against: PathLike | None = None,
    seeds: int = 1,
    seed: int = 1,
    effort: int | Sequence[int] = 4,
    precision: float = 1e-3,
    entries: Mapping[str, PathLike | Function] | None = None,
    commands: Mapping[str, str | Sequence[PathLike]] | None = None,
    time_limit: float = 600.0,
    grow: bool | Literal["solid", "surface"] = False,
    retry: bool = False,
    scale: float = 1.0,
    interior: Interior = "auto",
    client: Any = None,
) -> Report:
    """Packs and measures mesh files, folders of them, or "builtin:NAME". `docs/compare.md` is the manual.

    A method is a built-in one's name, or a function of a `Mesh` and a number of spheres that returns rows of x, y,
    z and radius, or a `SphereTree`. If it has a parameter `seed`, `effort`, `branch` or `depth`, it gets that too.
    `entries` names functions, or sphere files such as "theirs/{mesh}-{n}.json". `commands` names programs, such as
    "./pack {mesh} {n} {out}". The others are held against the `reference`, or else the first method.

    With `branch` or `depth`, trees are compared in place of `spheres`, with a row for each level. `grow` enlarges
    spheres until they cover the solid, or the surface. False hits are counted against probes, and `against` a mesh
    or else a copy of the packing.

    The folder `out` gets tables, plots and a page, and a second call on it runs only what is missing, or
    with `retry` what failed. With a Dask `client`, the jobs run on its workers.
    """
    if grow not in (False, True, "solid", "surface"):
        raise ValueError(f'grow must be False, "solid" or "surface", not {grow!r}')
    if isinstance(methods, Mapping):
        raise TypeError('to name your methods, give them as entries={"name": function}')
    if not (efforts := several(effort)):
        raise ValueError("there is no effort to compare at")
    functions: dict[str, Function] = {}

    def function(name: str, call: Function) -> object:
        functions[name] = call
        return entry(name, call)

    listed = [function(_name(own), own) if callable(own) else {"method": own} for own in several(methods)]
    for name, own in (entries or {}).items():
        listed.append(function(name, own) if callable(own) else {"files": {"name": name, "pattern": own}})
    for name, words in (commands or {}).items():
        listed.append(
            {"command": {"name": name, "arguments": shlex.split(words) if isinstance(words, str) else words}}
        )
    job = options(scale=scale, interior=interior, precision=precision, time_limit=time_limit)
    job |= {"effort": efforts[0], "grow": bool(grow), "cover": "surface" if grow == "surface" else "solid"}
    given = options(entries=listed, reference=reference, against=against, retry=retry, job=job)
    given |= options(
        spheres=several(spheres), branch=branch, depth=depth, efforts=efforts, seed=seed, seeds=seeds
    )
    paths = several(meshes)
    if not all(isinstance(path, str) for path in paths):
        raise TypeError("compare takes paths, so that it can resume: save a mesh with osculate.write_mesh")
    with tempfile.TemporaryDirectory() if out is None else contextlib.nullcontext(out) as folder:
        comparison = _native.Comparison(paths, folder, given)
        if client is None:
            for pending in comparison.pending():
                comparison.record(run_job(pending, functions))
        else:
            from ._dask import run_jobs

            run_jobs(client, comparison.pending(), functions, comparison.record)
        report, table = comparison.report()
    return build(Report, report | {"_table": table})


def _name(function: Function) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__))
