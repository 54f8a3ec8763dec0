"""The tables that algorithms give. Scripts get short names and fractions; people see headings and percent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Optional

from qgis import core
from qgis.core import QgsProcessingException, QgsVectorLayer
from qgis.PyQt.QtGui import QFont, QFontMetrics

from .job import Job
from .outputs import when_loaded
from .results import Json, class_title, figure, unit_title
from .vectors import REAL, TEXT


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    SHARE = auto()


@dataclass
class Column:
    name: str
    heading: str  # Empty for one that only scripts need.
    values: Sequence[Any]
    kind: Kind = Kind.NUMBER


@dataclass
class Table:
    name: str
    title: str
    columns: Callable[[Json], list[Column]]


def column(name: str, heading: str, rows: Sequence[Any], *keys: Any, kind: Kind = Kind.NUMBER) -> Column:
    return Column(name, heading, [figure(row, *keys) for row in rows], kind)


def with_limits(
    name: str, heading: str, rows: Sequence[Any], *keys: Any, kind: Kind = Kind.NUMBER
) -> list[Column]:
    return [
        column(name, heading, rows, *keys, "value", kind=kind),
        column(f"{name}_low", "Lower limit", rows, *keys, "low", kind=kind),
        column(f"{name}_high", "Upper limit", rows, *keys, "high", kind=kind),
    ]


def in_unit(heading: str, unit: Optional[str]) -> str:
    return f"{heading} ({unit_title(unit)})" if unit_title(unit) else heading


def unit_column(unit: Optional[str], rows: Sequence[Any]) -> Column:
    return Column("area_unit", "", [unit] * len(rows), Kind.TEXT)


def class_columns(classes: Sequence[Json]) -> list[Column]:
    return [
        column("class", "Class", classes, "label", kind=Kind.TEXT),
        column("name", "Name", classes, "name", kind=Kind.TEXT),
    ]


def by_class(result: Json, *parts: str) -> tuple[list[Column], list[Json]]:
    """The first columns, and a row for each class of the whole and of each zone, with its `parts`."""
    zones = result.get("zones") or []
    places = [(result, "All"), *((zone, zone["name"]) for zone in zones)]
    rows = [
        {part: figure(place[part] if part else place, "per_class", i) for part in parts}
        for place, _ in places
        for i in range(len(result["classes"]))
    ]
    names = Column("zone", "Zone", [name for _, name in places for _ in result["classes"]], Kind.TEXT)
    return [names] * bool(zones) + class_columns(result["classes"] * len(places)), rows


def _accuracy_by_class(result: Json) -> list[Column]:
    first, rows = by_class(result, "sample", "map")
    unit, share = figure(result, "map", "area_unit"), Kind.SHARE
    return [
        *first,
        unit_column(unit, rows),
        column("sample_ua", "Sample: user's", rows, "sample", "users_accuracy", "value", kind=share),
        column("sample_pa", "Sample: producer's", rows, "sample", "producers_accuracy", "value", kind=share),
        column("sample_f1", "Sample: F1", rows, "sample", "f1", "value", kind=share),
        *with_limits("map_ua", "Map: user's", rows, "map", "users_accuracy", kind=share),
        *with_limits("map_pa", "Map: producer's", rows, "map", "producers_accuracy", kind=share),
        column("map_f1", "Map: F1", rows, "map", "f1", "value", kind=share),
        column("mapped_area", in_unit("Mapped area", unit), rows, "map", "mapped_area"),
        *with_limits("area", in_unit("Adjusted area", unit), rows, "map", "area"),
        column("sample_iou", "Sample: IoU", rows, "sample", "iou", "value", kind=share),
        column("map_iou", "Map: IoU", rows, "map", "iou", "value", kind=share),
    ]


def _error_matrix(result: Json) -> list[Column]:
    matrix = [[*row, sum(row)] for row in result["sample"]["matrix"]]
    titles = [*map(class_title, result["classes"]), "Total"] if matrix else []
    counts = [[*cells, sum(cells)] for cells in zip(*matrix)]
    names = [f"ref_{i}" for i in range(1, len(titles))] + ["total"]
    return [Column("map", "Map \\ reference", titles, Kind.TEXT), *map(Column, names, titles, counts)]


ACCURACY_TABLES = [
    Table("TABLE", "Figures by class", _accuracy_by_class),
    Table("ERROR_MATRIX", "Error matrix", _error_matrix),
]


def write_table(job: Job, table: Table, result: Json) -> str:
    """Gives the id of the layer."""
    columns = table.columns(result)
    fields = core.QgsFields()
    for one in columns:
        fields.append(core.QgsField(one.name, TEXT if one.kind is Kind.TEXT else REAL))
    sink, layer = job.algorithm.parameterAsSink(
        job.parameters, table.name, job.context, fields, core.QgsWkbTypes.Type.NoGeometry
    )
    is_csv = layer.lower().endswith(".csv")
    cells = [map(_inert, one.values) if is_csv and one.kind is Kind.TEXT else one.values for one in columns]
    for row in zip(*cells):
        feature = core.QgsFeature(fields)
        feature.setAttributes(list(row))
        if not sink.addFeature(feature):
            raise QgsProcessingException(f"{layer} cannot be written: {sink.lastError()}")
    when_loaded(job, table.name, layer, table.title.lower(), lambda loaded: _present(loaded, columns))
    return str(layer)


def _inert(cell: Optional[str]) -> Optional[str]:
    """A spreadsheet would run a cell of a CSV file that looks like a formula."""
    return f"'{cell}" if cell and cell[0] in "=+-@\t\r" and not cell[1:].isdigit() else cell


def _present(layer: QgsVectorLayer, columns: list[Column]) -> None:
    """QGIS has no format for percentages, so virtual fields show them."""
    shown: dict[str, int] = {}  # Their widths, by name.
    metrics = QFontMetrics(QFont())
    # A format may shorten the names, and put fields of its own first.
    for name, one in zip(layer.fields().names()[-len(columns) :], columns):
        if not one.heading or all(value is None for value in one.values):
            continue
        heading, decimals = one.heading, _decimals(one)
        if one.kind is Kind.SHARE:
            percent = f"100 * {core.QgsExpression.quotedColumnRef(name)}"
            heading, name = f"{heading} (%)", f"{name}_percent"
            layer.addExpressionField(percent, core.QgsField(name, REAL))
        index = layer.fields().indexOf(name)
        layer.setFieldAlias(index, heading)
        if one.kind is not Kind.TEXT:
            layer.setEditorWidgetSetup(index, core.QgsEditorWidgetSetup("Range", {"Precision": decimals}))
        texts = [str(value) for value in one.values] if one.kind is Kind.TEXT else ["0" * 10]
        shown[name] = min(400, metrics.horizontalAdvance(max(heading, *texts, key=len)) + 30)

    config = layer.attributeTableConfig()
    config.update(layer.fields())
    entries = {entry.name: entry for entry in config.columns()}
    for name, entry in entries.items():
        entry.hidden, entry.width = name not in shown, shown.get(name, -1)
    order = sorted(shown, key=lambda name: name.startswith("sample"))  # The map's figures matter most.
    config.setColumns([*map(entries.pop, order), *entries.values()])
    layer.setAttributeTableConfig(config)


def _decimals(one: Column) -> int:
    if one.kind is not Kind.NUMBER:
        return 1
    values = [abs(value) for value in one.values if value is not None]
    return 0 if all(value % 1 == 0 for value in values) else 1 if max(values) >= 100 else 4
