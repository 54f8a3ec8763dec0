"""The panel's widgets for the point at hand. What they do is up to the panel."""

from typing import Optional

from qgis.core import QgsMapLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QVBoxLayout, QWidget

from .keys import ClassButtons, TextBox, keyed_button
from .legend import Legend
from .notice import Notice
from .sheet import ID, LABEL, SECOND, UNCLEAR, Sheet


def _side_by_side(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    return row


class Pad(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.notice = Notice()
        self.heading = QLabel(textFormat=Qt.TextFormat.PlainText, styleSheet="font-weight: bold")
        self.labels = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.classes = ClassButtons()
        self.typed = TextBox(self)
        self.note = TextBox(self)
        self.note.setPlaceholderText("Note (N)")
        self.note.entered.connect(self.setFocus)
        self.second = keyed_button("Second choice (S)", "S", checkable=True)
        self.unclear = keyed_button("Cannot tell (X)", "X", checkable=True)
        self.back = keyed_button("Back", "Backspace")
        self.undo = keyed_button("Undo", "Ctrl+Z")
        self.next = keyed_button("Next", "Enter")
        self.progress = QProgressBar()
        self.assess = keyed_button("Assess", "Ctrl+Enter")

        self.work = QWidget()
        layout = QVBoxLayout(self.work)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.heading, self.labels, self.classes, self.typed):
            layout.addWidget(widget, widget is self.classes)
        layout.addLayout(_side_by_side(self.unclear, self.second))
        layout.addWidget(self.note)
        layout.addLayout(_side_by_side(self.back, self.undo, self.next))
        layout.addWidget(self.progress)
        layout.addWidget(self.assess)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.notice)
        layout.addWidget(self.work, 1)
        layout.addStretch()

    def show_point(
        self, sheet: Sheet, row: dict[str, str], date: int, maps: list[Optional[QgsMapLayer]], legend: Legend
    ) -> None:
        done, unclear = sheet.counts()
        self.heading.setText(f"Point {row[ID]}" + " (all are done)" * (done == len(sheet)))
        lines = []
        for end, layer in zip(sheet.dates, maps):
            label = legend.title(row[LABEL + end]) or (
                "cannot tell" if row[UNCLEAR + end] else "not labelled"
            )
            second = f", or else {legend.title(row[SECOND + end])}" if row[SECOND + end] else ""
            mark, name = "▶" if end == sheet.dates[date] else "   ", layer.name() if layer else f"date {end}"
            # A map's name alone, before a class, would read as what that map says.
            lines.append((f"{mark} Label for {name}" if end else "Label") + f": {label}{second}")
        self.labels.setText("\n".join(lines))
        self.classes.mark(row[LABEL + sheet.dates[date]])
        self.typed.setPlaceholderText("Type the value" if sheet.takes_numbers else "Another class (T)")
        self.second.setVisible(not sheet.takes_numbers)
        self.unclear.setChecked(bool(row[UNCLEAR + sheet.dates[date]]))
        self.undo.setEnabled(sheet.can_undo())
        self.assess.setEnabled(done > unclear and all(maps))
        self.progress.setRange(0, len(sheet))
        self.progress.setValue(done)
        self.progress.setFormat(f"{done:,} of {len(sheet):,} done" + f", {unclear:,} unclear" * (unclear > 0))
