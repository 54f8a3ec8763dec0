"""What the functions return."""

import functools
import html
import io
import json
import os
import secrets
import tempfile
from collections.abc import Callable
from typing import Any

from . import _core
from ._errors import Error, GateMissed, MapsFailed, ResultWarning, UsageError, emit, warning_of
from ._record import Record, pandas
from ._request import Request
from ._spelling import respelt

Path = str | os.PathLike[str]


class Result(Record):
    """The result of a function. Its attributes are the keys of the command's JSON, with tables as DataFrames.

    Printing it gives the report, and so does showing it in a notebook.

    >>> result = mapacc.matrix([[45, 5], [10, 40]], rows="map", priors={1: 0.5, 2: 0.5})
    >>> result.sample.overall_accuracy.value
    0.85
    >>> result.matrix.values.tolist()
    [[45, 5], [10, 40]]
    >>> result.per_class.producers_accuracy.round(3).to_dict()
    {1: 0.818, 2: 0.889}
    >>> result.save("report.html")
    """

    def __init__(self, outcome: _core.Outcome, all: bool = False) -> None:
        self._outcome = outcome
        self._all = all
        self._key = ""
        self.warnings: list[ResultWarning] = [warning_of(*each) for each in outcome.warnings()]

    @functools.cached_property
    def _json(self) -> bytes:
        return self._outcome.render("json", False, True)

    @functools.cached_property
    def _tree(self) -> dict[str, Any]:  # type: ignore[override]
        return self.to_dict()

    @property
    def _classes(self) -> list[dict[str, Any]]:  # type: ignore[override]
        return list(self._tree.get("classes", []))

    def to_dict(self) -> dict[str, Any]:
        """What the command gives with --format json."""
        return dict(json.loads(self._json))

    def to_frame(self) -> Any:
        """Every figure as a row of a DataFrame, for all maps, zones and classes: the command's tidy CSV."""
        numbers = ["value", "se", "low", "high"]
        frame = pandas().read_csv(io.StringIO(self.render("csv")), dtype=str, keep_default_na=False)
        # Only a spreadsheet needs the apostrophe that keeps a name from being a formula.
        frame = frame.replace(r"^'(?=\s*[-+=@])", "", regex=True)
        return frame.assign(
            **{column: [float(text or "nan") for text in frame[column]] for column in numbers}
        )

    def render(self, format: str = "text", *, all: bool | None = None) -> str:
        """The report as "text", "json", "csv", "html", "markdown" or "latex". `all` shows every figure."""
        if format == "json":
            return self._json.decode()
        if format == "xlsx":
            raise UsageError("xlsx is not text. Use save('result.xlsx').")
        text = self._outcome.render(format, self._all if all is None else all, True).decode(errors="replace")
        return respelt(text) if format == "text" else text

    def save(
        self, path: Path, *, format: str | None = None, overwrite: bool = False, all: bool | None = None
    ) -> None:
        """Writes the result in the format of the file's extension. An input is never replaced."""
        keywords = {
            "output": path,
            "format": format,
            "overwrite": overwrite,
            "all": self._all if all is None else all,
        }
        # Every command has these options, and this one has no layer for an extension to mean.
        Request("merge", keywords).finish().save(self._outcome)

    def __repr__(self) -> str:
        return self.render().rstrip() if self._outcome.has_report() else super().__repr__()

    def _repr_html_(self) -> str | None:
        if not self._outcome.has_report():
            return None
        # In a frame of its own, the page's styles and scripts cannot reach the notebook.
        return (
            f'<iframe title="mapacc report" srcdoc="{html.escape(self.render("html"))}" '
            'sandbox="allow-scripts allow-downloads" allow="clipboard-write" '
            'style="width: 100%; height: 40em; border: 0; resize: vertical"></iframe>'
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("_outcome", "_all", "_key", "warnings")}

    def __copy__(self) -> "Result":
        return self  # It never changes.

    def __deepcopy__(self, memo: object) -> "Result":
        return self

    def _announce(self, quiet: bool) -> None:
        """Gives the warnings, and raises where the command would not exit with 0."""
        if not quiet:
            emit(self.warnings)
        for kind, messages in ((MapsFailed, self._outcome.failures()), (GateMissed, self._outcome.misses())):
            if messages:
                error = kind(respelt("\n".join(messages)))
                error.result = self  # type: ignore[attr-defined]
                raise error


class Sample(Result):
    """The plan of a sample. Its points are drawn when first asked for, and are the same ever after."""

    _draw: Callable[..., Result] | None = None
    _seed = 0

    def _keep(self, draw: Callable[..., Result]) -> None:
        self._draw = draw
        self._seed = self.seed if self.seed is not None else secrets.randbelow(10**9)

    @property
    def points(self) -> Any:
        """A GeoDataFrame with the design and an empty column `reference`. Fill that in, and assess it."""
        if "_points" not in vars(self):
            import geopandas

            with tempfile.TemporaryDirectory() as folder:
                self.save(path := os.path.join(folder, "points.gpkg"))
                self._points = geopandas.read_file(path, layer="sample")
        return self._points

    def save(
        self, path: Path, *, format: str | None = None, overwrite: bool = False, all: bool | None = None
    ) -> None:
        """Writes the points to a .gpkg, .shp, .geojson, .kml or .csv file, and the plan to any other."""
        if format or not os.fspath(path).lower().endswith(tuple(_core.commands["sample"].layer_extensions)):
            return super().save(path, format=format, overwrite=overwrite, all=all)
        if self._draw is None:
            raise Error("a plan that was pickled has lost its map. Take its points before pickling.")
        if self._draw(self._seed, path, overwrite).to_dict()["strata"] != self._tree["strata"]:
            raise Error("the map has changed since the sample was planned. Plan it again.")
