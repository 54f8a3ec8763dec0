"""Counts the tiles of a map on a Dask cluster, and merges them into one result.

Each tile is one task. The workers need this package, and must see files under the same paths as this
process. The counts come back through Dask.
"""

import argparse
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from distributed import Client, get_client

from . import _core
from ._cluster import BAD_DATA, BAD_USAGE, GATE_MISSED, count_and_merge
from ._errors import Error, GateMissed, UsageError
from ._held import file_behind
from ._request import Source, is_one, options_of
from ._result import Result
from ._spelling import keyword_of

_FOR_MERGE = ("output", "format", "require", "rows", "overwrite", "all", "quiet", "progress")


def assess(
    tiles: Iterable[Source],
    reference: Source,
    *,
    client: Client | None = None,
    retries: int = 2,
    **options: Any,
) -> Result:
    """What `mapacc.assess` would give for the map that `tiles` make up. They must not overlap.

    It takes the same keywords, but for `errors`, `partial` and `picture`. `threads` is for each tile, and 1
    by default. `client` is the current one by default. A tile is tried again `retries` times, unless its
    data is bad.

    >>> from distributed import Client
    >>> with Client(processes=False, dashboard_address=None):
    ...     result = mapacc.dask.assess(["map_a.tif"], "reference.gpkg", field="class")
    >>> f"{result.sample.overall_accuracy.value:.1%}"
    '86.5%'
    """
    options = {key: value for key, value in options.items() if value is not None}
    tiles = list(tiles.values()) if isinstance(tiles, Mapping) else [tiles] if is_one(tiles) else list(tiles)
    tiles = [file_behind(tile) or tile for tile in tiles]
    reference = file_behind(reference) or reference
    counting = {"threads": 1} | {key: value for key, value in options.items() if key not in _FOR_MERGE}
    merging = {key: value for key, value in options.items() if key in _FOR_MERGE}
    return count_and_merge(client or get_client(), tiles, reference, counting, merging, retries)


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="mapacc_dask",
        description=__doc__,
        usage="%(prog)s TILE... --reference FILE --scheduler ADDRESS [OPTIONS] [-- OPTIONS OF mapacc assess]",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("tiles", nargs="+", metavar="TILE", help="rasters that do not overlap")
    add("--reference", required=True, metavar="FILE", help="points, polygons or a raster")
    add("--scheduler", required=True, metavar="ADDRESS", help="as 'dask scheduler' prints it")
    add("--mapacc", metavar="PROGRAM", help="count with this, on workers that lack the Python package")
    add("--retries", type=int, default=2, metavar="N", help="for a tile whose task fails (default: 2)")
    add("--threads", default="1", metavar="N", help="for each tile (default: 1)")
    merging = parser.add_argument_group("options of mapacc merge")
    merging.add_argument("-o", "--output", action="append", default=[], metavar="FILE")
    merging.add_argument("--format")
    merging.add_argument("--require", action="append", default=[], metavar="GATE")
    merging.add_argument("--accept", action="append", default=[], metavar="CODE")
    merging.add_argument("--overwrite", action="store_true")
    merging.add_argument("--all", action="store_true")
    merging.add_argument("-q", "--quiet", action="store_true")

    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end])
    arguments.assess_options = [f"--threads={arguments.threads}", *words[end:][1:]]
    return arguments


def _keywords_of(words: Sequence[str]) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for name, value in _core.commands["assess"].split([os.fsencode(word) for word in words]):
        keyword, text = keyword_of(name), os.fsdecode(value)
        option = options_of("assess").get(keyword)
        if option is None or (keyword in keywords and not option.repeats):
            raise UsageError(f"unexpected argument '{f'--{name}' if name else text}' after '--'.")
        keywords[keyword] = [*keywords.get(keyword, []), text] if option.repeats else text or True
    return keywords


def _drive(arguments: argparse.Namespace) -> Result:
    merging = {
        key: vars(arguments)[key] for key in ("output", "format", "require", "accept", "overwrite", "all")
    }
    merging |= {"quiet": True, "progress": False if arguments.quiet else sys.stderr.isatty()}
    start = [arguments.mapacc, "assess", "--partial=-", "--quiet", *arguments.assess_options, "--"]
    commands = [[*start, tile, arguments.reference] for tile in arguments.tiles if arguments.mapacc]
    counting = _keywords_of(arguments.assess_options)
    with Client(arguments.scheduler) as client:
        if not client.scheduler_info()["workers"]:
            print("mapacc_dask: waiting for a worker to join the cluster", file=sys.stderr)
        return count_and_merge(
            client, arguments.tiles, arguments.reference, counting, merging, arguments.retries, commands
        )


def _say(kind: str, text: str) -> None:
    print(f"mapacc: {kind}: {_core.spell_as_flags(text)}", file=sys.stderr)


def main(words: Sequence[str] | None = None) -> int:
    """The program mapacc_dask. It prints and exits as `mapacc merge` does."""
    arguments = _parse(sys.argv[1:] if words is None else words)
    try:
        outcome = _drive(arguments)._outcome
    except GateMissed as missed:
        outcome = missed.result._outcome
    except (Error, OSError, ValueError) as error:
        _say("error", getattr(error, "_text", "") or str(error))
        return BAD_USAGE if isinstance(error, UsageError) else BAD_DATA
    if "-" in (arguments.output or ["-"]):
        sys.stdout.buffer.write(outcome.render(arguments.format or "text", arguments.all, False))
    for _, text, kind in [] if arguments.quiet else outcome.warnings():
        _say(kind, text)
    for miss in outcome.misses():
        _say("gate missed", miss)
    return GATE_MISSED if outcome.misses() else 0


if __name__ == "__main__":
    sys.exit(main())
