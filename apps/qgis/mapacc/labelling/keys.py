"""Buttons that each have a key, which also works while the canvas has the focus."""

import html
from collections.abc import Callable
from typing import Any

from qgis.gui import QgsMapCanvas, QgsMapTool
from qgis.PyQt.QtCore import QEvent, QObject, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import (
    QApplication,
    QFrame,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from ..results import Json

# Without the letters that the panel's other buttons have.
_CLASS_KEYS = "1234567890ABCDEFGIJKLMOPQRUVWYZ"
_NAMED_KEYS = {
    Qt.Key.Key_Backspace: "Backspace",
    Qt.Key.Key_Return: "Enter",
    Qt.Key.Key_Enter: "Enter",
    Qt.Key.Key_Home: "Home",
    Qt.Key.Key_Z: "Z",
}
_ARROWS = {
    Qt.Key.Key_Left: "Backspace",
    Qt.Key.Key_Right: "Right",
    Qt.Key.Key_Up: "Up",
    Qt.Key.Key_Down: "Down",
}


def keys_of(labels: list[str]) -> list[str]:
    """A class whose code is one digit has that key. One more class changes no other's."""
    free, keys = list(_CLASS_KEYS), []
    for label in labels:
        keys.append(free.pop(free.index(label) if label in free and label.isdigit() else 0) if free else "")
    return keys


def keyed_button(title: str, key: str, checkable: bool = False) -> QPushButton:
    button = QPushButton(title, checkable=checkable, focusPolicy=Qt.FocusPolicy.NoFocus)
    button.setProperty("key", key)
    button.setToolTip(f"Key: {key}")
    return button


class ClassButtons(QScrollArea):
    chosen = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__(
            widgetResizable=True, frameShape=QFrame.Shape.NoFrame, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.buttons: dict[str, QPushButton] = {}

    def list(self, classes: list[Json]) -> None:
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        self.buttons = {}
        for entry, key in zip(classes, keys_of([entry["label"] for entry in classes])):
            label, name = entry["label"], entry["name"] or f"Class {entry['label']}"
            title = f"{key or ' '}    {name.replace('&', '&&')}"
            button = keyed_button(title, key, checkable=True)
            button.clicked.connect(lambda _, label=label: self.chosen.emit(label))
            button.setToolTip(f"<p>{html.escape(name)} ({html.escape(label)})</p>")
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            colour = QColor(entry["colour"] or "#e0e0e0")
            is_pale = 0.3 * colour.red() + 0.59 * colour.green() + 0.11 * colour.blue() > 130
            ink = "black" if is_pale else "white"
            button.setStyleSheet(
                f"QPushButton {{background: {colour.name()}; color: {ink}; text-align: left;"
                f"padding: 3px 6px; border: 3px solid {colour.name()}; border-radius: 3px}}"
                f"QPushButton:checked {{border-color: {ink}; font-weight: bold}}"
                "QPushButton:disabled {background: palette(window); color: gray}"
            )
            layout.addWidget(button)
            self.buttons[label] = button
        layout.addStretch()
        if old := self.takeWidget():
            old.deleteLater()  # One of its buttons may be at work.
        self.setWidget(page)

    def mark(self, label: str) -> None:
        for own, button in self.buttons.items():
            button.setChecked(own == label)


class TextBox(QLineEdit):
    """Gives the focus back to the pad on Escape."""

    entered = pyqtSignal()

    def __init__(self, pad: QWidget) -> None:
        super().__init__()
        self._pad = pad

    def keyPressEvent(self, event: Any) -> None:
        if _NAMED_KEYS.get(event.key()) == "Enter":
            self.entered.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self._pad.setFocus()
        else:
            super().keyPressEvent(event)
        event.accept()  # The pad would take it for one of its keys.


class Keys(QObject):
    """Presses the button that has the key, before QGIS' own shortcuts get it."""

    def __init__(self, pad: QWidget, canvas: QgsMapCanvas, others: Callable[[str], Any]) -> None:
        """`others` gives the action of a key that no button has, or None."""
        super().__init__(pad)
        self._pad, self._canvas, self._others = pad, canvas, others
        pad.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        pad.installEventFilter(self)
        canvas.installEventFilter(self)

    def eventFilter(self, target: QObject, event: Any) -> bool:
        if event.type() not in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride):
            return False
        tool = self._canvas.mapTool()
        if target is self._canvas and tool and tool.flags() & QgsMapTool.Flag.EditTool:
            return False
        if isinstance(QApplication.focusWidget(), TextBox):
            return False
        if self._pad.visibleRegion().isEmpty():  # Behind another panel's tab, it is still "visible".
            return False
        action = self._action(self._name(event, target is self._pad))
        if action is None:
            return False
        event.accept()
        # A key that is held down would label points unseen.
        if event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            action()
        return True

    def _name(self, event: Any, with_arrows: bool) -> str:
        """On the canvas, the arrows pan."""
        named = {**_NAMED_KEYS, **(_ARROWS if with_arrows else {})}.get(event.key())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return "" if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else f"Ctrl+{named}"
        return "" if event.modifiers() & Qt.KeyboardModifier.AltModifier else named or event.text().upper()

    def _action(self, key: str) -> Any:
        for button in self._pad.findChildren(QPushButton) if key else []:
            # While the work is suspended, as for editing, the keys are QGIS' again.
            if button.property("key") == key and button.isVisible() and button.parentWidget().isEnabled():
                return button.click
        return self._others(key) if key else None
