"""Processing's dialog, fitted to its parameters and with the result at the end of its log."""

import html
import os
from typing import Any

from processing.core.ProcessingResults import resultsList
from qgis.PyQt.QtCore import QSize, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QScrollArea

from .form import Form

try:
    from processing.gui.AlgorithmDialog import AlgorithmDialog
except ImportError:  # QGIS 4.2 renamed it.
    from processing.gui.algorithm_widget import AlgorithmWidget as AlgorithmDialog


class Dialog(AlgorithmDialog):
    succeeded = pyqtSignal(dict)

    def getParametersPanel(self, algorithm: Any, parent: Any) -> Form:
        self._form = Form(parent, algorithm)
        return self._form

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            QTimer.singleShot(0, self._fit)

    def _fit(self) -> None:
        """All algorithms share one size, and QGIS' default is too small for most."""
        area = self._form.findChild(QScrollArea)
        if not area.isVisible() or not self.isWindow():
            return
        lacking = QSize(area.horizontalScrollBar().maximum(), area.verticalScrollBar().maximum())
        room = self.screen().availableGeometry().size() * 0.9
        self.resize((self.size() + lacking).boundedTo(room).expandedTo(self.size()))

    def finish(self, successful: bool, result: dict[str, Any], *others: Any, **named: Any) -> None:
        super().finish(successful, result, *others, **named)
        if not successful:  # Processing's last lines speak of an output even so.
            self.setInfo("There is no result. The reason is above.", isError=True)
        if not successful or "HEADLINE" not in result:
            return
        for entry in resultsList.getResults():
            if entry.filename == result.get("REPORT"):
                entry.name = os.path.basename(entry.filename)
                resultsList.resultAdded.emit()
        for warning in result["WARNINGS"].splitlines():
            self.pushWarning(warning)
        self.setInfo(f"<b>{html.escape(result['HEADLINE'])}</b>", escapeHtml=False)
        if "POINTS" in result:
            self._form.suggest_a_file()
        self.succeeded.emit(result)
