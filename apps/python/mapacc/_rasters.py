"""Arrays and datasets as the library's rasters. No pixels are copied."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from . import _core
from ._blocks import Blocks, readable_type
from ._data_arrays import held_by_data_array, is_data_array, upright
from ._errors import Error, UsageError
from ._held import Held, crs_text, gdal_transform, held_by_array, held_by_dataset, is_dataset

PLACING = ("transform", "crs", "nodata")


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


class Rasters:
    """Those of one call. Its keywords say what an array does not, and nodata= is for its maps."""

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        self.origins: list[bytes] = []
        self._keywords = {key: value for key, value in keywords.items() if value is not None}
        self._unused = self._keywords.keys() & set(PLACING)
        self._shapes: set[tuple[int, ...]] = set()
        self._unplaced: Any = None

    def source(self, value: Any, role: str, name: str) -> _core.RasterSource:
        given = value if isinstance(value, Raster) else Raster(value)
        name = given.name or name
        side = "map" if role in ("map", "scores") else role
        nodata = self._keyword("nodata") if given.nodata is None and side == "map" else given.nodata
        if is_dataset(given.pixels):
            held = held_by_dataset(given.pixels, name)
        elif is_data_array(given.pixels):
            option = "mapacc.Raster's nodata" if side == "strata" else f"{side}_nodata"
            settled = nodata is not None or option in self._keywords
            held = held_by_data_array(
                given.pixels, name, given.transform is not None, None if settled else option
            )
        else:
            held = held_by_array(given.pixels, name)
        for fact, stated in (("transform", given.transform), ("crs", given.crs), ("nodata", nodata)):
            if stated is not None:
                setattr(held, fact, stated)
        if held.transform is None:
            self._place(held, given.pixels, name)
        if held.crs is None:
            held.crs = self._keyword("crs")
        if given.bands is not None:
            held.descriptions = _checked_bands(given.bands, held, name)
        if isinstance(held.origin, str) and os.path.isfile(held.origin):
            self.origins.append(os.fsencode(held.origin))
            return _source_of(held, name, self.origins[-1])
        return _source_of(held, name, b"")

    def require_keywords_used(self) -> None:
        for keyword in self._unused:
            instead = "map_nodata= or reference_nodata=" if keyword == "nodata" else "mapacc.Raster"
            raise UsageError(f"{keyword}= is for an array that lacks it, and there is none. Use {instead}.")

    def _keyword(self, keyword: str) -> Any:
        self._unused.discard(keyword)
        return self._keywords.get(keyword)

    def _place(self, held: Held, holder: Any, name: str) -> None:
        """What has no place of its own is matched pixel for pixel."""
        held.transform = self._keyword("transform")
        self._shapes.add(tuple(held.pixels.shape[1:]))
        if held.transform is not None and len(self._shapes) > 1:
            raise UsageError(
                f"transform= cannot be that of arrays of the shapes {sorted(self._shapes)}. Give each its "
                "own, as mapacc.Raster(array, transform=..., crs=...)."
            )
        if not is_data_array(holder):
            return
        own = upright(holder)
        first = self._unplaced = own if self._unplaced is None else self._unplaced
        shared = [axis for axis in own.dims[-2:] if axis in own.indexes and axis in first.indexes]
        turned = own.dims[-2:] == first.dims[-2:][::-1]
        if turned or not all(own.indexes[axis].equals(first.indexes[axis]) for axis in shared):
            raise Error(
                f"{name}: has its dimensions or coordinates in another order than an earlier array. Align "
                "them, or call them y and x."
            )


def _checked_bands(names: Sequence[object], held: Held, name: str) -> list[object]:
    if len(names) == held.pixels.shape[0]:
        return list(names)
    raise Error(f"{name}: has {held.pixels.shape[0]} bands, but bands= names {len(names)}.")


def _each_band(values: Any, bands: int, default: Any) -> list[Any]:
    listed = list(values) if isinstance(values, tuple | list) or np.ndim(values) > 0 else [values] * bands
    if len(listed) != bands:
        return [default] * bands
    return [default if value is None else type(default)(value) for value in listed]


def _source_of(held: Held, name: str, origin: bytes) -> _core.RasterSource:
    bands, height, width = held.pixels.shape
    if not 0 < min(bands, height, width) <= max(height, width) < 1 << 31:
        raise Error(f"{name}: has the shape {held.pixels.shape}, which no raster has. Check how it was cut.")
    info = _core.RasterInfo(name, width, height)
    info.transform = gdal_transform(held.transform)
    info.crs = crs_text(held.crs)
    info.nodata = None if held.nodata is None else float(held.nodata)
    facts = (held.descriptions, ""), (held.scales, 1.0), (held.offsets, 0.0), (held.units, "")
    info.set_bands(list(zip(*(_each_band(values, bands, default) for values, default in facts))))
    if origin:
        info.take_legend(origin)
    if not isinstance(held.pixels, Blocks):
        missing = np.ma.getmask(held.pixels)
        return _core.ArrayRaster(info, np.ma.getdata(held.pixels), missing if np.ndim(missing) else None)
    info.masked = held.pixels.masked
    info.block_height, info.block_width = held.pixels.window_size()
    return _core.LazyRaster(
        info, readable_type(held.pixels.dtype, name), functools.partial(held.pixels.fetch, name)
    )
