"""Rasters that are read a window at a time, such as those that Dask holds."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error

_LEAST_SIDE = 1024  # A call into Python should bring enough pixels to be worth it.
_MOST_BYTES = 1 << 28


def readable_type(dtype: Any, name: str) -> "np.dtype[Any]":
    """The nearest that the library reads."""
    own: np.dtype[Any] = np.dtype(dtype)
    if own.kind not in "biuf":
        raise Error(
            f"{name}: holds {own}, where a raster has numbers. For classes as text, use mapacc.labels."
        )
    return np.dtype(f"f{min(max(own.itemsize, 4), 8)}") if own.kind == "f" else own.newbyteorder("=")


@dataclass
class Blocks:
    """Bands, rows and columns that `read` gives for three slices. Several threads may call it."""

    shape: tuple[int, ...]
    dtype: Any
    read: Callable[[slice, slice, slice], Any]
    block: tuple[int, ...] = (1, 1, 1)  # What costs as much as any part of it.
    masked: bool = False
    _last: dict[int, tuple[Any, Any]] = field(default_factory=dict)  # By thread.

    def window_size(self) -> tuple[int, int]:
        """The height and width to read at once: whole blocks, as far as memory allows."""
        height, width = (
            min(-(-_LEAST_SIDE // side) * side, whole) for side, whole in zip(self.block[1:], self.shape[1:])
        )
        row_bytes = width * self.shape[0] * np.dtype(self.dtype).itemsize
        return max(1, min(height, _MOST_BYTES // row_bytes)), width

    def fetch(
        self, name: str, band: int, left: int, top: int, width: int, height: int, mask: bool
    ) -> NDArray[Any]:
        """The library asks for each band and each mask in turn, so the last block is kept."""
        first = band - band % self.block[0]
        window = slice(first, first + self.block[0]), slice(top, top + height), slice(left, left + width)
        thread = threading.get_ident()
        if thread not in self._last or self._last[thread][0] != window:
            self._last.pop(thread, None)
            self._last[thread] = window, self.read(*window)
        pixels = self._last[thread][1][band - first : band - first + 1]
        if mask:
            return np.asarray(np.ma.getmaskarray(pixels))
        if not self.masked and np.ma.is_masked(pixels):
            raise Error(
                f"{name}: has masked blocks, but does not say so. Wrap it in dask.array.ma.masked_array."
            )
        if not np.can_cast(pixels.dtype, self.dtype):
            raise Error(
                f"{name}: says that it holds {self.dtype}, but a block has {pixels.dtype}. Correct its dtype."
            )
        return np.asarray(np.ma.getdata(pixels), readable_type(self.dtype, name))


def blocks_of_dask(array: Any) -> Blocks:
    import dask

    def read(*window: slice) -> Any:
        # The library has threads of its own. A cluster is asked, as the blocks may live there.
        return array[window].compute(scheduler=None if dask.config.get("scheduler", None) else "synchronous")

    return Blocks(array.shape, array.dtype, read, array.chunksize, np.ma.isMaskedArray(array._meta))


def blocks_of_dataset(dataset: Any) -> Blocks:
    """For a rasterio dataset, which one thread may read at a time."""
    lock = threading.Lock()
    masked = any({flag.name for flag in flags} - {"all_valid", "nodata"} for flags in dataset.mask_flag_enums)
    masked = masked or len({str(nodata) for nodata in dataset.nodatavals}) > 1

    def read(bands: slice, rows: slice, columns: slice) -> Any:
        window = (rows.start, rows.stop), (columns.start, columns.stop)
        with lock:
            return dataset.read(dataset.indexes[bands], window=window, masked=masked)

    bands = sum(meaning.name != "alpha" for meaning in dataset.colorinterp) or 1
    dtype = np.result_type(*dataset.dtypes)
    return Blocks((bands, *dataset.shape), dtype, read, (1, *dataset.block_shapes[0]), masked)
