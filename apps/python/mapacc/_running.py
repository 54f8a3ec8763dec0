"""Runs a job on another thread, so that this one can hear Ctrl-C and show progress."""

import contextlib
import functools
import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from . import _core

Progress = bool | Callable[[float], object] | None

_QUIET_SECONDS = 1  # Work that ends sooner shows no bar unasked.


@functools.cache
def _threads(process: int) -> ThreadPoolExecutor:
    """They are kept, as each opens PROJ's database anew. A forked process has none of its parent's."""
    return ThreadPoolExecutor(256, "mapacc")


class _Bar:
    def __init__(self, delay: float) -> None:
        self._start = time.monotonic() + delay
        self._shown = ""

    def show(self, share: float) -> None:
        line = f"mapacc [{'#' * int(30 * share):30}] {int(100 * share):3}%"
        if time.monotonic() >= self._start and line != self._shown:
            self._write(line)

    def erase(self) -> None:
        if self._shown:
            self._write(" " * len(self._shown) + "\r")

    def _write(self, line: str) -> None:
        self._shown = line
        print(f"\r{line}", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextlib.contextmanager
def showing(progress: Progress) -> Iterator[Callable[[float], object]]:
    """Gives what to tell the share done."""
    bar = _Bar(0 if progress else _QUIET_SECONDS if progress is None and _is_watched() else math.inf)
    try:
        yield progress if callable(progress) else bar.show
    finally:
        bar.erase()


def run(job: _core.Job, progress: Progress) -> _core.Outcome:
    try:
        work = _threads(os.getpid()).submit(job.run)
    except RuntimeError:  # The main thread has ended, and the pool with it.
        return job.run()
    try:
        with showing(progress) as show:
            done = 0.0
            while not wait([work], 0.05).done:
                show(done := max(done, job.done()))
            outcome = work.result()
            show(1.0)
            return outcome
    except BaseException:
        # A step that cannot stop at once ends in the background, and writes nothing.
        job.cancel()
        wait([work], 1)
        raise
