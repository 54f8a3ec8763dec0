"""Exceptions and warnings."""

import os
import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import TYPE_CHECKING

from ._spelling import spelt

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """Bad data, or a file that cannot be read or written. The message has the place and the remedy."""

    _text = ""  # With its options marked, where it is the library's.


class UsageError(Error, ValueError):
    """Options that are malformed, missing or contradict each other."""


class Doubt(Error):
    """The result hangs on something that was not said. Its `codes` go into `accept=` to overrule it."""

    codes: list[str]


class GateMissed(Error):
    """A figure is not as good as `require=` asks. The `result` is complete, and its outputs are written."""

    result: "Result"


class MapsFailed(Error):
    """Some maps of a batch could not be assessed. The `result` has the others, and the error of each."""

    result: "Result"


class ResultWarning(UserWarning):
    """Something that the reader of a result should know. Its `code` is stable, and its message is not."""

    code: str


class Note(ResultWarning):
    """Only tells of a choice that was made for you, such as the field that holds the classes."""


def _advice_for_arrays(text: str) -> str:
    """The library's remedies are for files."""
    if not re.search(r"\b(map|reference|scores|strata) array\b", text):
        return ""
    if re.search(r"has no (georeferencing|CRS)", text):
        return " An array takes transform= and crs=, as keywords or in a mapacc.Raster."
    if re.search(r"has \d+ bands", text):
        return " An array has its bands first. For a batch of chips, use mapacc.Accumulator."
    return ""


def error_of(kind: str, text: str, codes: list[str]) -> Error:
    """The exception for one of the library's. The C++ side calls it."""
    error = {"Error": Error, "UsageError": UsageError, "Doubt": Doubt}[kind](
        spelt(text) + _advice_for_arrays(text)
    )
    error._text = text
    if isinstance(error, Doubt):
        error.codes = codes
    return error


def warning_of(code: str, text: str, kind: str) -> ResultWarning:
    warning = (Note if kind == "note" else ResultWarning)(spelt(text))
    warning.code = code
    return warning


def emit(found: Iterable[ResultWarning]) -> None:
    """Blames the caller's line, so that filters by module work."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    for warning in found:
        warnings.warn(warning, stacklevel=level)
