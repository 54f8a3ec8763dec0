"""Runs a command line through the Python package or QGIS, and prints the seconds that the call took.

Usage: front_ends.py python|qgis PROGRAM COMMAND [ARGUMENT...]

Python gets its inputs in memory, and QGIS as layers. Loading those is not timed. The last line is empty where
the front end has no such job.
"""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Union

ROOT = Path(__file__).resolve().parents[2]
FLAGS = ("--pool", "--overwrite")

Call = Optional[Callable[[], object]]


@dataclass
class CommandLine:
    program: str
    command: str
    operands: list[str]
    options: dict[str, Union[str, bool]]  # By keyword.


def parse(program: str, command: str, *arguments: str) -> CommandLine:
    line, words = CommandLine(program, command, [], {}), iter(arguments)
    for word in words:
        if word.startswith("-"):
            keyword = "output" if word == "-o" else word[2:].replace("-", "_")
            line.options[keyword] = word in FLAGS or next(words)
        else:
            line.operands.append(word)
    return line


def in_memory(value: Any) -> Any:
    import geopandas
    import mapacc
    import pandas
    import rasterio

    suffix = Path(str(value)).suffix
    if suffix == ".tif":
        with rasterio.open(value) as file:
            pixels = file.read(1) if file.count == 1 else file.read()
            return mapacc.Raster(pixels, transform=file.transform, crs=file.crs)
    readers = {".gpkg": geopandas.read_file, ".csv": pandas.read_csv}
    return readers[suffix](value) if suffix in readers else value


def through_python(line: CommandLine) -> Call:
    sys.path.insert(0, str(Path(line.program).parent / "python"))
    import mapacc

    written = line.options.pop("format", "json")
    options = {
        keyword: value if keyword in ("output", "errors") else in_memory(value)
        for keyword, value in line.options.items()
    }
    operands = [in_memory(operand) for operand in line.operands]
    if line.command in ("batch", "compare", "change"):
        operands = [operands if len(operands) > 1 else operands[0]]
    return lambda: getattr(mapacc, line.command)(*operands, quiet=True, **options).render(written)


def algorithm_for(line: CommandLine) -> tuple[str, dict[str, Any]]:
    """Its name, and the parameters that take the operands."""
    if Path(line.operands[0]).is_dir():
        pooled = line.options.pop("pool", False)
        names = ["PREDICTIONS"] if pooled else ["FIRST", "SECOND"]
        return "masks" if pooled else "comparemasks", dict(zip(names, line.operands))
    if line.command in ("compare", "change"):
        return line.command, {"MAPS": line.operands}
    first = {"labels": "REFERENCE", "scores": "SCORES"}.get(line.command, "MAP")
    second = "LATER" if line.command in ("areas", "sample") else "REFERENCE"
    return line.command, dict(zip([first, second], line.operands))


def through_qgis(line: CommandLine) -> Call:
    sys.path[:0] = [str(ROOT / "tests/cli"), str(ROOT / "tests/qgis")]
    import desktop
    import scene

    desktop.load_plugin(ROOT / "apps/qgis", Path(line.program))
    name, parameters = algorithm_for(line)
    algorithm = scene.algorithm(name)
    if algorithm is None:
        return None
    line.options.pop("format", None)
    extra = []
    for keyword, value in line.options.items():
        key = "POINTS" if (name, keyword) == ("sample", "output") else keyword.upper()
        if keyword == "errors" and str(value).endswith(".tif"):
            key = "ERROR_RASTER"
        definition = algorithm.parameterDefinition(key)
        if definition is None or definition.type() in ("enum", "matrix"):
            extra.append(f'"--{keyword.replace("_", "-")}={value}"')
        else:
            parameters[key] = str(value).split(",") if key == "FIELDS" else value
    if Path(parameters.get("REFERENCE", "")).suffix in (".tif", ".png"):
        parameters["REFERENCE_RASTER"] = parameters.pop("REFERENCE")
    return lambda: scene.process(name, **{"ERRORS": None, **parameters}, EXTRA=" ".join(extra))


FRONT_ENDS = {"python": through_python, "qgis": through_qgis}

if __name__ == "__main__":
    call = FRONT_ENDS[sys.argv[1]](parse(*sys.argv[2:]))
    start = time.perf_counter()
    if call:
        call()
    print(time.perf_counter() - start if call else "", flush=True)
    os._exit(0)  # QGIS 3.22 may crash as Python takes it apart.
