"""An xarray DataArray as a raster, with the attributes that rioxarray and CF give it."""

from typing import Any

import numpy as np

from . import _coordinates
from ._blocks import Blocks
from ._errors import Error
from ._held import Held, held_by_array, in_bands

_NODATA_KEYS = ("_FillValue", "missing_value", "nodata")


def is_data_array(value: object) -> bool:
    return hasattr(value, "dims") and hasattr(value, "coords") and hasattr(value, "variable")


def upright(array: Any) -> Any:
    """With rows and columns last, and no other dimension of one."""
    rows, columns = _coordinates.spatial_dimensions(array)
    if rows is not None and columns is not None:
        array = array.transpose(..., rows, columns)
    return array.squeeze([other for other in array.dims[:-2] if array.sizes[other] == 1])


def held_by_data_array(given: Any, name: str, placed: bool, nodata_option: str | None) -> Held:
    """It is not asked for its place where it is `placed`, nor for nodata without an option to advise."""
    array = upright(given)
    if array.chunks is not None or array.variable._in_memory or array.ndim not in (2, 3):
        held = held_by_array(array.data, name)
    else:  # Still in its file.
        shape, lazy = (1, *array.shape)[-3:], array.variable
        held = Held(Blocks(shape, array.dtype, lambda *at: in_bands(lazy[at[-lazy.ndim :]].values, name)))
    held.transform = None if placed else _coordinates.transform_of_coordinates(array, name)
    held.crs = _coordinates.crs_of_coordinates(array)
    held.descriptions = _band_names(array)
    held.origin = array.encoding.get("source")
    if array.dtype == bool:  # It comes of a comparison, for which no attribute holds.
        return held
    held.units = array.attrs.get("units", "")
    held.scales, held.offsets = _scaling(array, name)
    held.nodata = _nodata(given, held.pixels, name, nodata_option) if nodata_option else None
    return held


def _is_computed(array: Any) -> bool:
    """Arithmetic may keep the attributes that a reader gave, whether or not they hold, but no encoding."""
    return "scale_factor" in array.attrs and not array.encoding.keys() & {"source", "dtype", "rasterio_dtype"}


def _scaling(array: Any, name: str) -> tuple[float, float]:
    facts = array.attrs
    if any(len(set(facts.get(several, ()))) > 1 for several in ("scales", "offsets")):
        raise Error(f"{name}: its bands have different scales. Open it with mask_and_scale=True.")
    scaling = facts.get("scale_factor", 1), facts.get("add_offset", 0)
    if scaling != (1, 0) and _is_computed(array):
        raise Error(
            f"{name}: was computed from an array with the scale {scaling[0]:g} and the offset "
            f"{scaling[1]:g}, which may or may not still apply. Open that with mask_and_scale=True or, if "
            "the values are final, call .attrs.clear() on this one."
        )
    return scaling


def _may_hold(pixels: Any, value: float) -> bool:
    if isinstance(pixels, Blocks):
        return True
    return any((pixels[:, top : top + 64] == value).any() for top in range(0, pixels.shape[1], 64))


def _nodata(array: Any, pixels: Any, name: str, option: str) -> float | None:
    stated = [array.attrs[key] for key in _NODATA_KEYS if key in array.attrs]
    if hasattr(array, "rio") and array.rio.nodata not in (None, *stated[:1]):  # From rio.set_nodata().
        stated = [array.rio.nodata]
    values = sorted({float(value) for each in stated for value in np.ravel(each) if not np.isnan(value)})
    if len(values) > 1:
        raise Error(f"{name}: has several nodata values. Give them as {option}={values}.")
    if values and _is_computed(array) and _may_hold(pixels, values[0]):
        raise Error(
            f"{name}: was computed from an array whose nodata value was {values[0]:g}, which may be data "
            f'now. Give {option}={values[0]:g} if it is not, and {option}="none" if it is.'
        )
    return values[0] if values else None


def _band_names(array: Any) -> Any:
    dimension = array.dims[0] if array.ndim == 3 else "band"
    if dimension not in array.coords:
        return ""
    numbers = np.atleast_1d(array[dimension].values)
    if dimension != "band" or numbers.dtype.kind not in "iu":
        return numbers.astype(str)
    # rioxarray keeps the names of all the file's bands, whichever are selected.
    names = np.atleast_1d(array.attrs.get("long_name", []))
    return names[numbers - 1] if 1 <= numbers.min() <= numbers.max() <= len(names) else ""
