"""Arrays and datasets as the library's rasters. No pixels are copied."""

import functools
import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from . import _core, _placement
from ._blocks import Blocks, blocks_of_dask, blocks_of_dataset, readable_type
from ._errors import Error


@dataclass(frozen=True, eq=False)
class Raster:
    """An array with what a file would say of it. What is left out is taken from the array, if it knows.

    `pixels` are rows and columns, or bands of those. `transform` is an Affine, or six numbers in GDAL's
    order. `bands` names each, as by the class that it scores.

    >>> import numpy as np
    >>> pixels = np.array([[1, 1, 2], [1, 0, 2]])
    >>> raster = mapacc.Raster(pixels, transform=(500000, 100, 0, 4000000, 0, -100), crs=32633, nodata=0)
    >>> mapacc.areas(raster).per_class.area.to_dict()
    {1: 3.0, 2: 2.0}
    """

    pixels: Any
    _: KW_ONLY
    transform: Any = None
    crs: Any = None
    nodata: float | None = None
    bands: Sequence[object] | None = None
    name: str | None = None


@dataclass
class _Described:
    """Pixels as bands, rows and columns, and what their holder says of them."""

    pixels: Any
    transform: Any = None
    crs: Any = None
    nodata: Any = None
    descriptions: Any = ""  # Each of these four is one for all bands, or one for each.
    scales: Any = 1
    offsets: Any = 0
    units: Any = ""


def _is_dataset(value: object) -> bool:
    return hasattr(value, "block_shapes") and hasattr(value, "read")


def _is_data_array(value: object) -> bool:
    return hasattr(value, "dims") and hasattr(value, "coords") and hasattr(value, "variable")


def is_bare(value: object) -> bool:
    """Whether it is an array that does not know its place."""
    return not (isinstance(value, Raster) or _is_dataset(value) or _is_data_array(value))


def file_behind(value: Any) -> str | None:
    """The file that a rasterio dataset shows as it is. That has class names too, and is read in threads."""
    if type(value).__name__ != "DatasetReader" or not os.path.isfile(value.name):
        return None
    import rasterio

    with rasterio.open(value.name) as again:
        return str(value.name) if str(again.profile) == str(value.profile) else None


def _in_bands(array: Any, name: str) -> Any:
    while array.ndim > 3 and array.shape[0] == 1:
        array = array[0]
    if array.ndim not in (2, 3):
        remedy = " For one class for each unit, use mapacc.labels." if array.ndim == 1 else ""
        raise Error(
            f"{name}: has the shape {array.shape}, but a raster is (bands,) rows and columns.{remedy}"
        )
    return array if array.ndim == 3 else array[None]


def _describe_array(array: Any, name: str) -> _Described:
    own = [getattr(array, what, None) for what in ("transform", "crs", "nodata")]
    if hasattr(array, "dask"):
        return _Described(blocks_of_dask(_in_bands(array, name)))
    if np.ndim(array) == 0:
        raise TypeError(
            f"{name}: is of the type {type(array).__name__}. Give a path, an array or a data frame."
        )
    pixels = _in_bands(array if np.ma.isMaskedArray(array) else np.asarray(array), name)
    if pixels.dtype != readable_type(pixels.dtype, name):
        return _Described(
            Blocks(pixels.shape, pixels.dtype, lambda *at: pixels[at], masked=np.ma.is_masked(pixels)), *own
        )
    return _Described(pixels, *own)


def _describe_dataset(dataset: Any, name: str) -> _Described:
    if dataset.gcps[0] or dataset.rpcs:
        if dataset.transform.is_identity:
            raise Error(f"{name}: is georeferenced by control points, not by a grid. Wrap it in a WarpedVRT.")
    blocks = blocks_of_dataset(dataset)
    transform = None if dataset.transform.is_identity and not dataset.crs else dataset.transform
    nodata = dataset.nodata if len({str(value) for value in dataset.nodatavals}) == 1 else None
    bands = (dataset.descriptions, dataset.scales, dataset.offsets, dataset.units)
    return _Described(
        blocks, transform, dataset.crs or None, nodata, *(each[: blocks.shape[0]] for each in bands)
    )


