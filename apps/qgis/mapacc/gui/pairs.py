"""The widget for pairs such as priors: typed, from a file, or in a grid that lists the classes."""

from typing import Any, Optional

from qgis.PyQt import QtWidgets, sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QDialogButtonBox, QTableWidgetItem

from ..classes import list_classes
from ..job import is_blank
from ..parameters import rows_of, written_pairs
from ..results import Json

Rows = list[tuple[str, str]]
_SPARE_ROWS = 3
# What decides the classes of a map.
_OF_THE_MAP = [
    "MAP",
    "LATER",
    "BAND",
    "MAP_FIELD",
    "PIXEL_SIZE",
    "MAP_NODATA",
    "LEGEND",
    "RECODE_MAP",
    "IGNORE",
]


class Grid(QtWidgets.QDialog):
    def __init__(self, parent: QtWidgets.QWidget, title: str, headers: list[str], rows: Rows) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(400, 400)
        self.status = QtWidgets.QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.table = QtWidgets.QTableWidget(0, 3)
        self.table.setHorizontalHeaderLabels([headers[0], "Name", headers[1]])
        self.table.horizontalHeader().setSectionResizeMode(QtWidgets.QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().hide()
        self.table.hideColumn(1)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QtWidgets.QVBoxLayout(self)
        for widget in (self.table, self.status, buttons):
            layout.addWidget(widget)
        self._fill([(key, "", value) for key, value in rows])
        self.table.cellChanged.connect(self._grow)

    def _fill(self, rows: list[tuple[str, str, str]]) -> None:
        self.table.setRowCount(0)
        self.table.setRowCount(len(rows) + _SPARE_ROWS)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(cell))
            self.table.item(row, 1).setFlags(Qt.ItemFlag.ItemIsEnabled)

    def _grow(self, row: int) -> None:
        self.table.setRowCount(max(self.table.rowCount(), row + 2))

    def _cells(self) -> Rows:
        items = [(self.table.item(row, 0), self.table.item(row, 2)) for row in range(self.table.rowCount())]
        return rows_of([item and item.text() for pair in items for item in pair])

    def rows(self) -> Rows:
        return [row for row in self._cells() if row[1]]

    def list(self, classes: list[Json], error: str) -> None:
        if sip.isdeleted(self):
            return
        self.status.setText(f"The classes cannot be listed. {error}" if error else "A blank row is left out.")
        self.table.setCurrentCell(-1, -1)  # Keeps what is being typed.
        given = {key: value for key, value in self._cells() if key}
        rows = [
            (one["label"], one["name"] or "", given.pop(one["label"], "") or given.pop(one["name"], ""))
            for one in classes
        ]
        self._fill(rows + [(key, "", value) for key, value in given.items()])
        self.table.setColumnHidden(1, not any(name for _, name, _ in rows))
        self.table.setCurrentCell(0, 2 if classes else 0)


class PairsBox(QtWidgets.QWidget):
    """Takes the place of one of the dialog's `wrappers`, with what the dialog asks of those."""

    def __init__(self, definition: Any, wrappers: dict[str, Any], parent: QtWidgets.QWidget) -> None:
        super().__init__(parent)
        self._definition, self._wrappers = definition, wrappers
        self._replaced = wrappers[definition.name()]  # The other wrappers may still point to it.
        self._cells: Optional[list[str]] = None  # Those that the text shows, until it is edited.
        layout = QtWidgets.QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        self.text = QtWidgets.QLineEdit(self, toolTip=definition.toolTip())
        self.text.textChanged.connect(self._edited)
        layout.addWidget(self.text)
        layout.addWidget(QtWidgets.QToolButton(self, text="Grid…", clicked=lambda: self.open_grid()))
        layout.addWidget(QtWidgets.QToolButton(self, text="File…", clicked=lambda: self._choose_file()))

    def wrappedWidget(self) -> QtWidgets.QWidget:
        return self

    def setParameterValue(self, value: Any, _context: object = None) -> None:
        rows = [row for row in rows_of(value) if any(row)] if isinstance(value, list) else []
        typed = "" if isinstance(value, list) or is_blank(value) else str(value)
        self.text.setText(typed or written_pairs(rows) or "; ".join(f'"{a}"="{b}"' for a, b in rows))
        self._cells = [cell for row in rows for cell in row] or None

    def parameterValue(self) -> Any:
        return self._cells or self.text.text().strip() or None

    def _edited(self) -> None:
        self._cells = None

    def _choose_file(self) -> None:
        title, tables = (
            self._definition.description(),
            "Tables (*.csv *.tsv *.txt *.xlsx *.ods *.xls)",
        )
        if path := QtWidgets.QFileDialog.getOpenFileName(self.text, title, "", f"{tables};;All files (*)")[0]:
            self.text.setText(path)

    def open_grid(self) -> Grid:
        definition = self._definition
        typed = [pair.partition("=")[::2] for pair in self.text.text().split(",") if pair.count("=") == 1]
        rows = rows_of(self._cells) if self._cells else typed
        grid = Grid(self.text, definition.description(), definition.headers(), rows)
        grid.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        grid.accepted.connect(lambda: self.setParameterValue([cell for row in grid.rows() for cell in row]))
        if definition.metadata().get("of_classes"):
            grid.status.setText("Reading the classes…")
            list_classes(*self._listing(), grid.list)
        grid.open()
        return grid

    def _listing(self) -> tuple[str, dict[str, Any]]:
        """The map's classes or, without a map, those of a run that has no design."""
        definition = self._definition
        values = {name: other.parameterValue() for name, other in self._wrappers.items()}
        unwanted = ["DESIGN", "PRIORS", "PRIORS_FILE", "STRATA_SIZES", "REQUIRE", definition.name()]
        # Strata are the classes as they were before any recoding.
        unwanted += ["RECODE_MAP"] if definition.name() in ("STRATA_SIZES", "STRATUM_POINTS") else []
        values = {name: value for name, value in values.items() if name not in unwanted}
        if "MAPS" in values:
            values["MAP"] = (values["MAPS"] or [None])[0]
        if "MAP" not in values:
            return definition.algorithm().name(), values
        return "areas", {name: values[name] for name in _OF_THE_MAP if name in values}
