"""A function for each command."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _running
from ._errors import UsageError
from ._keywords import with_options
from ._request import Request, Source, is_one, is_path, options_of
from ._result import Path, Result, Sample
from ._tables import is_table

Maps = Source | Iterable[Source] | Mapping[str, Source]
AnyResult = TypeVar("AnyResult", bound=Result)


def run(
    kind: type[AnyResult],
    command: str,
    operands: Mapping[str, Source],
    options: Mapping[str, Any],
    *,
    picture: bool = False,
    protected: Sequence[bytes] = (),
) -> AnyResult:
    """`operands` are by their role. No output may replace one of the `protected` files."""
    quiet, progress = bool(options.get("quiet")), options.get("progress")
    request = Request(command, {**options, "progress": None}, picture)
    for role, value in operands.items():
        if value is not None:
            request.add(role, value)
    job = request.finish()
    job.protect(protected)
    result = kind(
        _running.run(job, False if quiet and progress is None else progress),
        bool(options.get("all")),
    )
    result._announce(quiet)
    return result


def _is_column(value: Any) -> bool:
    """Whether it is one value for each unit."""
    if isinstance(value, list | tuple):
        return len(value) > 0 and (value[0] is None or np.isscalar(value[0]))
    return not is_table(value) and getattr(value, "ndim", 0) == 1


def _as_table(command: str, columns: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """Completes a table of units with the sequences that options have in place of a field's name."""
    for keyword in {"field", "map_field"} & {key for key, value in options.items() if value is not None}:
        raise UsageError(f"{keyword}= names a column of a table, and there are only sequences here. Drop it.")
    for keyword, value in options.items():
        if (
            (keyword.endswith("_field") or keyword == "by")
            and keyword in options_of(command)
            and _is_column(value)
        ):
            columns[keyword], options[keyword] = value, keyword
    options["field"] = "reference"
    if "map" in columns:
        options["map_field"] = "map"
    return columns


def _dates(map: Source, later: Source) -> Source:
    return map if later is None else [map, later]


@with_options
def assess(map: Source, reference: Source, *, picture: bool = False, **options: Any) -> Result:
    """The error matrix, accuracies, kappa and areas of a classified map.

    `map` is a path, an array, a DataArray, a rasterio dataset or, with `pixel_size`, a GeoDataFrame.
    `reference` is any of those, a DataFrame of points, or a list of layers that count as one. What is
    counted is under `sample`. Say how the reference was chosen, with `priors` or `design`, to get `map`.
    `picture` takes another pass, so that the HTML report can show where the map is wrong.

    >>> prediction = [[1, 1, 2, 2], [1, 1, 2, 2]]
    >>> truth = [[1, 1, 1, 2], [1, 1, 2, 2]]
    >>> mapacc.assess(prediction, truth).map.overall_accuracy.value
    0.875
    """
    if not is_one(map) or (isinstance(map, Mapping) and len(map) != 1):
        raise TypeError("assess() takes one map. For several, use mapacc.batch.")
    return run(Result, "assess", {"map": map, "reference": reference}, options, picture=picture)


@with_options
def matrix(table: Source, **options: Any) -> Result:
    """The same figures from an error matrix that is already counted: a path, a DataFrame or an array.

    The classes of an array are 1, 2 and so on, or the codes of `legend`. It does not say what its rows
    are. Those of scikit-learn's are the reference:

    >>> mapacc.matrix([[40, 10], [5, 45]], rows="reference").per_class.producers_accuracy.tolist()
    [0.8, 0.9]
    """
    return run(Result, "matrix", {"matrix": table}, options)


@with_options
def labels(
    table: Source = None, *, map: ArrayLike | None = None, reference: ArrayLike | None = None, **options: Any
) -> Result:
    """The same figures from the two classes of each sample unit: a table, or two sequences.

    With sequences, an option that names a field, such as `weight_field` or `by`, takes a sequence too.

    >>> result = mapacc.labels(map=["oak", "oak", "pine"], reference=["oak", "pine", "pine"])
    >>> result.of_class("oak").users_accuracy.value
    0.5
    """
    if (table is None) == (map is None and reference is None) or (table is None and reference is None):
        raise TypeError("labels() takes a table, or the sequences map= and reference=.")
    if table is None:
        table = _as_table("labels", {"reference": reference} | ({} if map is None else {"map": map}), options)
    elif not (is_path(table) or is_table(table) or (isinstance(table, list | tuple) and not is_one(table))):
        raise TypeError("labels() takes sequences by keyword: labels(map=..., reference=...).")
    return run(Result, "labels", {"table": table}, options)


@with_options
def areas(map: Source, later: Source = None, **options: Any) -> Result:
    """The pixels and the ground area of each class of a map, or of each transition to a `later` one.

    >>> result = mapacc.areas([[1, 1, 2]], transform=(500000, 100, 0, 0, 0, -100), crs=32633)
    >>> result.per_class.area.tolist()
    [2.0, 1.0]
    """
    return run(Result, "areas", {"map": _dates(map, later)}, options)


