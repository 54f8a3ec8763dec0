"""Masks that come a batch at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._data_arrays import is_data_array, upright
from ._errors import Error, UsageError
from ._held import as_array
from ._rasters import PLACING, Rasters
from ._request import Request, options_of
from ._result import Result

_STATE_VERSION = 1


def _chips(masks: Any, role: str) -> Any:
    """As one array of them. It keeps any mask and coordinates."""
    if isinstance(masks, list | tuple) and any(map(np.ma.isMaskedArray, masks)):
        masks = np.ma.stack(masks)
    masks = masks.compute() if hasattr(masks, "dask") else masks
    array = upright(masks) if is_data_array(masks) else as_array(masks)
    if array.ndim == 4 and 1 in array.shape[1::2]:  # With one channel, first or last.
        array = array[:, 0] if array.shape[1] == 1 else array[..., 0]
    if not 1 <= array.ndim <= 3 or _is_one_hot(array):
        raise Error(
            f"the {role} has the shape {array.shape}, but chips are (count,) rows and columns of classes. "
            "For a channel of each class, take the argmax first."
        )
    if array.ndim == 3:
        return array
    return [array if array.ndim == 2 else array[None]]


def _is_one_hot(array: Any) -> bool:
    """Whether it is one chip with a channel for each class, first or last, which would pass for several."""
    least_pixels = 64  # Fewer could be so by chance.

    def along(axis: int) -> bool:
        channels = np.moveaxis(np.asarray(array), axis, -1)
        if channels.shape[-1] < 2 or channels[..., 0].size < least_pixels or channels[0, 0].sum() != 1:
            return False
        return bool((channels.sum(-1) == 1).all() and channels.min() >= 0)

    return array.ndim == 3 and (along(0) or along(2))


class Accumulator:
    """Counts predictions against labels, batch by batch, as in a training loop. It keeps no pixels.

    Its result is that of `mapacc.batch` with `pool=True` on the same masks in files, and it takes the same
    keywords. Each chip is one unit for the limits of `design="random"`.

    >>> total = mapacc.Accumulator(reference_nodata=255)
    >>> total.update([[[0, 1], [1, 1]]], [[[0, 1], [0, 255]]])
    >>> total.update([[[0, 0], [1, 1]]], [[[0, 0], [1, 1]]])
    >>> total.result().per_class.iou.tolist()
    [0.75, 0.75]
    """

    def __init__(self, **options: Any) -> None:
        for keyword in options:
            for_files = keyword in options_of("batch") and keyword not in options_of("assess")
            if for_files or keyword in ("output", *PLACING):
                raise TypeError(f"Accumulator() takes no keyword {keyword!r}.")
        self._options = options
        self.reset()

    def reset(self) -> None:
        """Forgets all chips, as for the next epoch."""
        self._pool = _core.Pool(Request("batch", {**self._options, "progress": None}).finish())

    def update(
        self, prediction: ArrayLike, label: ArrayLike, *, names: Sequence[object] | None = None
    ) -> None:
        """Adds one chip, or a batch of them. `names` are for the list of the worst ones."""
        predictions, labels = _chips(prediction, "prediction"), _chips(label, "label")
        if len(predictions) != len(labels) or (len(labels) and predictions[0].shape != labels[0].shape):
            raise Error(
                f"the prediction has the shape {np.shape(prediction)}, and the label {np.shape(label)}. They "
                "need one class for each pixel, on the same grid."
            )
        if names is not None and (isinstance(names, str) or len(names) != len(labels)):
            raise UsageError(f"names= needs a list with one for each of the {len(labels)} chips.")
        chips = []
        for i, name in enumerate([""] * len(labels) if names is None else names):
            rasters = Rasters(self._options)
            predicted = rasters.source(predictions[i], "map", "the prediction")
            chips.append((str(name), predicted, rasters.source(labels[i], "reference", "the label")))
        self._pool.count(chips)

    def merge(self, *others: "Accumulator") -> "Accumulator":
        """Adds the chips of others with the same options, as from other processes, and returns itself."""
        if not all(isinstance(other, Accumulator) for other in others):
            raise TypeError("merge() takes accumulators. For a list of them, write merge(*others).")
        if len({id(each) for each in (self, *others)}) <= len(others):
            raise UsageError("an accumulator is given twice, so its chips would count twice.")
        for other in others:
            if other._pool.options() != self._pool.options():
                raise UsageError(
                    f"accumulators need the same options, not {self._options} and {other._options}."
                )
        for other in others:
            self._pool.extend(other._pool.images())
        return self

    def result(self) -> Result:
        """The figures of all chips so far. More may be added afterwards."""
        result = Result(self._pool.assess(), bool(self._options.get("all")))
        result._announce(bool(self._options.get("quiet")))
        return result

    def __len__(self) -> int:
        return self._pool.size()

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _STATE_VERSION, "options": self._options, "images": self._pool.images()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _STATE_VERSION:
            raise Error("this accumulator was pickled by a later mapacc. Upgrade mapacc.")
        self._options = state["options"]
        self.reset()
        self._pool.extend(state["images"])
