"""Turns the arguments of a function into a job for the library. All their meaning is the library's."""

import difflib
import functools
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core, _rasters, _tables
from ._errors import UsageError
from ._placement import crs_text
from ._spelling import keyword_of

Source = Any  # A path, an array, a dataset or a data frame.
PLACING = ("transform", "crs", "nodata")


@functools.cache
def options_of(command: str) -> dict[str, _core.Option]:
    """By keyword."""
    return {
        keyword_of(option.name): option
        for option in _core.commands[command].options()
        if option.name != "help"
    }


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def is_one(value: Any) -> bool:
    """Whether it is one input, and not a collection of several."""
    if isinstance(value, list | tuple):
        return len(value) > 0 and isinstance(value[0], list | tuple | numbers.Number)
    return (
        is_path(value)
        or hasattr(value, "shape")
        or _tables.is_table(value)
        or not isinstance(value, Iterable)
    )


def _encoded(text: Any) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} holds a null character. Remove it.")
    return encoded


def _word(option: _core.Option, value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    if option.name.endswith("-crs"):
        return crs_text(value)
    if hasattr(value, "item") and np.ndim(value) == 0:
        value = np.asarray(value)[()]
    if not isinstance(value, numbers.Real | np.bool_ | str):
        raise TypeError(f"{keyword_of(option.name)}= takes no {type(value).__name__} here. {option.help}")
    return _tables.text_of(value) or "nan"


def _words(option: _core.Option, value: Any) -> list[str]:
    """As the command line would give the option, once for each."""
    if hasattr(value, "columns") and option.takes_pairs and len(value.columns) == 2:
        value = value.set_index(value.columns[0]).iloc[:, 0]
    if hasattr(value, "items") and (option.takes_pairs or "=" in option.value_name):
        return [_core.pairs_text([(_word(option, key), _word(option, item)) for key, item in value.items()])]
    if (
        is_path(value)
        or option.name.endswith("-crs")
        or not isinstance(value, Iterable)
        or getattr(value, "ndim", 1) == 0
    ):
        return [_word(option, value)]
    if option.takes_pairs or hasattr(value, "keys") and not hasattr(value, "factorize"):
        wanted = "a dict, such as {'forest': 0.6, 'water': 0.4}" if option.takes_pairs else "no dict"
        raise TypeError(f"{keyword_of(option.name)}= takes {wanted}. {option.help}")
    words = [_word(option, item) for item in value]
    return words if option.repeats else [",".join(words)]


class Request:
    """The inputs and options of one call."""

    def __init__(self, command: str, keywords: Mapping[str, Any], picture: bool = False) -> None:
        self.job = _core.Job(_core.commands[command], picture)
        self._command = command
        self._keywords = {keyword: value for keyword, value in keywords.items() if value is not None}
        self._placing = {
            keyword: self._keywords.pop(keyword) for keyword in PLACING if keyword in self._keywords
        }
        self._unused = set(self._placing)
        self._shapes: set[tuple[int, ...]] = set()
        for keyword in keywords:
            if keyword not in PLACING and keyword not in options_of(command):
                self._refuse(keyword)

    def add(self, role: str, value: Source, option: str = "") -> None:
        """Adds one input or several, as operands or to an option. Of maps, a dict gives the names."""
        if role in ("map", "matrix") and isinstance(value, Mapping):
            named = [(str(name), each) for name, each in value.items()]
        else:
            all = [value] if is_one(value) else list(value)
            named = [
                (self._name(role, each, number if len(all) > 1 else 0), each)
                for number, each in enumerate(all, 1)
            ]
        for name, each in named:
            self.job.add(option, self._input(role, each, name))

    def finish(self) -> _core.Job:
        for keyword, value in self._keywords.items():
            option = options_of(self._command)[keyword]
            if option.takes_input:
                if not option.repeats and not is_one(value):
                    raise TypeError(f"{keyword}= takes one input, not a {type(value).__name__} of them.")
                self.add(keyword, value, option.name)
            else:
                for word in self._words_of(option, value):
                    self.job.add(option.name, _encoded(word))
        for keyword in self._unused:
            instead = "map_nodata= or reference_nodata=" if keyword == "nodata" else "mapacc.Raster"
            raise UsageError(f"{keyword}= describes a plain array, and there is none here. Use {instead}.")
        return self.job

    @staticmethod
    def _words_of(option: _core.Option, value: Any) -> Iterator[str]:
        if option.value_name:
            yield from _words(option, value)
        elif not isinstance(value, bool | np.bool_):
            raise TypeError(f"{keyword_of(option.name)}= is True or False, not {value!r}.")
        elif value:
            yield ""

    @staticmethod
    def _name(role: str, value: Source, number: int) -> str:
        kind = "table" if role == "matrix" or role == "legend" or _tables.is_table(value) else "array"
        return " ".join(dict.fromkeys([role, kind])) + (f" {number}" if number else "")

    def _input(self, role: str, value: Source, name: str) -> bytes | _core.RasterSource | _core.Table:
        if is_path(value):
            return _encoded(value)
        if role in ("matrix", "legend"):
            return (_tables.matrix_table if role == "matrix" else _tables.legend_table)(value, name)
        if _tables.is_table(value):
            return _tables.table_of(value, name)
        if path := _rasters.file_behind(value):
            return _encoded(path)
        return _rasters.raster_source(self._placed(role, value) if _rasters.is_bare(value) else value, name)

    def _placed(self, role: str, array: Any) -> _rasters.Raster:
        """transform= and crs= are for every plain array, and nodata= is for those of maps."""
        own = {
            key: value for key, value in self._placing.items() if key != "nodata" or role in ("map", "scores")
        }
        self._unused -= own.keys()
        self._shapes.add(tuple(np.shape(array)[-2:]))
        if "transform" in own and len(self._shapes) > 1:
            raise UsageError(
                f"transform= cannot be that of arrays of the shapes {sorted(self._shapes)}. Give each its "
                "own, as mapacc.Raster(array, transform=..., crs=...)."
            )
        return _rasters.Raster(array, **own)

    def _refuse(self, keyword: str) -> None:
        others = [command for command in _core.commands if keyword in options_of(command)]
        near = difflib.get_close_matches(keyword, [*options_of(self._command), *PLACING], 1)
        hint = f" It is for: {', '.join(others)}." if others else f" Did you mean {near[0]}=?" if near else ""
        raise TypeError(f"{self._command}() takes no keyword {keyword!r}.{hint}")
