"""Times whole processes side by side, checks that all count the same, and prints a Markdown table."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

import numpy as np
from inputs import Inputs
from tools import TOOLS, Figures, Tool
from workloads import GROUPS, Workload

MOST_MEGABYTES = 200
ENOUGH_SECONDS = 4  # A tool that has run this long in all is not repeated.


@dataclass
class Runs:
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0
    figures: Figures = field(default_factory=list)


def run_once(tool: Tool, runs: Runs, scratch: Path) -> None:
    memory = scratch / "memory"
    with open(scratch / "output", "w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", str(memory), *tool.command],
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        runs.seconds.append(time.perf_counter() - start)
        if process.returncode:
            sys.exit(f"{tool.command[0]} failed:\n{process.stderr[-2000:]}")
        output.seek(0)
        runs.figures = runs.figures or tool.figures(output.read())
    runs.megabytes = max(runs.megabytes, int(memory.read_text()) * 1024 / 1e6)


def counts_apart(ours: list[list[int]], theirs: list[list[int]]) -> int:
    first, second = (Counter({(row, column): n for row, column, n in cells}) for cells in (ours, theirs))
    return max((first - second).total(), (second - first).total())


def disagreement(ours: Figures, theirs: Figures, ties: int) -> Optional[str]:
    for own, other in zip(ours, theirs, strict=bool(theirs)):
        for key, value in other.items():
            if key == "cells":
                agree = counts_apart(own[key], value) <= ties
            else:
                agree = np.allclose(own[key], value, rtol=1e-4, atol=0)
            if not agree:
                return key
    return None


def measure(workload: Workload, options: argparse.Namespace) -> dict[str, Runs]:
    job = workload.make(Inputs(options.folder, options.seed))
    names = ["mapacc", "floor", *(["numpy"] if job.numpy else []), *workload.rivals]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tools = {
            name: TOOLS[name](job, options.build, scratch) for name in names if name not in options.without
        }
        results = {name: Runs() for name in tools}
        # In turns, so that a noisy moment hits all alike.
        for _ in range(options.repeats):
            for name, tool in tools.items():
                if sum(results[name].seconds) < ENOUGH_SECONDS:
                    run_once(tool, results[name], scratch)
    for name, runs in results.items():
        if key := disagreement(results["mapacc"].figures, runs.figures, job.ties):
            sys.exit(f"{workload.key}: {name} and mapacc disagree on {key}")
    return results


def table_row(workload: Workload, results: dict[str, Runs]) -> list[str]:
    best = {name: min(runs.seconds) for name, runs in results.items()}

    def verdict(text: str, goal: Optional[float], met: bool) -> str:
        return text if goal is None else f"{text} ({goal:g})" if met else f"**{text}** ({goal:g})"

    faster = best.get("numpy", 0) / best["mapacc"]
    of_floor = best["mapacc"] / best["floor"]
    memory = results["mapacc"].megabytes
    return [
        workload.title,
        *(f"{best[name]:.3g}" if name in best else "" for name in TOOLS),
        verdict(f"{faster:.1f}", workload.faster_than_numpy, faster >= (workload.faster_than_numpy or 0))
        if faster
        else "",
        verdict(f"{of_floor:.2f}", workload.of_the_floor, of_floor <= (workload.of_the_floor or 0)),
        f"{memory:.0f}" if memory < MOST_MEGABYTES else f"**{memory:.0f}**",
    ]


def print_row(cells: Sequence[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    known = {**{each.key: [each] for group in GROUPS.values() for each in group}, **GROUPS}
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", default=["main"], help=f"of: {', '.join(known)} (default: main)"
    )
    parser.add_argument("--without", nargs="+", default=[], choices=["numpy", "otb", "grass"])
    parser.add_argument("--repeats", type=int, default=7, help="the best run counts")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=Path("build-bench"), help="for the inputs, about 3 GB")
    parser.add_argument("--build", type=Path, default=Path("build-release"), help="where the programs are")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(known):
        parser.error(f"no such workload: {', '.join(unknown)}")
    workloads = [workload for name in options.workloads for workload in known[name]]
    for workload in workloads:
        workload.make(Inputs(options.folder, options.seed))

    header = [
        "Workload",
        "mapacc",
        "Floor",
        "numpy",
        "OTB",
        "GRASS",
        "Faster than numpy",
        "Of the floor",
        "MB",
    ]
    print_row(header)
    print_row(["---"] + ["--:"] * (len(header) - 1))
    for workload in workloads:
        print_row(table_row(workload, measure(workload, options)))


if __name__ == "__main__":
    main()
