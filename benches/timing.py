"""What the Python benchmarks share: threads, CPU times and tables."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import osculate

Call = Callable[[], object]


def use_cores(count: int) -> None:
    """Holds us and the peers to this many cores. MeshLib counts them on import, so call this first."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
    os.environ["IGL_NUM_THREADS"] = str(count)
    osculate.set_threads(count)


@dataclass
class Work:
    """Calls that answer `count` queries in all.

    The `idle` calls cross from Python in the same way, but have next to nothing to compute. Their time is
    taken off, so that a peer is not charged for its binding.
    """

    count: int
    calls: Sequence[Call]
    idle: Sequence[Call] = ()


def cpu_seconds(calls: Sequence[Call]) -> float:
    began = time.process_time()
    for call in calls:
        call()
    return time.process_time() - began


def race(sides: Mapping[str, Work], rounds: int = 5) -> dict[str, float]:
    """Each side's CPU seconds for one query, in its best round. The sides take turns, to share any noise."""
    times = [
        [(cpu_seconds(work.calls), cpu_seconds(work.idle)) for work in sides.values()] for _ in range(rounds)
    ]
    return {
        name: (min(busy for busy, _ in own) - min(idle for _, idle in own)) / work.count
        for (name, work), own in zip(sides.items(), zip(*times))
    }


def speed_up(seconds: Mapping[str, float]) -> float:
    """The fastest peer's time over ours."""
    return min(time for name, time in seconds.items() if name != "Ours") / seconds["Ours"]


def figure(value: float) -> str:
    """Two significant digits, or the whole number."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def span(values: Iterable[float]) -> str:
    listed = list(values)
    low, high = figure(min(listed)), figure(max(listed))
    return low if low == high else f"{low} to {high}"


def microseconds(seconds: float) -> str:
    return f"{figure(1e6 * seconds)} µs"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")
