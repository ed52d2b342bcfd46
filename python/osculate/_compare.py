"""Packing methods by meshes, budgets and seeds."""

import contextlib
import shlex
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._mesh import Interior
from ._plain import PathLike, build, options, several
from ._spheres import Method


@dataclass(frozen=True)
class Row:
    """One method on one mesh, at one budget and seed. A job that failed has an `error` and no measures."""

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

    def __repr__(self) -> str:
        return self._table


def compare(
    meshes: PathLike | Iterable[PathLike],
    out: PathLike | None = None,
    *,
    methods: Method | Sequence[Method] = ("tight", "medial", "cluster", "octree"),
    spheres: int | Sequence[int] = (8, 64, 512),
    seeds: int = 1,
    seed: int = 1,
    effort: int = 4,
    precision: float = 1e-3,
    entries: Mapping[str, PathLike] | None = None,
    commands: Mapping[str, str | Sequence[PathLike]] | None = None,
    time_limit: float = 600.0,
    grow: bool = False,
    retry: bool = False,
    scale: float = 1.0,
    interior: Interior = "auto",
    client: Any = None,
) -> Report:
    """Packs and measures mesh files, folders of them, or "builtin:NAME". The first method is the reference.

    The folder `out` gets tables, plots and a page, and a second call on it runs only what is missing, or
    with `retry` what failed. Other people's methods are named sphere files in `entries`, such as
    "theirs/{mesh}-{n}.json", or named programs in `commands`, such as "./pack {mesh} {n} {out}". With `grow`,
    spheres that leave gaps are enlarged to cover. With a Dask `client`, the jobs run on its workers.
    """
    listed: list[object] = [{"method": method} for method in several(methods)]
    listed += [{"files": {"name": name, "pattern": path}} for name, path in (entries or {}).items()]
    for name, words in (commands or {}).items():
        listed.append(
            {"command": {"name": name, "arguments": shlex.split(words) if isinstance(words, str) else words}}
        )
    job = options(
        scale=scale, interior=interior, effort=effort, grow=grow, precision=precision, time_limit=time_limit
    )
    given = options(entries=listed, spheres=several(spheres), seed=seed, seeds=seeds, retry=retry, job=job)
    paths = several(meshes)
    if not all(isinstance(path, str) for path in paths):
        raise TypeError("compare takes paths, so that it can resume: save a mesh with osculate.write_mesh")
    with tempfile.TemporaryDirectory() if out is None else contextlib.nullcontext(out) as folder:
        comparison = _native.Comparison(paths, folder, given)
        if client is None:
            for pending in comparison.pending():
                comparison.record(_native.run_job(pending))
        else:
            from ._dask import run_jobs

            run_jobs(client, comparison.pending(), comparison.record)
        report, table = comparison.report()
    return build(Report, report | {"_table": table})