@with_options
def sample(map: Source, later: Source = None, **options: Any) -> Sample:
    """Plans a probability sample of points to label, on a map or on its transitions to a `later` one.

    The result's `points` are a GeoDataFrame, and `save` writes them to a vector file.

    >>> plan = mapacc.sample("map_a.tif", size=300, seed=1)
    >>> int(plan.strata.units.sum()), len(plan.points)
    (300, 300)
    """

    def draw(seed: int, path: Path, overwrite: bool) -> Result:
        # A further round has the seed of its sample.
        fresh = {} if options.get("extend") is not None or options.get("seed") is not None else {"seed": seed}
        own = {"output": path, "overwrite": overwrite, "format": None, "quiet": True}
        return run(Result, "sample", {"map": _dates(map, later)}, {**options, **fresh, **own})

    plan = run(Sample, "sample", {"map": _dates(map, later)}, options)
    plan._keep(draw)
    return plan


@with_options
def batch(maps: Maps = None, reference: Source = None, *, picture: bool = False, **options: Any) -> Result:
    """Many maps against one reference, which is read once; or, with `pool`, tiles or masks as one map.

    `maps` is a list, or a dict that names them. Where some fail, MapsFailed has the result of the rest.
    `picture` lets the HTML report show the worst masks.

    >>> result = mapacc.batch({"a": [[1, 2]], "b": [[1, 1]]}, [[1, 2]], quiet=True)
    >>> {each.name: each.sample.overall_accuracy.value for each in result.results}
    {'a': 1.0, 'b': 0.5}
    """
    return run(Result, "batch", {"map": maps}, {**options, "reference": reference}, picture=picture)


@with_options
def merge(partials: Path | Iterable[Path], **options: Any) -> Result:
    """One result from the files that `assess` wrote for the tiles of a map.

    >>> _ = mapacc.assess("map_a.tif", "reference.gpkg", field="class", partial="tile.json")
    >>> f"{mapacc.merge(['tile.json']).sample.overall_accuracy.value:.1%}"
    '86.5%'
    """
    return run(Result, "merge", {"partial": partials}, options)


@with_options
def compare(maps: Maps, reference: Source = None, **options: Any) -> Result:
    """Whether one map is really more accurate than another. Without a reference, they are error matrices.

    `maps` is a list, or a dict that names them.

    >>> result = mapacc.compare({"new": [[1, 1, 2, 2]], "old": [[1, 2, 2, 2]]}, [[1, 1, 2, 2]])
    >>> result.pairs[0].overall_accuracy_difference.value
    0.25
    """
    return run(
        Result,
        "compare",
        {"matrix" if reference is None else "map": maps},
        {**options, "reference": reference},
    )


@with_options
def change(maps: Maps, reference: Source, **options: Any) -> Result:
    """Gain, loss and net change of each class between dates.

    `maps` has one for each date, from the earliest on, or is one with a band for each. `reference` is
    rasters likewise, or features with a field for each date.

    >>> dates = np.array([[[1, 1, 2]], [[1, 2, 2]]])
    >>> result = mapacc.change(dates, reference=dates)
    >>> result.periods[0].per_class.net_change.round(6).to_dict()
    {1: -1.0, 2: 1.0}
    """
    return run(Result, "change", {"map": maps}, {**options, "reference": reference})


@with_options
def scores(scores: Source, reference: Source = None, **options: Any) -> Result:
    """ROC, thresholds and ranks for class probabilities or other scores.

    `scores` is a raster with a band for each class, or a table that has the true class too. Or `reference`
    is a sequence of true classes, and `scores` has a row for each with a column for each of `classes`, as
    from scikit-learn's predict_proba, or one score of the `positive` class.

    >>> mapacc.scores([0.1, 0.4, 0.35, 0.8], [0, 0, 1, 1], positive=1).of_class(1).auc.value
    0.75
    """
    in_rows = _is_column(scores) or is_table(scores) or np.ndim(scores) == 2
    if (
        in_rows
        and _is_column(reference)
        and not all(is_path(each) and os.path.exists(each) for each in reference)
    ):
        scores, reference = (
            _as_table("scores", _score_columns(scores, options) | {"reference": reference}, options),
            None,
        )
    if not is_one(scores):
        raise TypeError("scores() takes one raster, with a band for each class. Stack them.")
    return run(Result, "scores", {"scores": scores, "reference": reference}, options)


def _score_columns(scores: Any, options: Mapping[str, Any]) -> dict[Any, Any]:
    if is_table(scores):
        return dict(scores.items())
    if _is_column(scores):
        return {"map": scores}
    columns, classes = np.asanyarray(scores).T, options.get("classes")
    if columns.ndim != 2 or classes is None or is_path(classes) or len(classes) != len(columns):
        raise UsageError(
            f"the scores have the shape {np.shape(scores)}. List the class of each column in classes=."
        )
    return dict(zip(classes, columns))


@with_options
def continuous(map: Source, reference: Source = None, **options: Any) -> Result:
    """The errors of a biomass, height or cover map: RMSE, bias, R², and the errors by range.

    `map` is a raster, a table that has the reference's values too, or a sequence, as `reference` then is.

    >>> mapacc.continuous(map=[11, 19, 33, 41], reference=[10, 20, 30, 40]).sample.bias.value
    1.0
    """
    if not is_one(map) and not _is_column(map):
        raise TypeError("continuous() takes one map.")
    if _is_column(map):
        map, reference = _as_table("continuous", {"map": map, "reference": reference}, options), None
    return run(
        Result, "continuous", {"map": [map] if is_table(map) else map, "reference": reference}, options
    )
