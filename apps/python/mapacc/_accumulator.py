"""Masks that come a batch at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import Error, UsageError
from ._rasters import raster_source
from ._request import Request, options_of
from ._result import Result

_STATE_VERSION = 1


def _chips(masks: Any, role: str) -> NDArray[Any]:
    array = masks if np.ma.isMaskedArray(masks) else np.asarray(masks)
    if array.ndim == 4 and 1 in array.shape[1::2]:  # With one channel, first or last.
        array = array[:, 0] if array.shape[1] == 1 else array[..., 0]
    if not 1 <= array.ndim <= 3:
        raise Error(
            f"the {role} has the shape {array.shape}, but chips are (count,) rows and columns of classes. "
            "For a score of each class, take the argmax first."
        )
    return array[(None,) * (3 - array.ndim)]  # type: ignore[no-any-return]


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
            if keyword in options_of("batch") and keyword not in options_of("assess") or keyword == "output":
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
        if predictions.shape != labels.shape:
            raise Error(
                f"the prediction has the shape {np.shape(prediction)}, and the label {np.shape(label)}. They "
                "need one class for each pixel, on the same grid."
            )
        if names is not None and (isinstance(names, str) or len(names) != len(labels)):
            raise UsageError(f"names= needs a list with one for each of the {len(labels)} chips.")
        self._pool.count(
            [
                (
                    "" if names is None else str(names[i]),
                    raster_source(predictions[i], "the prediction"),
                    raster_source(labels[i], "the label"),
                )
                for i in range(len(labels))
            ]
        )

    def merge(self, *others: "Accumulator") -> "Accumulator":
        """Adds the chips of others with the same options, as from other processes, and returns itself."""
        for other in others:
            if other is self:
                raise UsageError(
                    "an accumulator cannot be merged with itself, as its chips would count twice."
                )
            if other._pool.options() != self._pool.options():
                raise UsageError(
                    f"accumulators need the same options, not {self._options} and {other._options}."
                )
        for other in others:
            self._pool.extend(other._pool.images())
        return self

    def result(self) -> Result:
        """The figures of all chips so far. More may be added afterwards."""
        result = Result("batch", self._pool.assess(), bool(self._options.get("all")))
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
