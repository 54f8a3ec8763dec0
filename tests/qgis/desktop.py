"""Starts QGIS without a screen and with a profile of its own, and gives it a main window."""

import importlib
import os
import sys
import time
from unittest.mock import Mock

import qgis.utils
from qgis import core, gui
from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import QEvent, Qt
from qgis.PyQt.QtGui import QFont
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QMainWindow, QVBoxLayout, QWidget
from qgis.testing import start_app


def main_window():
    """What plugins and Processing use of QGIS' own, which only its program has."""
    window, canvas, bar, tree = QMainWindow(), gui.QgsMapCanvas(), gui.QgsMessageBar(), gui.QgsLayerTreeView()
    window.setCentralWidget(QWidget())
    layout = QVBoxLayout(window.centralWidget())
    layout.addWidget(bar)
    layout.addWidget(canvas)
    root = QgsProject.instance().layerTreeRoot()
    tree.setModel(core.QgsLayerTreeModel(root, tree))
    QgsProject.instance().crsChanged.connect(lambda: canvas.setDestinationCrs(QgsProject.instance().crs()))
    window.resize(900, 600)
    window.show()
    menu = window.menuBar().addMenu("Raster")
    return Mock(
        **{
            "mainWindow.return_value": window,
            "mapCanvas.return_value": canvas,
            "messageBar.return_value": bar,
            "activeLayer.return_value": None,
            "browserModel.return_value": None,
            "layerTreeView.return_value": tree,
            "rasterMenu.return_value": menu,
        },
        bridge=gui.QgsLayerTreeMapCanvasBridge(root, canvas),
        addTabifiedDockWidget=window.addDockWidget,
        removeDockWidget=window.removeDockWidget,
        addPluginToRasterMenu=lambda _, action: menu.addAction(action),
        removePluginRasterMenu=lambda _, action: menu.removeAction(action),
    )


def load_plugin(folder, program):
    """From that folder of plugins, which QGIS too puts first on the path."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    start_app()
    QgsApplication.messageLog().messageReceived.disconnect()  # Or it prints every report.
    QApplication.setFont(QFont("DejaVu Sans", 10))  # As on a desktop.
    sys.path[:0] = [str(folder), QgsApplication.pkgDataPath() + "/python/plugins"]
    qgis.utils.iface = main_window()

    from processing.core.Processing import Processing
    from processing.core.ProcessingConfig import ProcessingConfig

    Processing.initialize()
    plugin = importlib.import_module("mapacc").classFactory(qgis.utils.iface)
    plugin.initGui()
    ProcessingConfig.settings["MAPACC_PROGRAM"].value = program
    return plugin


def settle():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(done):
    deadline = time.monotonic() + 30
    while not done():
        assert time.monotonic() < deadline
        QApplication.processEvents()
        time.sleep(0.005)


def activate(window):
    window.activateWindow()
    wait_until(window.isActiveWindow)


def press(*keys):
    """Each is typed as text, or is a key's name. They go where the keyboard's would."""
    for key in keys:
        control = Qt.KeyboardModifier.ControlModifier if "Ctrl+" in key else Qt.KeyboardModifier.NoModifier
        if (
            len(key) > 1
            and (named := getattr(Qt.Key, "Key_" + key.replace("Ctrl+", ""), None))
            and key[0] > "9"
        ):
            QTest.keyClick(QApplication.focusWidget(), named, control)
        else:
            for letter in key:
                QTest.keyClicks(QApplication.focusWidget(), letter)
        QApplication.processEvents()
