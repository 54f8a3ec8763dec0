"""Data frames and sequences as the library's tables. pandas is used where a value comes from it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import Error, UsageError
from ._held import as_array, crs_text


def is_table(value: object) -> bool:
    return isinstance(value, Mapping) or hasattr(value, "columns") or hasattr(value, "geom_type")


def _is_series(value: object) -> bool:
    return hasattr(value, "factorize") and hasattr(value, "isna")


def _is_default(index: Any) -> bool:
    return (
        type(index).__name__ == "RangeIndex" and index.name is None and list(index) == list(range(len(index)))
    )


def text_of(value: object) -> str:
    """Of a class or another single value. Empty where it is missing."""
    if value is None or value is np.ma.masked or str(type(value).__name__) in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _add_texts(table: _core.Table, name: str, values: Any) -> None:
    try:
        positions, distinct = values.factorize()
    except (AttributeError, TypeError):  # No series, or one of lists.
        known: dict[str, int] = {}
        texts = map(text_of, values.tolist() if values.dtype.kind in "OSU" else values)
        positions = np.fromiter((known.setdefault(text, len(known)) for text in texts), np.int32, len(values))
        distinct = known
    if values.dtype.kind == "M":
        distinct = [str(moment).removesuffix(" 00:00:00").replace(" ", "T") for moment in distinct]
    table.add_texts(name, positions, [text_of(value) for value in distinct])


def _add_column(table: _core.Table, name: str, values: Any, owner: str) -> None:
    if _is_series(values):
        values = values.infer_objects() if hasattr(values, "infer_objects") else values
        if str(values.dtype) == "category" and values.dtype.categories.dtype.kind in "biuf":
            values = values.astype(float if values.hasnans else values.dtype.categories.dtype)
        if values.dtype.kind not in "biuf":
            return _add_texts(table, name, values)
        missing, plain = np.asarray(values.isna()), getattr(values.dtype, "numpy_dtype", values.dtype)
        numbers = values.to_numpy(plain, na_value=0) if missing.any() else values.to_numpy(plain)
    else:
        values = list(values) if isinstance(values, Iterator) else values
        array = as_array(values)
        if array.dtype.kind in "SU" and not isinstance(values, np.ndarray):
            array = np.array(values, object)  # Among texts, numpy would turn NaN into "nan".
        if array.ndim != 1:
            raise Error(f"{owner}: {name} has the shape {array.shape}, but needs one value for each unit.")
        if array.dtype.kind not in "biuf":
            return _add_texts(table, name, array)
        missing, numbers = np.ma.getmaskarray(array), np.ma.getdata(array)
    if numbers.dtype.kind != "f" and not missing.any() and int(numbers.max(initial=0)) < 1 << 63:
        table.add_integers(name, numbers)
    elif numbers.dtype.kind == "f" or abs(numbers.astype(float)).max(initial=0) < 1 << 53:
        table.add_numbers(name, np.where(missing, np.nan, numbers) if missing.any() else numbers)
    else:  # As floats, neighbours among such ids would become one.
        _add_texts(table, name, np.ma.array(numbers.astype(object), mask=missing))


def _set_geometry(table: _core.Table, shapes: Any) -> None:
    table.crs = crs_text(getattr(shapes, "crs", None))
    if hasattr(shapes, "wkb"):  # One shapely geometry.
        table.geometries = [shapes.wkb]
    else:
        each = shapes.to_wkb() if hasattr(shapes, "to_wkb") else [shape and shape.wkb for shape in shapes]
        table.geometries = [shape if isinstance(shape, bytes) else b"" for shape in each]


def table_of_columns(columns: Iterable[tuple[object, Any]], name: str) -> _core.Table:
    table = _core.Table(name)
    for heading, values in columns:
        _add_column(table, text_of(heading), values, name)
    return table


def table_of(value: Any, name: str) -> _core.Table:
    """From a data frame, a dict of columns, or geometries alone."""
    if isinstance(value, Mapping):
        indices = [
            column.index for column in value.values() if _is_series(column) and hasattr(column, "index")
        ]
        if not all(index.equals(indices[0]) for index in indices):
            raise UsageError(
                f"{name}: its series have different indices, so their values may not belong together. Align "
                "them, or give .values of each."
            )
        return table_of_columns(value.items(), name)
    frame = value.to_pandas() if hasattr(value, "to_pandas") else value
    if hasattr(frame, "__len__") and len(frame) == 0:
        raise Error(f"{name}: has no rows. Check how it was filtered.")
    if hasattr(frame, "columns"):
        shapes = frame.geometry if hasattr(getattr(frame, "geometry", None), "to_wkb") else None
        levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
        columns = [
            (heading, column) for heading, column in frame.items() if shapes is None or heading != shapes.name
        ]
        table = table_of_columns(
            [*((level, frame.index.get_level_values(level)) for level in levels), *columns], name
        )
    else:
        shapes, table = frame, _core.Table(name)
    if shapes is not None:
        _set_geometry(table, shapes)
    return table


def matrix_table(value: Any, name: str, rows_given: bool) -> _core.Table:
    """The cells of an array or a data frame, as a sheet would show them."""
    # Such a frame says no more of its rows than an array does, and the library is to ask for them.
    if not hasattr(value, "columns") or (
        _is_default(value.index) and _is_default(value.columns) and not rows_given
    ):
        counts = np.asarray(value)
        if counts.ndim != 2:
            raise Error(f"{name}: has the shape {counts.shape}, but a matrix has rows and columns.")
        return table_of_columns((("", column) for column in counts.T), name)
    columns = list(value.items())
    has_column_of_labels = len(columns) > 0 and columns[0][1].dtype.kind not in "iuf"
    only_counts_rows = (
        _is_default(value.index)
        and not _is_default(value.columns)
        and list(value.index) != list(value.columns)
    )
    if not (has_column_of_labels and value.index.dtype.kind == "i") and not only_counts_rows:
        axes = [text_of(axis.name) for axis in (value.index, value.columns)]
        columns.insert(0, ("\\".join(axes) if any(axes) else "", value.index))
    if _is_default(value.columns) and list(value.index) != list(value.columns):
        columns = [("", column) for _, column in columns]
    return table_of_columns(columns, name)


def legend_table(value: Any, name: str) -> _core.Table:
    """From a data frame, or from codes with a name or with a name and a colour."""
    if hasattr(value, "columns"):
        return table_of(value, name)
    rows = [
        (code, *(entry if isinstance(entry, tuple | list) else [entry]), "") for code, entry in value.items()
    ]
    return table_of_columns(
        zip(("code", "name", "colour"), (np.array(column, object) for column in zip(*rows))), name
    )
