"""Counts tiles on the workers of a Dask cluster, and merges the counts here."""

import functools
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from distributed import Client, as_completed

from . import _core, _running
from ._commands import run
from ._data_arrays import is_data_array
from ._errors import Error, UsageError
from ._request import Request, Source, is_one, is_path, options_of
from ._result import Result

BAD_DATA, BAD_USAGE, GATE_MISSED = 1, 2, 3


def _count(tile: Source, name: str, shared: tuple[Source, Mapping[str, Any]]) -> bytes | Error:
    """Runs on a worker. An error in the data is returned, as no other try would mend it."""
    reference, options = shared
    try:
        operands = {"map": {name: tile}, "reference": reference}
        return run(Result, "assess", operands, {**options, "partial": "-", "quiet": True})._json
    except Error as error:
        return error


def _absolute(value: Any, option: _core.Option | None = None) -> Any:
    """A worker has a current folder of its own."""
    if isinstance(value, list | tuple) and not is_one(value):
        return [_absolute(each, option) for each in value]
    is_file = (
        is_path(value) and (option is None or option.names_file(os.fsencode(value))) and os.path.exists(value)
    )
    return os.path.abspath(value) if is_file else value


def _files_in(value: Any) -> list[bytes]:
    if isinstance(value, list | tuple) and not is_one(value):
        return [path for each in value for path in _files_in(each)]
    value = getattr(value, "encoding", {}).get("source") if is_data_array(value) else value
    return [os.fsencode(value)] if is_path(value) and os.path.exists(value) else []


def _check(
    merging: Mapping[str, Any], counting: Mapping[str, Any], inputs: Sequence[bytes], missing: str
) -> None:
    """Options and outputs are checked before any input is read: so, with a missing one, just those are."""
    Request("assess", counting)
    try:
        run(Result, "merge", {"partial": missing}, merging, protected=inputs)
    except Error as error:
        if missing not in str(error):
            raise


def count_and_merge(
    client: Client,
    tiles: Sequence[Source],
    reference: Source,
    counting: Mapping[str, Any],
    merging: Mapping[str, Any],
    retries: int,
    commands: Sequence[Sequence[str]] = (),
) -> Result:
    """`commands` count the tiles in place of this package."""
    for keyword in {"errors", "partial"} & counting.keys():
        raise UsageError(f"{keyword}= cannot go with tiles on a cluster. Drop it.")
    counting = {key: _absolute(value, options_of("assess").get(key)) for key, value in counting.items()}
    inputs = _files_in([*tiles, reference, *counting.values()])
    with tempfile.TemporaryDirectory(prefix="mapacc-") as folder:
        _check(merging, counting, inputs, os.path.join(folder, "missing"))
        # Dask would look into plain arguments, and take a tuple or a text for one of its tasks. None is pure,
        # as a file may have changed since an earlier run.
        submit = functools.partial(client.submit, pure=False, retries=retries)
        names = [
            os.fsdecode(tile) if is_path(tile) else f"tile {number}" for number, tile in enumerate(tiles, 1)
        ]
        if commands:
            start = functools.partial(subprocess.run, cwd=os.getcwd(), capture_output=True, check=True)
            futures = [submit(functools.partial(start, command)) for command in commands]
        else:
            shared = submit(functools.partial(tuple, (_absolute(reference), counting)))
            futures = [
                submit(functools.partial(_count, _absolute(tile), name), shared)
                for tile, name in zip(tiles, names)
            ]
        paths = [os.path.join(folder, f"{number}.json") for number, _ in enumerate(names, 1)]
        try:
            with _running.showing(False if merging.get("quiet") else merging.get("progress")) as show:
                _gather(futures, names, paths, show)
        finally:
            client.cancel(futures)
        try:
            return run(Result, "merge", {"partial": paths}, {**merging, "progress": False}, protected=inputs)
        except Error as error:
            for path, name in zip(paths, names):  # The user has never seen those files.
                error.args = (str(error).replace(path, f"the count of {name}"),)
                error._text = error._text.replace(path, f"the count of {name}")
            raise


def _gather(
    futures: Sequence[Any], names: Sequence[str], paths: Sequence[str], show: Callable[[float], object]
) -> None:
    positions = {future.key: position for position, future in enumerate(futures)}
    for done, future in enumerate(as_completed(futures), 1):
        position = positions[future.key]
        try:
            counted = future.result()
        except subprocess.CalledProcessError as failure:
            message = failure.stderr.decode(errors="replace").removeprefix("mapacc: error: ").strip()
            kind = UsageError if failure.returncode == BAD_USAGE else Error
            raise kind(
                message or f"{names[position]}: mapacc ended with status {failure.returncode}."
            ) from None
        except Exception as error:
            raise Error(f"{names[position]} could not be counted on a worker: {error}") from error
        if isinstance(counted, Error):
            raise counted
        with open(paths[position], "wb") as file:
            file.write(getattr(counted, "stdout", counted))
        future.release()
        show(done / len(futures))
