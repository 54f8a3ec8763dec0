"""Gives mapacc the features that QGIS has, which may differ from those in the layer's file."""

import os
from typing import Optional

from qgis.core import (
    Qgis,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsProcessingParameters,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType, QVariant

from .executable import can_read
from .job import Job, name_of, scratch
from .origin import Origin
from .styles import style_text

ID_FIELD = "qgis_feature_id"

# The types of fields.
if Qgis.QGIS_VERSION_INT >= 33800:
    TEXT, REAL, WHOLE = QMetaType.Type.QString, QMetaType.Type.Double, QMetaType.Type.LongLong
else:
    TEXT, REAL, WHOLE = QVariant.String, QVariant.Double, QVariant.LongLong


def vector_path(
    job: Job,
    layer: QgsVectorLayer,
    parameter: Optional[str] = None,
    layer_option: Optional[str] = None,
    is_map: bool = False,
) -> str:
    """The layer's own file where that holds just the same features, and otherwise a copy.

    `parameter` may narrow the layer to some features. `layer_option` tells mapacc one layer of several.
    """
    parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
    path, layer_name = str(parts.pop("path", "")), parts.pop("layerName", None)
    # The project may name a datum shift, which only QGIS can apply.
    shifted = not is_map and job.context.transformContext().hasTransform(layer.crs(), job.map_crs)
    narrowed = parameter is not None and is_narrowed(job.parameters[parameter])
    if not (any(parts.values()) or shifted or narrowed) and _is_as_saved(layer, path):
        if layer_name and layer_option:
            job.add(layer_option, layer_name)
            return job.stands_for(layer, path)
        if _is_alone(path):
            return job.stands_for(layer, path)

    if narrowed and parameter:
        source = job.read(QgsProcessingParameters.parameterAsSource, parameter)
    else:
        source = QgsProcessingFeatureSource(layer, job.context)
    request = QgsFeatureRequest()
    if shifted:
        request.setDestinationCrs(job.map_crs, job.context.transformContext())
    origin = Origin(layer)
    if shifted or parameter and _is_limited(job.parameters[parameter]):
        origin.edited = None
    copy = scratch(name_of(layer), ".gpkg" if layer.isSpatial() or origin.domains else ".csv")
    if is_map:  # mapacc checks that the maps' legends agree.
        with open(os.path.splitext(copy)[0] + ".qml", "w", encoding="utf-8") as style:
            style.write(style_text(layer))
    job.copies.append(lambda feedback: _copy(job, source, request, origin, copy, feedback))
    return job.stands_for(layer, copy)


def is_narrowed(value: object) -> bool:
    return bool(getattr(value, "selectedFeaturesOnly", False)) or _is_limited(value)


def _is_limited(value: object) -> bool:
    """By a number or, from QGIS 3.32 on, by an expression. allFeatureIds() need not heed those."""
    return getattr(value, "featureLimit", -1) != -1 or bool(getattr(value, "filterExpression", ""))


def _is_as_saved(layer: QgsVectorLayer, path: str) -> bool:
    data = layer.dataProvider()
    formats = (
        ["GPKG", "FlatGeobuf", "GeoJSON", "ESRI Shapefile"] if layer.isSpatial() else ["CSV", "XLSX", "ODS"]
    )
    return bool(
        layer.providerType() == "ogr"
        and data.storageType() in formats
        and data.encoding() == "UTF-8"
        and not layer.isEditable()
        and not layer.subsetString()
        and layer.crs() == data.crs()
        and layer.fields().names() == data.fields().names()  # No joined or virtual field.
        and can_read(path, data.storageType())
    )


def _is_alone(path: str) -> bool:
    layers = QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(path)
    return len([layer for layer in layers if layer.name() != "layer_styles"]) == 1


def _copy(
    job: Job,
    source: QgsProcessingFeatureSource,
    request: QgsFeatureRequest,
    origin: Origin,
    path: str,
    feedback: QgsProcessingFeedback,
) -> None:
    feedback.pushInfo(f"Copying “{origin.name}” as QGIS has it.")
    as_saved: set[int] = set()
    if origin.edited is not None:
        ids = set(source.allFeatureIds())
        as_saved = ids - origin.edited
        request.setFilterFids(list(ids & origin.edited))
    # The copy keeps the layer's feature ids, which messages and the error layer refer to.
    # They go first: newer QGIS moves that column there, but not its values.
    first = int(source.fields().names()[:1] == [origin.id_column])
    fields = QgsFields()
    for field in [QgsField(ID_FIELD, WHOLE), *source.fields().toList()[first:]]:
        fields.append(field)
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.fileEncoding = "UTF-8"
    options.driverName = "GPKG" if path.endswith(".gpkg") else "CSV"
    if options.driverName == "GPKG":
        options.layerName = "features"
        options.layerOptions = [f"FID={ID_FIELD}", "GEOMETRY_NAME=qgis_geometry", "SPATIAL_INDEX=NO"]
    shapeless = QgsWkbTypes.Type.NoGeometry
    shape = shapeless if source.wkbType() == shapeless else QgsWkbTypes.Type.Unknown
    crs = request.destinationCrs() if request.destinationCrs().isValid() else source.sourceCrs()
    writer = QgsVectorFileWriter.create(path, fields, shape, crs, job.context.transformContext(), options)
    try:
        # mapacc repairs invalid polygons, and accounts for every feature.
        unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        for feature in source.getFeatures(request, unchecked):
            if feedback.isCanceled() or writer.hasError():
                break
            feature.setAttributes([feature.id(), *feature.attributes()[first:]])
            if not writer.addFeature(feature):
                raise QgsProcessingException(f"“{origin.name}”, feature {feature.id()}: {writer.lastError()}")
        if writer.hasError():
            raise QgsProcessingException(f"“{origin.name}” cannot be copied: {writer.errorMessage()}")
    finally:
        del writer  # Closes the file.
    if origin.domains or as_saved:
        origin.complete(path, sorted(as_saved))
