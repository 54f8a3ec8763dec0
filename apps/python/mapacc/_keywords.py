"""Gives a function the signature and the help of its command's options."""

import inspect
import textwrap
from collections.abc import Callable
from typing import TypeVar

from . import _core
from ._rasters import PLACING
from ._request import options_of
from ._spelling import respelt

Function = TypeVar("Function", bound=Callable[..., object])

# What Python has otherwise than the command line.
_OWN_HELP = {
    "transform": "An Affine, or GDAL's six numbers, for the arrays that have none.",
    "crs": "Their CRS, as an EPSG code, a text or an object of pyproj or rasterio.",
    "nodata": "The value that means no data in an array that is a map.",
    "output": "A file to write the result to, or a list of them, as Result.save() does.",
    "format": "That of the outputs, if not by their extensions.",
    "quiet": "No warnings, and no progress bar. The result still lists its warnings.",
    "progress": "True or False for the bar, or a function that gets the share done. Default: a bar for long "
    "work in a terminal or a notebook.",
    "require": "Raise GateMissed unless a figure is good enough, as in 'overall_accuracy.low>=0.85'.",
}


def _describe(keyword: str, option: _core.Option | None) -> str:
    kind = ""
    if option is not None:
        kinds = ["bool"] * (not option.value_name) + [repr(choice) for choice in option.choices]
        kinds += ["dict", "path"] * option.takes_pairs + ["path", "data in memory"] * option.takes_input
        kind = " : " + " or ".join(kinds) if kinds else ""
    text = _OWN_HELP.get(keyword) or respelt(option.help if option else "").replace(
        "Can be repeated", "Or a list"
    )
    return f"    {keyword}{kind}\n" + textwrap.fill(
        text, 100, initial_indent=" " * 8, subsequent_indent=" " * 8
    )


def with_options(function: Function) -> Function:
    """For a function that has a command's name, and ends in **options."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    options = options_of(function.__name__)
    keywords = [*(PLACING if "band" in options else ()), *options]
    keywords = [keyword for keyword in keywords if keyword not in signature.parameters]
    added = [inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=None) for keyword in keywords]
    function.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
    lines = [_describe(keyword, options.get(keyword)) for keyword in keywords]
    function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "\nKeywords:", *lines])
    return function
