"""Gives mapacc a raster layer as QGIS has it, which may differ from its file."""

import math
import os
from typing import Optional
from xml.etree import ElementTree

from osgeo import gdal
from qgis import core
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsRasterLayer
from qgis.PyQt.QtCore import Qt

from .executable import can_read
from .job import Job, name_of, scratch

_TIFF = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER"]


def raster_path(job: Job, layer: QgsRasterLayer) -> str:
    """The layer's own file; a VRT of it with what was set in QGIS; or a conversion to GeoTIFF."""
    name, options = _address(layer)
    if not name:
        return job.stands_for(layer, _exported(job, layer))
    source = open_raster(layer)
    if source is None:
        raise QgsProcessingException(f"“{name_of(layer)}” cannot be read: {gdal.GetLastErrorMsg()}")
    is_readable = _is_readable(name, source)
    data = layer.dataProvider()
    own_crs = layer.crs() == data.crs() or not layer.crs().isValid()
    own_nodata = all(
        not data.userNoDataValues(band)
        and (data.useSourceNoDataValue(band) or not data.sourceHasNoDataValue(band))
        for band in range(1, layer.bandCount() + 1)
    )
    if is_readable and own_crs and own_nodata and not options:
        return job.stands_for(layer, name)

    path = scratch(name_of(layer), ".vrt")
    crs = (
        None
        if own_crs
        else layer.crs().toWkt(core.QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED_GDAL)
    )
    _translate(name_of(layer), path, source, format="VRT", outputSRS=crs, noData="none")
    vrt = ElementTree.parse(path)
    for number, band in enumerate(vrt.findall("VRTRasterBand"), 1):
        _set_nodata(band, _nodata_values(layer, number, source.GetRasterBand(number)))
    vrt.write(path, encoding="utf-8")
    if not is_readable:
        path = _converted(job, name_of(layer), path)
    _copy_legends(name, path)
    return job.stands_for(layer, path)


def _address(layer: QgsRasterLayer) -> tuple[str, list[str]]:
    """The name and the options that GDAL opens it with; no name where only QGIS can, as with its logins."""
    registry = core.QgsProviderRegistry.instance()
    parts = registry.decodeUri("gdal", layer.source())
    if layer.providerType() != "gdal" or parts.get("authcfg") or parts.get("credentialOptions"):
        return "", []
    options = parts.pop("openOptions", None) or []
    return str(registry.encodeUri("gdal", parts) if options else layer.source()), options


def open_raster(layer: QgsRasterLayer) -> Optional[gdal.Dataset]:
    name, options = _address(layer)
    try:
        return gdal.OpenEx(name, gdal.OF_RASTER, open_options=options) if name else None
    except RuntimeError:  # Any plugin may have had GDAL raise its errors.
        return None


def _is_readable(name: str, source: gdal.Dataset) -> bool:
    drivers = {name: source.GetDriver()}
    if source.GetDriver().ShortName == "VRT":
        # One of each kind stands for the tiles of a mosaic.
        kinds = {os.path.splitext(path)[1]: path for path in source.GetFileList() or []}
        drivers.update({path: gdal.IdentifyDriver(path) for path in kinds.values()})
    return all(can_read(path, driver.ShortName) for path, driver in drivers.items() if driver)


def _translate(name: str, path: str, source: object, **options: object) -> None:
    try:
        if gdal.Translate(path, source, **options) is not None:
            return
    except RuntimeError:
        pass
    raise QgsProcessingException(f"“{name}” cannot be converted: {gdal.GetLastErrorMsg()}")


def _converted(job: Job, name: str, vrt: str) -> str:
    path = scratch(name, ".tif")

    def convert(feedback: QgsProcessingFeedback) -> None:
        def goes_on(share: float, *_: object) -> int:
            feedback.setProgress(100 * share)
            return int(not feedback.isCanceled())

        feedback.pushInfo(f"Converting “{name}”, which the mapacc program cannot read as it is.")
        _translate(name, path, vrt, format="GTiff", creationOptions=_TIFF, callback=goes_on)

    job.copies.append(convert)
    return path


def _exported(job: Job, layer: QgsRasterLayer) -> str:
    """For a layer that QGIS reads by itself, as from a database or the raster calculator."""
    name, crs, extent, size = name_of(layer), layer.crs(), layer.extent(), (layer.width(), layer.height())
    if min(size) <= 0 or layer.dataProvider().dataType(1) == core.Qgis.DataType.ARGB32:
        raise QgsProcessingException(f"“{name}” is a picture from a server. Download the map's own values.")
    path, pipe = scratch(name, ".tif"), core.QgsRasterPipe()
    pipe.set(layer.dataProvider().clone())

    def export(feedback: QgsProcessingFeedback) -> None:
        feedback.pushInfo(f"Converting “{name}”, which the mapacc program cannot read as it is.")
        progress = core.QgsRasterBlockFeedback()
        progress.progressChanged.connect(feedback.setProgress, Qt.ConnectionType.DirectConnection)
        feedback.canceled.connect(progress.cancel, Qt.ConnectionType.DirectConnection)
        writer = core.QgsRasterFileWriter(path)
        writer.setCreateOptions(_TIFF)
        if writer.writeRaster(pipe, *size, extent, crs, job.context.transformContext(), progress) != 0:
            raise QgsProcessingException(f"“{name}” cannot be converted. {' '.join(progress.errors())}")

    job.copies.append(export)
    return path


def _copy_legends(source: str, path: str) -> None:
    """GDAL carries over the class names that it reads itself, but mapacc also reads these files."""
    for old, new in [(source, path), (os.path.splitext(source)[0], os.path.splitext(path)[0])]:
        for ending in [".vat.dbf", ".vat.cpg", ".qml", ".QML"]:
            if (status := gdal.VSIStatL(old + ending)) and (file := gdal.VSIFOpenL(old + ending, "rb")):
                with open(new + ending, "wb") as copy:
                    copy.write(gdal.VSIFReadL(1, status.size, file) or b"")
                gdal.VSIFCloseL(file)


def _nodata_values(layer: QgsRasterLayer, number: int, band: gdal.Band) -> list[float]:
    data = layer.dataProvider()
    values = [band.GetNoDataValue()] if data.useSourceNoDataValue(number) else []
    ranges = data.userNoDataValues(number)
    if len(ranges) > 1 or any(added.min() != added.max() for added in ranges):
        raise QgsProcessingException(
            f"“{name_of(layer)}” has a range of added nodata values, or several. Keep one, or reclassify it."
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
