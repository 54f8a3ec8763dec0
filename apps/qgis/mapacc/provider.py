"""The entry in the Processing toolbox, and its one setting."""

from pathlib import Path

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .algorithms.areas import Areas
from .algorithms.assess import Assess
from .algorithms.compare import Compare
from .algorithms.continuous import Continuous
from .algorithms.sample import Sample
from .algorithms.scores import Scores
from .program import SETTING


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "mapacc"

    def name(self) -> str:
        return "mapacc"

    def icon(self) -> QIcon:
        return QIcon(str(Path(__file__).with_name("icon.svg")))

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        ProcessingConfig.addSetting(
            Setting(
                self.name(), SETTING, "The mapacc program, if not on the PATH", "", valuetype=Setting.FILE
            )
        )
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(SETTING)

    def loadAlgorithms(self) -> None:
        for algorithm in [Assess, Areas, Sample, Compare, Scores, Continuous]:
            self.addAlgorithm(algorithm())

    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return ["gpkg", "shp", "geojson", "kml", "csv"]

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif"]
