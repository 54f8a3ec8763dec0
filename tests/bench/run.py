"""Times whole processes side by side, checks that all count the same, and prints Markdown tables."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional, Union

import numpy as np
import paths
from inputs import Inputs
from tools import TOOLS, Figures, Tool
from workloads import GROUPS, Workload

MOST_MEGABYTES = 200
ENOUGH_SECONDS = 4  # A tool that has run this long in all is not repeated.


@dataclass
class Runs:
    seconds: list[float] = field(default_factory=list)
    processor_seconds: list[float] = field(default_factory=list)
    megabytes: float = 0
    figures: Figures = field(default_factory=list)


def processor_time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(tool: Tool, runs: Runs, scratch: Path) -> None:
    memory = scratch / "memory"
    before = processor_time_of_children()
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
    runs.processor_seconds.append(processor_time_of_children() - before)
    runs.megabytes = max(runs.megabytes, int(memory.read_text()) * 1024 / 1e6)


def run_in_turns(tools: dict[str, Tool], repeats: int, scratch: Path) -> dict[str, Runs]:
    """So that a noisy moment hits all alike."""
    results = {name: Runs() for name in tools}
    for _ in range(repeats):
        for name, tool in tools.items():
            if sum(results[name].seconds) < ENOUGH_SECONDS:
                run_once(tool, results[name], scratch)
    return results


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
        results = run_in_turns(tools, options.repeats, scratch)
    for name, runs in results.items():
        if key := disagreement(results["mapacc"].figures, runs.figures, job.ties):
            sys.exit(f"{workload.key}: {name} and mapacc disagree on {key}")
    return results


def table_row(workload: Workload, results: dict[str, Runs]) -> list[str]:
    best = {name: min(runs.seconds) for name, runs in results.items()}

    def verdict(text: str, goal: Optional[float], met: bool) -> str:
        return text if goal is None else f"{text} ({goal:g})" if met else f"**{text}** ({goal:g})"

    faster = best.get("numpy", 0) / best["mapacc"]
    of_floor = best["mapacc"] / best.get("floor", np.inf)
    work = {name: min(runs.processor_seconds) for name, runs in results.items()}
    memory = results["mapacc"].megabytes
    return [
        workload.title,
        *(f"{best[name]:.3g}" if name in best else "" for name in TOOLS),
        verdict(f"{faster:.1f}", workload.faster_than_numpy, faster >= (workload.faster_than_numpy or 0))
        if faster
        else "",
        f"{work['numpy'] / work['mapacc']:.1f}" if faster else "",
        verdict(f"{of_floor:.2f}", workload.of_the_floor, of_floor <= (workload.of_the_floor or 0))
        if of_floor
        else "",
        f"{memory:.0f}" if memory < MOST_MEGABYTES else f"**{memory:.0f}**",
    ]


def filled_in(words: Sequence[str], options: argparse.Namespace, scratch: str) -> list[str]:
    program = str(options.build.absolute() / "mapacc")
    return [word.replace(paths.MAPACC, program).replace(paths.SCRATCH, scratch) for word in words]


def front_end_cells(words: Sequence[str], options: argparse.Namespace) -> Iterator[str]:
    """The command's seconds on the clock, and each front end's as a multiple of them."""
    with tempfile.TemporaryDirectory() as folder:
        command = filled_in(words, options, folder)
        seconds = min(run_in_turns({"": Tool(command)}, options.repeats, Path(folder))[""].seconds)
        yield f"{seconds:.2f}"
        for name in options.through:
            script = [sys.executable, str(Path(__file__).with_name("front_ends.py")), name, *command]
            process = subprocess.run(script, capture_output=True, text=True, cwd=folder, check=False)
            if process.returncode:
                sys.exit(f"{name} failed:\n{process.stderr[-2000:]}")
            own = process.stdout.splitlines()[-1]  # QGIS talks as it starts.
            yield f"{float(own) / seconds:.1f}" if own else ""


def front_end_row(path: paths.CodePath, options: argparse.Namespace) -> list[str]:
    inputs = Inputs(options.folder.absolute(), options.seed)
    by_size = [list(front_end_cells(path.command(inputs, size), options)) for size in path.sizes]
    return [path.heading(), *(", ".join(cells) if all(cells) else "" for cells in zip(*by_size))]


def path_row(path: paths.CodePath, options: argparse.Namespace) -> list[str]:
    inputs = Inputs(options.folder, options.seed)
    commands = {"small": path.command(inputs, path.sizes[0]), "large": path.command(inputs, path.sizes[1])}
    if path.beside:
        commands["beside"] = path.beside[1](inputs, path.sizes[1])
    with tempfile.TemporaryDirectory() as folder:
        tools = {name: Tool(filled_in(words, options, folder)) for name, words in commands.items()}
        results = run_in_turns(tools, options.repeats, Path(folder))
    best = {name: min(runs.processor_seconds) for name, runs in results.items()}
    return [
        path.heading(),
        f"{best['small']:.2f}",
        f"{best['large']:.2f}",
        f"{best['large'] / best['beside']:.1f}x {path.beside[0]}" if path.beside else "",
        f"{results['large'].megabytes:.0f}",
        path.goal,
    ]


def print_row(cells: Sequence[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print_row(header)
    print_row(["---"] + ["--:"] * (len(header) - 1))
    for row in rows:
        print_row(row)


def main() -> None:
    groups: dict[str, Sequence[Union[Workload, paths.CodePath]]] = {**GROUPS, **paths.GROUPS}
    known = {**{each.key: [each] for group in groups.values() for each in group}, **groups}
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "workloads", nargs="*", default=["main"], help=f"of: {', '.join(known)} (default: main)"
    )
    parser.add_argument("--without", nargs="+", default=[], choices=["floor", "numpy", "otb", "grass"])
    parser.add_argument(
        "--through", nargs="+", default=[], choices=["python", "qgis"], help="time paths there, once each"
    )
    parser.add_argument("--repeats", type=int, default=7, help="the best run counts")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", type=Path, default=Path("build-bench"), help="for the inputs, about 4 GB")
    parser.add_argument("--build", type=Path, default=Path("build-release"), help="where the programs are")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(known):
        parser.error(f"no such workload: {', '.join(unknown)}")
    chosen = [each for name in options.workloads for each in known[name]]

    if workloads := [each for each in chosen if isinstance(each, Workload)]:
        header = [
            "Workload",
            "mapacc",
            "Floor",
            "numpy",
            "OTB",
            "GRASS",
            "Faster than numpy",
            "In processor time",
            "Of the floor",
            "MB",
        ]
        print_table(header, (table_row(each, measure(each, options)) for each in workloads))
    others = [each for each in chosen if isinstance(each, paths.CodePath)]
    if others and options.through:
        header = [
            "Path, at both sizes",
            "Seconds on the clock",
            *(f"{name}, times that" for name in options.through),
        ]
        print_table(header, (front_end_row(each, options) for each in others))
    elif others:
        header = ["Path, in processor seconds", "Small", "Large", "Large, beside", "MB", "Goal"]
        print_table(header, (path_row(each, options) for each in others))


if __name__ == "__main__":
    main()