def _describe_data_array(array: Any, name: str, placed: bool) -> _Described:
    rows, columns = _placement.spatial_dimensions(array)
    if rows is not None and columns is not None:
        array = array.transpose(..., rows, columns)
    array = array.squeeze([other for other in array.dims[:-2] if array.sizes[other] == 1])
    if array.chunks is not None or array.variable._in_memory or array.ndim not in (2, 3):
        described = _describe_array(array.data, name)
    else:  # Still in its file.
        variable = array.variable
        shape = (1, *array.shape)[-3:]
        described = _Described(
            Blocks(shape, array.dtype, lambda *at: _in_bands(variable[at[-variable.ndim :]].values, name))
        )
    facts = array.attrs
    described.transform = None if placed else _placement.transform_of_coordinates(array, name)
    described.crs = _placement.crs_of_coordinates(array)
    described.nodata = next(
        (facts[key] for key in ("_FillValue", "missing_value", "nodata") if key in facts), None
    )
    described.scales, described.offsets = facts.get("scale_factor", 1), facts.get("add_offset", 0)
    described.units = facts.get("units", "")
    described.descriptions = _band_names(array)
    for several, what in (("scales", "scale_factor"), ("offsets", "add_offset")):
        if len(set(facts.get(several, ()))) > 1 and what not in facts:
            raise Error(f"{name}: its bands have different {several}. Open it with mask_and_scale=True.")
    return described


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


def _each_band(values: Any, bands: int, default: Any) -> list[Any]:
    if not isinstance(values, tuple | list | np.ndarray) or np.ndim(values) == 0:
        values = [values] * bands
    return (
        [default if value is None else value for value in values]
        if len(values) == bands
        else [default] * bands
    )


def raster_source(value: Any, name: str) -> _core.RasterSource:
    given = value if isinstance(value, Raster) else Raster(value)
    name = given.name or name
    if _is_dataset(given.pixels):
        own = _describe_dataset(given.pixels, name)
    elif _is_data_array(given.pixels):
        own = _describe_data_array(given.pixels, name, given.transform is not None)
    else:
        own = _describe_array(given.pixels, name)
    bands, height, width = own.pixels.shape
    if not 0 < min(bands, height, width) <= max(height, width) < 1 << 31:
        raise Error(f"{name}: has the shape {own.pixels.shape}, which no raster has. Check how it was cut.")
    if given.bands is not None and len(given.bands) != bands:
        raise Error(
            f"{name}: has {bands} bands, but bands= names {len(given.bands)}. Bands come first in an array."
        )

    info = _core.RasterInfo(name, width, height)
    info.transform = _placement.gdal_transform(own.transform if given.transform is None else given.transform)
    info.crs = _placement.crs_text(own.crs if given.crs is None else given.crs)
    nodata = own.nodata if given.nodata is None else given.nodata
    info.nodata = None if nodata is None else float(nodata)
    descriptions = own.descriptions if given.bands is None else list(given.bands)
    info.set_bands(
        list(
            zip(
                map(str, _each_band(descriptions, bands, "")),
                _each_band(own.scales, bands, 1),
                _each_band(own.offsets, bands, 0),
                map(str, _each_band(own.units, bands, "")),
            )
        )
    )
    if not isinstance(own.pixels, Blocks):
        missing = np.ma.getmask(own.pixels)
        return _core.ArrayRaster(info, np.ma.getdata(own.pixels), missing if np.ndim(missing) else None)
    info.masked = own.pixels.masked
    info.block_height, info.block_width = own.pixels.window_size()
    return _core.LazyRaster(
        info, readable_type(own.pixels.dtype, name), functools.partial(own.pixels.fetch, name)
    )
