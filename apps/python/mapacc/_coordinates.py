"""Where an xarray DataArray lies."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ._errors import Error
from ._held import Transform


_AXIS_NAMES = {"X": ("x", "lon", "longitude", "easting"), "Y": ("y", "lat", "latitude", "northing")}


def spatial_dimensions(array: Any) -> tuple[Hashable | None, Hashable | None]:
    """Those of a DataArray's rows and columns, where it says which they are."""

    def find(axis: str) -> Hashable | None:
        for name in array.dims:
            if str(name).lower() in _AXIS_NAMES[axis] or array[name].attrs.get("axis") == axis:
                return name  # type: ignore[no-any-return]
        return None

    return find("Y"), find("X")


def grid_mapping(array: Any) -> dict[str, Any]:
    """The attributes of the coordinate in which rioxarray and CF keep the CRS."""
    name = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping", "spatial_ref"))
    return dict(array.coords[name].attrs) if name in array.coords else {}


def crs_of_coordinates(array: Any) -> Any:
    mapping = grid_mapping(array)
    stated = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    # As in a netCDF file, axes of latitude and longitude are a CRS.
    axes = [str(name).lower()[:3] for name in spatial_dimensions(array)]
    return stated or (4326 if axes == ["lat", "lon"] else None)


def transform_of_coordinates(array: Any, name: str) -> Transform | None:
    """For a DataArray that ends in rows and columns.

    Its coordinates decide: slicing and coarsening leave the transform that it stores out of date.
    """
    stored = [float(word) for word in grid_mapping(array).get("GeoTransform", "").split()] or None
    rows, columns = array.dims[-2:]
    if "xc" in array.coords and "yc" in array.coords:  # As rioxarray has a rotated grid.
        x, y = (array[coordinate].transpose(rows, columns).values for coordinate in ("xc", "yc"))
    elif None not in spatial_dimensions(array) and rows in array.coords and columns in array.coords:
        x, y = array[columns].values[None, :], array[rows].values[:, None]
    elif stored:
        raise Error(
            f"{name}: has a CRS but no coordinates, so a slice of it would not know its place. Open it with "
            "coordinates, or give mapacc.Raster(array, transform=...)."
        )
    else:
        return None
    x, y = np.broadcast_arrays(x, y)
    along_x, along_y = _fit(x, stored and stored[:3], name), _fit(y, stored and stored[3:], name)
    return (*along_x, *along_y)


def _fit(centres: Any, stored: list[float] | None, name: str) -> Transform:
    """One coordinate at the corner, and its steps along a row and down a column."""
    height, width = centres.shape
    if 1 in centres.shape and not stored:
        raise Error(f"{name}: one coordinate tells no pixel size. Give mapacc.Raster(array, transform=...).")
    row, column = centres[0].astype(float), centres[:, 0].astype(float)
    _, *known = stored or (0, 0, 0)
    across = (row[-1] - row[0]) / (width - 1) if width > 1 else known[0]
    down = (column[-1] - column[0]) / (height - 1) if height > 1 else known[1]
    step = max(abs(across), abs(down))
    rounding = min(4 * float(np.spacing(abs(centres[[0, -1]][:, [0, -1]]).max())), 0.2 * step)

    def misfit(corner: float, across: float, down: float) -> float:
        first = corner + (across + down) / 2
        apart = np.append(first + across * np.arange(width) - row, first + down * np.arange(height) - column)
        return float(abs(apart).max())

    # The stored numbers are exact, where they still hold.
    fitted = (row[0] - (across + down) / 2, across, down)
    for candidate in [stored, (row[0] - sum(known) / 2, *known)] if stored else []:
        if misfit(*candidate) <= rounding:
            return tuple(candidate)
    if not misfit(*fitted) <= max(rounding, 0.01 * step):
        raise Error(f"{name}: its coordinates are not evenly spaced. Put it on a regular grid.")
    return fitted
