"""Gives mapacc a raster layer as QGIS has it, which may differ from its file."""

import math
from typing import Optional
from xml.etree import ElementTree

from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingException,
    QgsProviderRegistry,
    QgsRasterLayer,
)
from qgis.PyQt.QtXml import QDomDocument

from .job import Job, scratch


def raster_path(job: Job, layer: QgsRasterLayer) -> str:
    """The layer's own file, or a VRT of it that has the CRS and the nodata values set in QGIS."""
    if layer.providerType() != "gdal":
        raise QgsProcessingException(
            f"{layer.name()} is not read through GDAL. Export it as a GeoTIFF first."
        )
    job.inputs.append(QgsProviderRegistry.instance().decodeUri("gdal", layer.source())["path"])
    data = layer.dataProvider()
    own_crs = layer.crs() == data.crs() or not layer.crs().isValid()
    own_nodata = all(
        not data.userNoDataValues(band)
        and (data.useSourceNoDataValue(band) or not data.sourceHasNoDataValue(band))
        for band in range(1, layer.bandCount() + 1)
    )
    if own_crs and own_nodata:
        return str(layer.source())

    path = scratch(f"{layer.name()}.vrt")
    crs = None if own_crs else layer.crs().toWkt(QgsCoordinateReferenceSystem.WKT_PREFERRED_GDAL)
    source = gdal.Open(layer.source())
    if source is None or gdal.Translate(path, source, format="VRT", outputSRS=crs, noData="none") is None:
        raise QgsProcessingException(f"{layer.name()} cannot be read: {gdal.GetLastErrorMsg()}")
    vrt = ElementTree.parse(path)
    for number, band in enumerate(vrt.findall("VRTRasterBand"), 1):
        _set_nodata(band, _nodata_values(layer, number, source.GetRasterBand(number)))
    vrt.write(path, encoding="utf-8")
    return path


def _nodata_values(layer: QgsRasterLayer, number: int, band: gdal.Band) -> list[float]:
    data = layer.dataProvider()
    values = [band.GetNoDataValue()] if data.useSourceNoDataValue(number) else []
    ranges = data.userNoDataValues(number)
    if len(ranges) > 1 or any(added.min() != added.max() for added in ranges):
        raise QgsProcessingException(
            f"{layer.name()} has a range of additional nodata values, or several. Keep one, or reclassify it."
        )
    for added in ranges:
        # QGIS compares it with the scaled pixels.
        stored = (added.min() - data.bandOffset(number)) / data.bandScale(number)
        is_whole = math.isfinite(stored) and math.isclose(stored, round(stored), rel_tol=1e-12)
        values.append(round(stored) if is_whole else stored)
    return [value for value in values if value is not None]


def _set_nodata(band: ElementTree.Element, values: list[float]) -> None:
    """A band has one nodata value. Pixels with a second are not copied, which leaves them at the first."""
    if values:
        ElementTree.SubElement(band, "NoDataValue").text = repr(values[0])
    if len(values) > 1:
        for source in band.findall("*[SourceFilename]"):
            source.tag = "ComplexSource"
            ElementTree.SubElement(source, "NODATA").text = repr(values[1])


def classified_band(job: Job, layer: QgsRasterLayer) -> Optional[int]:
    """The band whose values the layer's style lists. A layer opened just for this run has no style."""
    renderer = layer.renderer()
    if renderer is None or job.context.temporaryLayerStore().mapLayer(layer.id()) is not None:
        return None
    return int(renderer.usesBands()[0]) if renderer.type() in ("paletted", "singlebandpseudocolor") else None


def style_file(layer: QgsRasterLayer) -> Optional[str]:
    """The current style as a legend for mapacc; None where it lists no class code."""
    document = QDomDocument()
    layer.exportNamedStyle(document)
    text = document.toString()
    entries = ElementTree.fromstring(text).iterfind("pipe/rasterrenderer//*[@value][@label]")
    if not any(float(entry.attrib["value"]).is_integer() for entry in entries):
        return None
    path = scratch(f"{layer.name()}.qml")
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
    return path
