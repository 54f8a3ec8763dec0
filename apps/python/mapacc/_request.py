"""Turns the arguments of a function into a job for the library. All their meaning is the library's."""

import difflib
import functools
import io
import numbers
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core, _tables
from ._errors import UsageError
from ._held import crs_text, file_behind
from ._rasters import PLACING, Rasters
from ._spelling import keyword_of

Source = Any  # A path, an array, a dataset or a data frame.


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
    return _tables.text_of(value) or ("nan" if option.name.endswith("nodata") else "")


def _words(option: _core.Option, value: Any) -> list[str]:
    """As the command line would give the option, once for each."""
    if hasattr(value, "columns") and option.takes_pairs and len(value.columns) == 2:
        value = value.set_index(value.columns[0]).iloc[:, 0]
    if hasattr(value, "items") and (option.takes_pairs or "=" in option.value_name):
        return [_core.pairs_text([(_word(option, key), _word(option, item)) for key, item in value.items()])]
    if option.takes_pairs and isinstance(value, list | tuple | np.ndarray):
        raise TypeError(f"{keyword_of(option.name)}= takes a dict, such as {{1: 0.6, 2: 0.4}}. {option.help}")
    is_list = isinstance(value, Collection | Iterator) and not isinstance(value, Mapping | io.IOBase)
    takes_list = option.repeats or "," in option.value_name
    if is_path(value) or not (is_list and takes_list) or getattr(value, "ndim", 1) == 0:
        return [_word(option, value)]
    words = [_word(option, item) for item in value]
    return words if option.repeats else [",".join(words)]


class Request:
    """The inputs and options of one call."""

    def __init__(self, command: str, keywords: Mapping[str, Any], picture: bool = False) -> None:
        self.job = _core.Job(_core.commands[command], picture)
        self._command = command
        self._keywords = {
            key: value for key, value in keywords.items() if value is not None and key not in PLACING
        }
        self._rasters = Rasters(keywords)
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
                    wanted = "a dict of names by code" if keyword == "legend" else "one input"
                    raise TypeError(f"{keyword}= takes {wanted}, not a {type(value).__name__}.")
                self.add(keyword, value, option.name)
            else:
                for word in self._words_of(option, value):
                    self.job.add(option.name, _encoded(word))
        self._rasters.require_keywords_used()
        self.job.protect(self._rasters.origins)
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
        if role == "partial":
            raise TypeError("merge() takes the files that assess() wrote with partial=.")
        if role == "matrix":
            return _tables.matrix_table(value, name, "rows" in self._keywords)
        if role == "legend":
            return _tables.legend_table(value, name)
        if _tables.is_table(value):
            return _tables.table_of(value, name)
        if role not in ("map", "scores", "reference", "strata"):
            raise TypeError(f"{role}: takes a path or a data frame, not the type {type(value).__name__}.")
        path = file_behind(value)
        return _encoded(path) if path else self._rasters.source(value, role, name)

    def _refuse(self, keyword: str) -> None:
        others = [command for command in _core.commands if keyword in options_of(command)]
        near = difflib.get_close_matches(keyword, [*options_of(self._command), *PLACING], 1)
        hint = f" It is for: {', '.join(others)}." if others else f" Did you mean {near[0]}=?" if near else ""
        raise TypeError(f"{self._command}() takes no keyword {keyword!r}.{hint}")
