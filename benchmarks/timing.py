"""Stopwatches, and tables that are printed as their rows arrive."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


def timed(work: Callable[..., T], *arguments: Any, repeats: int = 5, patience: float = 4.0) -> tuple[float, T]:
    """The best time in seconds, and the result. Slow work is repeated only while `patience` seconds last."""
    times: list[float] = []
    while not times or (len(times) < repeats and sum(times) < patience):
        start = time.perf_counter()
        result = work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times), result


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s" if value < 999 else f"{value:,.0f} s"


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def versus(name: str, ours: float, theirs: float, *more: object) -> None:
    row(name, seconds(ours), seconds(theirs), f"{theirs / ours:,.{int(theirs < 10 * ours)}f}", *more)
