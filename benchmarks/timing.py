"""Fair timing, and tables ready for the docs."""

import os
import platform
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(
    contenders: Mapping[str, Callable[[], object]], runs: int = 5, warm_up: bool = True
) -> dict[str, float]:
    """Each contender's median seconds. They take turns, so that a slow spell hits them all."""
    if warm_up:
        for work in contenders.values():
            work()
    rounds = [{name: seconds(work) for name, work in contenders.items()} for _ in range(runs)]
    return {name: statistics.median(times[name] for times in rounds) for name in contenders}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """A Markdown table. Floats get three significant digits or more; None is an empty cell."""
    if title:
        print(f"{title}\n")
    for row in chain([header, ["---"] + ["---:"] * (len(header) - 1)], rows):
        print("|", " | ".join(map(_cell, row)), "|", flush=True)
    print(flush=True)


def _cell(value: object) -> str:
    if isinstance(value, int) or (isinstance(value, float) and abs(value) >= 99.95):
        return f"{value:,.0f}"
    if isinstance(value, float):
        return f"{value:#.3g}"
    return "" if value is None else str(value)


def note(message: str) -> None:
    """Progress, kept apart from the tables."""
    print(message, file=sys.stderr, flush=True)


def machine() -> str:
    """The hardware that a figure was measured on."""
    cpuinfo = Path("/proc/cpuinfo")
    name = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    processor = name[1] if name else platform.processor()
    return f"{processor}, {os.cpu_count()} CPUs, Python {platform.python_version()}"
