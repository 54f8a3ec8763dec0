"""Times the Python package beside numpy and scikit-learn, checks that all count the same, and prints a table.

Run it with the build's folder `python` on PYTHONPATH. It reads peak memory as Linux gives it.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask.array
import mapacc
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix

Array = NDArray[Any]
CLASSES = 10
ENOUGH_SECONDS = 3  # A tool that has run this long in all is not repeated.


def landscape(side: int, dtype: str, noise: bool, random: np.random.Generator) -> tuple[Array, Array]:
    """A prediction and its truth: fields of 50 pixels with 5% of speckle, or else no pattern at all."""
    patch = 1 if noise else 50
    fields = random.integers(0, CLASSES, (-(-side // patch),) * 2, np.uint8)
    truth = fields.repeat(patch, 0).repeat(patch, 1)[:side, :side].astype(dtype)
    wrong = random.integers(0, 100, truth.shape, np.uint8) < (20 if noise else 5)
    return np.where(wrong, random.integers(0, CLASSES, truth.shape, np.uint8), truth).astype(dtype), truth


def by_bincount(prediction: Array, truth: Array) -> Array:
    # In the arrays' own type, which is fastest, and holds the 100 pairs.
    return np.bincount((prediction * CLASSES + truth).ravel(), minlength=CLASSES**2).reshape(CLASSES, -1)


def by_scikit_learn(prediction: Array, truth: Array) -> Array:
    return np.asarray(confusion_matrix(prediction.ravel(), truth.ravel()))


def megabytes(field: str) -> float:
    found = re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else np.nan


def memory_of(work: Callable[[], object]) -> float:
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = megabytes("VmRSS")
    work()
    return megabytes("VmHWM") - before


def best_times(tools: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """In turns, so that a noisy moment hits all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in tools}
    for _ in range(repeats):
        for name, work in tools.items():
            if sum(seconds[name]) < ENOUGH_SECONDS:
                start = time.perf_counter()
                work()
                seconds[name].append(time.perf_counter() - start)
    return {name: min(each) for name, each in seconds.items()}


def row(
    title: str,
    pair: tuple[Array, Array],
    work: Callable[[], Any],
    counts: Callable[[], Any],
    options: argparse.Namespace,
) -> str:
    memory = memory_of(work)
    if not np.array_equal(counts().matrix, by_bincount(*pair)):
        raise SystemExit(f"{title}: mapacc and numpy disagree")
    tools = {"mapacc": work, "bincount": lambda: by_bincount(*pair)}
    if not options.without_sklearn:
        tools["sklearn"] = lambda: by_scikit_learn(*pair)
    best = best_times(tools, 200 if pair[0].size < 1e6 else 5)
    leads = [f"{best[name] / best['mapacc']:.1f}" if name in best else "" for name in ("bincount", "sklearn")]
    return f"| {title} | {1000 * best['mapacc']:.3g} | {' | '.join(leads)} | {memory:.0f} |"


def rows(options: argparse.Namespace) -> Iterator[str]:
    random, side = np.random.default_rng(options.seed), options.side
    for dtype, noise in [("uint8", False), ("uint8", True), ("int64", False), ("int64", True)]:
        kind = f"{dtype}{', noise' * noise}"
        pair = landscape(side, dtype, noise, random)
        forms = {"": pair}
        if dtype == "uint8" and not noise:
            forms[", transposed"] = pair[0].T, pair[1].T
            forms[", masked"] = np.ma.array(pair[0], mask=pair[0] == CLASSES), pair[1]
            forms[", Dask"] = dask.array.from_array(pair[0], 2048, name=False), pair[1]
        for form, held in forms.items():

            def assess() -> Any:
                return mapacc.assess(*held, quiet=True)

            yield row(f"`assess`, {side:,}², {kind}{form}", pair, assess, assess, options)

        chip = landscape(512, dtype, noise, random)
        total = mapacc.Accumulator(quiet=True)
        yield row(f"`update`, 512², {kind}", chip, lambda: total.update(*chip), total.result, options)

    pair = landscape(side // 10, "int64", True, random)

    def labels() -> Any:
        return mapacc.labels(map=pair[0].ravel(), reference=pair[1].ravel(), quiet=True)

    yield row(f"`labels`, {pair[0].size:,} units", pair, labels, labels, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--without-sklearn", action="store_true", help="it takes most of the time")
    options = parser.parse_args()
    print("| Workload | Milliseconds | Faster than `bincount` | Than scikit-learn | MB beyond the arrays |")
    print("|---|--:|--:|--:|--:|")
    for line in rows(options):
        print(line, flush=True)


if __name__ == "__main__":
    main()
