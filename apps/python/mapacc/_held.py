"""Pixels, and what the array or the dataset that holds them says of them."""

import numbers
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._blocks import Blocks, blocks_of_dask, blocks_of_dataset, readable_type
from ._errors import Error, UsageError

Transform = tuple[float, ...]  # In GDAL's order.


@dataclass
class Held:
    pixels: Any  # Bands, rows and columns: an array, or Blocks.
    transform: Any = None
    crs: Any = None
    nodata: Any = None
    descriptions: Any = ""  # Each of these four is one for all bands, or one for each.
    scales: Any = 1
    offsets: Any = 0
    units: Any = ""
    origin: Any = None  # The file that it was opened from, which may have names for its classes.


def crs_text(crs: Any) -> str:
    if crs is None:
        return ""
    if isinstance(crs, numbers.Integral):
        return f"EPSG:{crs}"
    return str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)


def gdal_transform(transform: Any) -> Transform | None:
    if transform is None:
        return None
    if hasattr(transform, "to_gdal"):
        return tuple(transform.to_gdal())
    t = tuple(np.asarray(transform, float).ravel().tolist())
    # In GDAL's order, these zeros would be pixels without a width.
    if t[6:] == (0, 0, 1) or (len(t) == 6 and t[1] == t[3] == 0):
        return t[2], t[0], t[1], t[5], t[3], t[4]
    if len(t) != 6:
        raise UsageError(f"transform= takes an Affine or GDAL's six numbers, not {len(t)}.")
    return t


def is_dataset(value: object) -> bool:
    return hasattr(value, "block_shapes") and hasattr(value, "read")


def file_behind(value: Any) -> str | None:
    """The file that a rasterio dataset shows as it is. The library reads that in threads."""
    if type(value).__name__ != "DatasetReader" or not os.path.isfile(value.name):
        return None
    import rasterio

    with rasterio.open(value.name) as again:
        return str(value.name) if str(again.profile) == str(value.profile) else None


def as_array(value: Any) -> Any:
    """It keeps any mask, which np.asarray would drop."""
    return value if np.ma.isMaskedArray(value) else np.asarray(value)


def in_bands(array: Any, name: str) -> Any:
    while array.ndim > 3 and array.shape[0] == 1:
        array = array[0]
    if array.ndim not in (2, 3):
        remedy = " For one class for each unit, use mapacc.labels." if array.ndim == 1 else ""
        raise Error(
            f"{name}: has the shape {array.shape}, but a raster is (bands,) rows and columns.{remedy}"
        )
    return array if array.ndim == 3 else array[None]


def held_by_array(array: Any, name: str) -> Held:
    own = [getattr(array, what, None) for what in ("transform", "crs", "nodata")]
    if hasattr(array, "dask"):
        return Held(blocks_of_dask(in_bands(array, name)))
    if np.ndim(array) == 0:
        raise TypeError(
            f"{name}: is of the type {type(array).__name__}. Give a path, an array or a data frame."
        )
    pixels = in_bands(as_array(array), name)
    if pixels.dtype != readable_type(pixels.dtype, name):
        return Held(
            Blocks(pixels.shape, pixels.dtype, lambda *at: pixels[at], masked=np.ma.is_masked(pixels)), *own
        )
    return Held(pixels, *own)


def held_by_dataset(dataset: Any, name: str) -> Held:
    if dataset.transform.is_identity and (dataset.gcps[0] or dataset.rpcs):
        raise Error(f"{name}: is georeferenced by control points, not by a grid. Wrap it in a WarpedVRT.")
    blocks = blocks_of_dataset(dataset)
    transform = None if dataset.transform.is_identity and not dataset.crs else dataset.transform
    nodata = dataset.nodata if len({str(value) for value in dataset.nodatavals}) == 1 else None
    bands = (dataset.descriptions, dataset.scales, dataset.offsets, dataset.units)
    held = Held(blocks, transform, dataset.crs or None, nodata, *(each[: blocks.shape[0]] for each in bands))
    held.origin = getattr(dataset, "src_dataset", dataset).name
    return held
