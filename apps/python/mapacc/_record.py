"""A result's JSON as attributes, figures and data frames. Nothing is calculated here."""

import copy
import math
import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from typing import Any, SupportsFloat

import numpy as np

_PARTS_OF_FIGURE = ("value", "se", "low", "high")
_MATRICES = ("matrix", "reference_given_map")
_LISTS_OF_RECORDS = ("results", "dates", "periods", "zones", "pairs", "ties")


@dataclass(frozen=True)
class Figure:
    """A value with its standard error and confidence limits. Each is NaN where there is none.

    It compares and rounds as its value.

    >>> f"{mapacc.Figure(0.72, low=0.692, high=0.746):.1%}"
    '72.0% (69.2% to 74.6%)'
    """

    value: float = math.nan
    se: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Figure) and np.array_equal(astuple(self), astuple(other), equal_nan=True)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self.value < float(other)

    def __le__(self, other: SupportsFloat) -> bool:
        return self.value <= float(other)

    def __gt__(self, other: SupportsFloat) -> bool:
        return self.value > float(other)

    def __ge__(self, other: SupportsFloat) -> bool:
        return self.value >= float(other)

    def __round__(self, digits: int = 0) -> float:
        return round(self.value, digits)

    def __hash__(self) -> int:
        return hash(str(self.value))

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        limits = "" if math.isnan(self.low) else f" ({self.low:{spec}} to {self.high:{spec}})"
        return f"{self.value:{spec}}{limits}"


def pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("Tables need pandas. Without it, use to_dict() or of_class().") from error
    return pandas


def _is_figure(value: object) -> bool:
    return isinstance(value, dict) and "value" in value and value.keys() <= set(_PARTS_OF_FIGURE)


def _number(value: float | None) -> float:
    return math.nan if value is None else float(value)


def _frame(rows: list[dict[str, Any]], index: Any = None) -> Any:
    """A figure gives the columns f1, f1_se, f1_low and f1_high. What is nested deeper is left out."""
    flat: list[dict[str, Any]] = [{} for _ in rows]
    for row, cells in zip(rows, flat):
        for key, value in row.items():
            if _is_figure(value):
                cells.update(
                    {key if part == "value" else f"{key}_{part}": _number(value[part]) for part in value}
                )
            elif not isinstance(value, dict | list):
                cells[key] = math.nan if value is None else value
    return pandas().DataFrame(flat, index)


class Record:
    """An object of a result's JSON, whose keys are its attributes.

    Wherever there is a `sample` and a `map`, `matrix` is the error matrix as counted, and `per_class` is
    that of the map or, without a design, that of the sample.
    """

    def __init__(self, tree: dict[str, Any], classes: list[dict[str, Any]], key: str = "") -> None:
        self._tree = tree
        self._classes = tree.get("classes") or classes
        self._key = key

    def to_dict(self) -> dict[str, Any]:
        """With the keys of the JSON."""
        return copy.deepcopy(self._tree)

    def of_class(self, which: object) -> "Record":
        """All of `per_class` for one class, given by its code or its name."""
        for key in ("label", "name"):
            for position, each in enumerate(self._classes):
                if each[key] == str(which):
                    return Record(self._holder("per_class")._tree["per_class"][position], [], str(which))
        raise KeyError(f"there is no class {which!r}, but: {', '.join(map(str, self._class_keys()))}")

    def __getitem__(self, key: object) -> Any:
        holder = self._holder(str(key))
        return holder._converted(str(key), holder._tree[str(key)])

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        if key in self._holder(key)._tree:
            return self[key]
        if self._tree.get("error"):
            raise AttributeError(f"there is no {key!r}, as the map failed: {self._tree['error']}")
        if isinstance(self._tree.get("sample"), dict) and key in self._tree["sample"]:
            raise AttributeError(f"say whose {key} you mean: .sample.{key} or, with a design, .map.{key}")
        raise AttributeError(f"there is no {key!r}, but: {', '.join(self._keys())}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._tree)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._keys()]

    def __repr__(self) -> str:
        lines = [self._key or type(self).__name__]
        for key, value in self._tree.items():
            nested = f"{self[key]:.4g}" if _is_figure(value) else "..."
            lines.append(f"  {key}: {nested if isinstance(value, dict | list) else value}")
        return "\n".join(lines)

    def _keys(self) -> list[str]:
        shortcuts = [key for key in ("per_class", "matrix") if key in self._holder(key)._tree]
        return list(dict.fromkeys([*self._tree, *shortcuts]))

    def _holder(self, key: str) -> "Record":
        if key not in ("per_class", "matrix") or key in self._tree or not self._tree.get("sample"):
            return self
        part = "map" if key == "per_class" and self._tree.get("map") else "sample"
        return Record(self._tree[part], self._classes, part)

    def _class_keys(self) -> list[Any]:
        """Names where they tell the classes apart, and else codes."""
        labels = [each["label"] for each in self._classes]
        codes = [int(label) if re.fullmatch(r"0|-?[1-9]\d*", label) else label for label in labels]
        names = [each["name"] or code for each, code in zip(self._classes, codes)]
        return names if len(set(names)) == len(names) else codes

    def _axis(self, name: str, size: int) -> Any:
        return pandas().Index(self._class_keys()[:size], name=name)

    def _converted(self, key: str, value: Any) -> Any:
        if _is_figure(value):
            return Figure(**{part: _number(number) for part, number in value.items()})
        if isinstance(value, dict):
            if value and all(isinstance(column, list) for column in value.values()):
                return pandas().DataFrame(value, dtype=float)  # A curve, or a scatter.
            return (
                dict(value)
                if key in ("inputs", "options", "versions", "excluded")
                else Record(value, self._classes, key)
            )
        if not isinstance(value, list):
            return value
        if key in _MATRICES:
            cells = np.array(value).reshape(len(value), len(value))
            cells = cells.astype(float) if cells.dtype == object else cells
            if "score" in self._tree:  # That of a threshold has no classes.
                return cells
            return pandas().DataFrame(
                cells, self._axis("map", len(value)), self._axis("reference", len(value))
            )
        if key == "per_class":
            frame = _frame(value, self._axis("class", len(value)))
            return frame.rename_axis(columns=self._key if self._key in ("map", "sample") else None)
        if key in _LISTS_OF_RECORDS or key == "warnings":
            return [Record(item, self._classes, key) for item in value]
        return _frame(value) if all(isinstance(item, dict) for item in value) else list(value)
