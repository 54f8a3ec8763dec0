"""A line in the panel that says what stands in the way, with a button that mends it."""

from collections.abc import Callable
from typing import Optional

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QFrame, QLabel, QVBoxLayout

from .keys import keyed_button

Remedy = tuple[str, str, Callable[[], None]]  # Its title, key and action.


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__(objectName="notice")
        self.setStyleSheet("#notice {background: #ffe69c; border-radius: 3px} QLabel {color: black}")
        self._remedy: Optional[Remedy] = None
        self.label = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.button = keyed_button("", "")
        self.button.clicked.connect(self._mend)
        layout = QVBoxLayout(self)
        layout.addWidget(self.label)
        layout.addWidget(self.button)

    def say(self, text: str, remedy: Optional[Remedy] = None) -> None:
        self._remedy = remedy
        self.label.setText(text)
        if remedy:
            self.button.setText(remedy[0])
            self.button.setProperty("key", remedy[1])
            self.button.setToolTip("")
        self.button.setVisible(remedy is not None)
        self.setVisible(bool(text))

    def _mend(self) -> None:
        if self._remedy:
            self._remedy[2]()
