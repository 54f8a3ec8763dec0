"""The menu, and the messages in QGIS' bar."""

import html
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Optional

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import Qgis, QgsApplication, QgsProcessingException, QgsProject, QgsVectorLayer
from qgis.gui import QgsMessageBarItem
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QFileDialog, QLabel, QMenu, QPushButton, QSizePolicy

from .. import executable
from ..job import file_of, real_path
from ..labelling.panel import Panel
from ..provider import ALGORITHMS, Provider
from .dialog import Dialog
from .help import write_help


def _in_project(path: str) -> QgsVectorLayer:
    """The interface's addVectorLayer() would ask which of the file's tables to add."""
    project = QgsProject.instance()
    own = [layer for layer in project.mapLayers().values() if real_path(file_of(layer)) == real_path(path)]
    return own[0] if own else project.addMapLayer(QgsVectorLayer(path, Path(path).stem))


class Window:
    def __init__(self, interface: Any, provider: Provider) -> None:
        self._interface, self._provider = interface, provider
        self._help = ""
        self._message: Optional[QgsMessageBarItem] = None
        self._dialogs: list[Dialog] = []  # QGIS does not keep their Python objects.
        self.panel: Optional[Panel] = None

        self.menu = QMenu("mapacc", interface.mainWindow())
        self.menu.setIcon(provider.icon())
        for algorithm in self._algorithms():
            self.menu.addAction(f"{algorithm.displayName()}…", partial(self.open, algorithm.name(), {}))
            if algorithm.name() == "sample":
                self.menu.addAction(provider.icon(), Panel.TITLE, partial(self.label, None))
                self.menu.addSeparator()
        self.menu.addSeparator()
        self.menu.addAction("Help", lambda: QDesktopServices.openUrl(QUrl(self.help_url())))
        # Unlike rasterMenu(), this brings up the menu where no other plugin has.
        interface.addPluginToRasterMenu("", self.menu.menuAction())
        self.check_program()

    def unload(self) -> None:
        self._dismiss()
        for dialog in self.dialogs():
            dialog.close()
        if self.panel:
            self.panel.unload()
            self._interface.removeDockWidget(self.panel)
            self.panel.deleteLater()
        self._interface.removePluginRasterMenu("", self.menu.menuAction())
        self.menu.deleteLater()

    def _algorithms(self) -> list[Any]:
        return [self._provider.algorithm(kind().name()) for kind in ALGORITHMS]

    def help_url(self) -> str:
        self._help = self._help or write_help(self._algorithms())
        return str(QUrl.fromLocalFile(self._help).toString())

    def dialogs(self) -> list[Dialog]:
        return [dialog for dialog in self._dialogs if not sip.isdeleted(dialog)]

    def dialog(self, name: str) -> Dialog:
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"mapacc:{name}")
        dialog = Dialog(algorithm, parent=self._interface.mainWindow())
        dialog.algorithmFinished.connect(lambda *_: self._dismiss())
        dialog.succeeded.connect(self._announce)
        self._dialogs = [*self.dialogs(), dialog]
        return dialog

    def open(self, name: str, parameters: dict[str, Any], run: bool = False) -> None:
        dialog = self.dialog(name)
        dialog.setParameters(parameters)
        dialog.show()
        if run:
            dialog.runAlgorithm()

    def label(self, path: Optional[str]) -> None:
        if self.panel is None:
            self.panel = Panel(self._interface.mapCanvas(), self.open)
            self._interface.addTabifiedDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.panel)
        self._dismiss()
        self.panel.setUserVisible(True)
        self.panel.start(_in_project(path) if path else None)

    def check_program(self) -> None:
        try:
            executable.find()
        except QgsProcessingException as missing:
            button = ("Choose the program…", self._choose_program)
            self._say(html.escape(str(missing)), Qgis.MessageLevel.Warning, button)

    def _choose_program(self) -> None:
        if path := QFileDialog.getOpenFileName(self._interface.mainWindow(), "The mapacc program")[0]:
            ProcessingConfig.setSettingValue(executable.SETTING, path)
            self._dismiss()
            self.check_program()

    def _announce(self, outputs: dict[str, Any]) -> None:
        text, warnings = f"<b>{html.escape(outputs['HEADLINE'])}</b>", outputs["WARNINGS"].splitlines()
        if warnings:
            text += f" Mind the {f'{len(warnings)} warnings' if warnings[1:] else 'warning'}."
        if outputs.get("REPORT"):
            address = QUrl.fromLocalFile(os.path.abspath(outputs["REPORT"])).toEncoded().data().decode()
            text += f' <a href="{html.escape(address)}">Open the report</a>'
        button = None
        if "POINTS" in outputs and self.panel and self.panel.isVisible():
            self.label(outputs["POINTS"])
        elif "POINTS" in outputs:
            button = ("Label the points", partial(self.label, outputs["POINTS"]))
        self._say(text, Qgis.MessageLevel.Warning if warnings else Qgis.MessageLevel.Success, button)

    def _say(self, text: str, level: Any, button: Optional[tuple[str, Callable[[], None]]] = None) -> None:
        """It stays until it is closed or replaced. A plain message would show only its first line."""
        self._dismiss()
        label = QLabel(text, openExternalLinks=True, textFormat=Qt.TextFormat.RichText)
        label.setWordWrap(label.sizeHint().width() > self._interface.mapCanvas().width() - 200)
        label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        label.setStyleSheet("color: black")  # The bar is pale in any theme.
        self._message = QgsMessageBarItem(label, level, 0)
        label.setParent(self._message)  # Or Python would take it back.
        if button:
            push = QPushButton(button[0])
            push.clicked.connect(lambda: button[1]())
            self._message.layout().addWidget(push)
        self._interface.messageBar().pushItem(self._message)

    def _dismiss(self) -> None:
        if self._message is not None and not sip.isdeleted(self._message):
            self._interface.messageBar().popWidget(self._message)
        self._message = None
