"""Gives mapacc the features that QGIS has, which may differ from those in the layer's file."""

from typing import Optional

from qgis.core import (
    Qgis,
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingParameters,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType, QVariant

from .job import Job, scratch

ID_FIELD = "qgis_feature_id"

# The types of fields.
if Qgis.QGIS_VERSION_INT >= 33800:
    TEXT, REAL, WHOLE = QMetaType.Type.QString, QMetaType.Type.Double, QMetaType.Type.LongLong
else:
    TEXT, REAL, WHOLE = QVariant.String, QVariant.Double, QVariant.LongLong


def vector_path(job: Job, name: str, layer_option: Optional[str] = None) -> str:
    """The layer's own file where that holds just the same features, and otherwise a copy.

    `layer_option` is how mapacc can be told one layer of several.
    """
    source = job.read(QgsProcessingParameters.parameterAsSource, name)
    if source is None:
        raise QgsProcessingException(
            f"{job.title(name)}: {job.plain(name)} is not a vector layer or a table."
        )
    value = job.parameters[name]
    is_definition = isinstance(value, QgsProcessingFeatureSourceDefinition)
    layer = QgsProcessingParameters.parameterAsVectorLayer(
        job.algorithm.parameterDefinition(name), job.plain(name), job.context
    )
    registry = QgsProviderRegistry.instance()
    parts = registry.decodeUri(layer.providerType(), layer.source())
    path, layer_name = str(parts.pop("path", "")), parts.pop("layerName", None)
    job.inputs.append(path)

    # The project may name a datum shift, which only QGIS can apply.
    shifted = job.context.transformContext().hasTransform(source.sourceCrs(), job.map_crs)
    if _is_as_saved(layer) and not (any(parts.values()) or shifted or (is_definition and _narrows(value))):
        if layer_name and layer_option:
            job.add(layer_option, layer_name)
            return path
        if len(registry.providerMetadata("ogr").querySublayers(path)) == 1:
            return path

    request = QgsFeatureRequest()
    if shifted:
        request.setDestinationCrs(job.map_crs, job.context.transformContext())
    copy = scratch(layer.name() + (".gpkg" if layer.isSpatial() else ".csv"))
    job.copies.append(lambda feedback: _copy(job, source, request, copy, feedback))
    return copy


def _narrows(definition: QgsProcessingFeatureSourceDefinition) -> bool:
    # QGIS 3.32 added the expression.
    return bool(
        definition.selectedFeaturesOnly
        or definition.featureLimit != -1
        or getattr(definition, "filterExpression", "")
    )


def _is_as_saved(layer: QgsVectorLayer) -> bool:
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
        and layer.fields().names() == data.fields().names()
    )  # No joined or virtual field.


def _copy(
    job: Job,
    source: QgsProcessingFeatureSource,
    request: QgsFeatureRequest,
    path: str,
    feedback: QgsProcessingFeedback,
) -> None:
    feedback.pushInfo(f"Copying {source.sourceName()} as QGIS has it.")
    # The copy keeps the layer's feature ids, which messages and the error layer refer to.
    # They go first: newer QGIS moves that column there, but not its values.
    fields = QgsFields()
    fields.append(QgsField(ID_FIELD, WHOLE))
    fields.extend(source.fields())
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.fileEncoding = "UTF-8"
    options.driverName = "GPKG" if path.endswith(".gpkg") else "CSV"
    if options.driverName == "GPKG":
        options.layerName = "features"
        options.layerOptions = [f"FID={ID_FIELD}", "GEOMETRY_NAME=qgis_geometry", "SPATIAL_INDEX=NO"]
    shape = QgsWkbTypes.Unknown if options.driverName == "GPKG" else QgsWkbTypes.NoGeometry
    crs = request.destinationCrs() if request.destinationCrs().isValid() else source.sourceCrs()
    writer = QgsVectorFileWriter.create(path, fields, shape, crs, job.context.transformContext(), options)
    try:
        # mapacc repairs invalid polygons, and accounts for every feature.
        for feature in source.getFeatures(request, QgsProcessingFeatureSource.FlagSkipGeometryValidityChecks):
            if feedback.isCanceled() or writer.hasError():
                break
            row = QgsFeature(feature)
            row.setAttributes([feature.id(), *feature.attributes()])
            if not writer.addFeature(row):
                raise QgsProcessingException(
                    f"{source.sourceName()}, feature {feature.id()}: {writer.lastError()}"
                )
        if writer.hasError():
            raise QgsProcessingException(f"{source.sourceName()} cannot be copied: {writer.errorMessage()}")
    finally:
        del writer  # Closes the file.
