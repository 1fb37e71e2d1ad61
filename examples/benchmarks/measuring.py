"""Timing processes and functions."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

REV = Path(sys.executable).with_name("rev")
# A forked child starts out with its parent's peak memory, so a small process must do the starting and the measuring.
_METER = (
    "import os, sys; child = os.spawnvp(os.P_NOWAIT, sys.argv[2], sys.argv[2:]); _, status, used = os.wait4(child, 0); "
    "os.write(int(sys.argv[1]), f'{used.ru_utime + used.ru_stime} {used.ru_maxrss}'.encode()); sys.exit(bool(status))"
)

Command = Sequence[object]


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: int


def piped(commands: Sequence[Command], output: Path | str = os.devnull) -> list[Usage]:
    """Run a pipeline. Each command's `seconds` are those of the whole."""
    started, running = time.perf_counter(), []
    with Path(output).open("wb") as last, tempfile.TemporaryFile("w+") as messages:
        source = subprocess.DEVNULL
        for number, command in enumerate(commands, 1):
            report, tell = os.pipe()
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _METER, str(tell), *map(str, command)],
                stdin=source,
                stdout=last if number == len(commands) else subprocess.PIPE,
                stderr=messages,
                pass_fds=[tell],
            )
            os.close(tell)
            if running:
                source.close()
            source = process.stdout
            running.append((command, process, report))
        if failed := [command for command, process, _ in running if process.wait()]:
            messages.seek(0)
            raise SystemExit(f"{messages.read()}failed: {' '.join(map(str, failed[0]))}")
    seconds, usages = time.perf_counter() - started, []
    for _, _, report in running:
        with os.fdopen(report) as stream:
            cpu, peak = stream.read().split()
        usages.append(Usage(seconds, float(cpu), int(peak) // (2**20 if sys.platform == "darwin" else 2**10)))
    return usages


def cold(command: Command, repeats: int = 1, output: Path | str = os.devnull) -> Usage:
    """The median run of a fresh process."""
    return statistics.median_low(piped([command], output)[0] for _ in range(repeats))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def drain(records: Iterable[object]) -> None:
    deque(records, 0)
