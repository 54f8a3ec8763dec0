"""The entry in the Processing toolbox, and its one setting."""

from pathlib import Path
from typing import TYPE_CHECKING, Optional

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .algorithms.areas import Areas
from .algorithms.assess import Assess
from .algorithms.change import Change
from .algorithms.compare import Compare
from .algorithms.continuous import Continuous
from .algorithms.counted import Labels, Matrix
from .algorithms.masks import CompareMasks, Masks
from .algorithms.sample import Sample
from .algorithms.scores import Scores
from .executable import SETTING

if TYPE_CHECKING:
    from .gui.window import Window

# In the order of the menu and the help.
ALGORITHMS = [Sample, Assess, Change, Compare, Areas, Continuous, Scores, Labels, Matrix, Masks, CompareMasks]


class Provider(QgsProcessingProvider):
    window: Optional["Window"] = None

    def id(self) -> str:
        return "mapacc"

    def name(self) -> str:
        return "mapacc"

    def icon(self) -> QIcon:
        return QIcon(str(Path(__file__).with_name("icon.svg")))

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        title = "The mapacc program, if not the plugin's own or on the PATH"
        ProcessingConfig.addSetting(Setting(self.name(), SETTING, title, "", valuetype=Setting.FILE))
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(SETTING)

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return ["gpkg", "shp", "geojson", "kml", "csv"]

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif"]
