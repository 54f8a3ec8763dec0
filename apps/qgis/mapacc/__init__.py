"""The QGIS plugin: Processing algorithms that run the mapacc program, and a panel to label samples in."""

from typing import Any

from qgis.core import QgsApplication

from .provider import Provider


class Plugin:
    def __init__(self, interface: Any) -> None:
        self.interface = interface
        self.provider = Provider()

    def initProcessing(self) -> None:
        QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        from .gui.window import Window  # qgis_process needs none of it.

        self.initProcessing()
        self.provider.window = Window(self.interface, self.provider)

    def unload(self) -> None:
        if self.provider.window:
            self.provider.window.unload()
        QgsApplication.processingRegistry().removeProvider(self.provider)


def classFactory(interface: Any) -> Plugin:
    return Plugin(interface)
