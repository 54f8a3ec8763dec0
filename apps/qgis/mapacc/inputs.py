"""The layers that algorithms take, and the design of the reference."""

import os
from typing import Optional

from qgis import core
from qgis.core import QgsMapLayer, QgsProcessingException, QgsRasterLayer, QgsVectorLayer
from qgis.core import QgsProcessingParameters as Read

from .job import Job, name_of
from .parameters import Parameter, advanced, field, option, pairs, pairs_value
from .rasters import raster_path
from .styles import classified_band, classified_field, style_file
from .vectors import vector_path

Kind = core.QgsProcessing.SourceType
MAPS = "raster or vector"

# The option and the value that each stands for. Scripts choose by position, so new ones go last.
DESIGNS: dict[str, Optional[tuple[str, str]]] = {
    "Not stated, or drawn by mapacc": None,
    "At random, or on a grid": ("design", "random"),
    "At random within classes or strata": ("design", "stratified"),
    "Everywhere, over the whole map": ("design", "census"),
    "Class by class; I know the true shares": ("priors", ""),
    "Class by class; estimate the shares": ("priors", "estimate"),
    "Class by class; take equal shares": ("priors", "equal"),
    "At random; weight by classes or strata": ("design", "post-stratified"),
}


def _chosen_band(job: Job, name: str) -> Optional[int]:
    number = job.read(Read.parameterAsInt, name) if job.given(name) else 0
    return int(number) if number > 0 else None


def add_maps(job: Job, layers: list[QgsMapLayer], classified: bool = True, dates: bool = False) -> None:
    """Classified maps take their band or field from their styles, and class names from the first one's."""
    job.subject = " and ".join(name_of(layer) for layer in layers[:: max(1, len(layers) - 1)])
    job.map_crs = layers[0].crs()
    rasters = [layer for layer in layers if isinstance(layer, QgsRasterLayer)]
    vectors = [layer for layer in layers if isinstance(layer, QgsVectorLayer)]
    job.operands += [
        raster_path(job, layer)
        if layer in rasters
        else vector_path(job, layer, layer_option="map-layer" if len(vectors) == 1 else None, is_map=True)
        for layer in layers
    ]

    bands = [classified_band(job, layer) if classified else None for layer in rasters]
    band = _chosen_band(job, "BAND")
    if band is None and len(set(bands)) == 1 and not (dates and len(layers) == 1):
        band = bands[0]
    if band is not None:
        job.add("band", band)
    fields = [classified_field(layer) for layer in vectors]
    name = job.read(Read.parameterAsString, "MAP_FIELD") if job.given("MAP_FIELD") else None
    if name is None and len(set(fields)) == 1:
        name = fields[0]
    if name is not None:
        job.add("map-field", name)

    is_styled = bands[0] == (band or 1) if layers[0] in rasters else name and fields[0] == name
    if is_styled and not job.given("LEGEND") and (style := style_file(job, layers[0])):
        job.add("legend", style)


def _maps(job: Job, name: str, least: int) -> list[QgsMapLayer]:
    layers = job.layers(name, MAPS)
    if len(layers) < least:
        raise QgsProcessingException(f"{job.title(name)} takes at least {least}.")
    return layers


def classified_map(title: str = "Classified map") -> Parameter:
    """With the later one, where the algorithm has that."""
    kinds = [Kind.TypeRaster, Kind.TypeVectorPolygon]
    return Parameter(
        core.QgsProcessingParameterMapLayer("MAP", title, types=kinds),
        lambda job: add_maps(job, _maps(job, "MAP", 1) + job.layers("LATER", MAPS)),
    ).explained("A raster, or polygons. For those, give a pixel size among the advanced parameters.")


def later_map() -> Parameter:
    kinds = [Kind.TypeRaster, Kind.TypeVectorPolygon]
    return Parameter(
        core.QgsProcessingParameterMapLayer("LATER", "Later map, for change", optional=True, types=kinds)
    ).explained("With it, the transitions between the two maps take the place of the classes.")


def classified_maps(title: str, dates: bool = False) -> Parameter:
    return Parameter(
        core.QgsProcessingParameterMultipleLayers("MAPS", title, Kind.TypeMapLayer),
        lambda job: add_maps(job, _maps(job, "MAPS", 1 if dates else 2), dates=dates),
    )


def raster_of_values(name: str, title: str) -> Parameter:
    return Parameter(
        core.QgsProcessingParameterRasterLayer(name, title),
        lambda job: add_maps(job, job.layers(name, "raster"), classified=False),
    )


def file(name: str, title: str, is_folder: bool = False, as_option: bool = False) -> Parameter:
    def apply(job: Job) -> None:
        path = job.read(Read.parameterAsFile, name)
        job.inputs.append(path)
        job.subject = job.subject or os.path.splitext(os.path.basename(os.path.normpath(path)))[0]
        job.add("reference", path) if as_option else job.operands.append(path)

    kind = core.QgsProcessingParameterFile.Behavior
    return Parameter(
        core.QgsProcessingParameterFile(name, title, kind.Folder if is_folder else kind.File), apply
    )


def legend() -> Parameter:
    def path(job: Job) -> str:
        job.inputs.append(job.read(Read.parameterAsFile, "LEGEND"))
        return job.inputs[-1]

    definition = core.QgsProcessingParameterFile("LEGEND", "File of class names", optional=True)
    return option(definition, path).explained("A table, .qml or .clr file, in place of the map's style.")


def _features(job: Job, name: str, layer_option: Optional[str] = None) -> str:
    return vector_path(job, job.layers(name, "vector")[0], name, layer_option)


def features(name: str, title: str, kind: object, layer_option: Optional[str] = None) -> Parameter:
    return option(
        core.QgsProcessingParameterFeatureSource(name, title, [kind], optional=True),
        lambda job: _features(job, name, layer_option),
    )


def raster(name: str, title: str) -> Parameter:
    return option(
        core.QgsProcessingParameterRasterLayer(name, title, optional=True),
        lambda job: raster_path(job, job.layers(name, "raster")[0]),
    )


def _reference_features(job: Job) -> list[str]:
    more = job.layers("MORE_REFERENCES", "vector")
    return [_features(job, "REFERENCE", None if more else "layer"), *(vector_path(job, one) for one in more)]


def _more_references() -> list[Parameter]:
    title = "Further reference layers"
    more = core.QgsProcessingParameterMultipleLayers("MORE_REFERENCES", title, Kind.TypeVector, optional=True)
    return advanced(Parameter(more).explained("They count as one with the first, and need the same fields."))


def table() -> list[Parameter]:
    def apply(job: Job) -> None:
        job.subject = name_of(job.layers("REFERENCE", "vector")[0])
        job.operands += _reference_features(job)

    rows = core.QgsProcessingParameterFeatureSource("REFERENCE", "Table or layer", [Kind.TypeVector])
    return [
        Parameter(rows, apply),
        field("MAP_FIELD", "Field with the map's class"),
        field("FIELD", "Field with the true class"),
        *_more_references(),
    ]


def reference(meaning: str = "class", as_option: bool = False, dates: bool = False) -> list[Parameter]:
    def apply(job: Job) -> None:
        if job.given("REFERENCE") == job.given("REFERENCE_RASTER") or (
            job.given("MORE_REFERENCES") and job.given("REFERENCE_RASTER")
        ):
            raise QgsProcessingException(
                f"Choose either {job.title('REFERENCE')} or {job.title('REFERENCE_RASTER')}."
            )
        rasters = job.layers("REFERENCE_RASTER", "raster")
        for path in [raster_path(job, layer) for layer in rasters] or _reference_features(job):
            job.add("reference", path) if as_option else job.operands.append(path)
        styled = classified_band(job, rasters[0]) if rasters and not dates else None
        if band := _chosen_band(job, "REFERENCE_BAND") or styled:
            job.add("reference-band", band)

    layer = core.QgsProcessingParameterFeatureSource(
        "REFERENCE", "Reference points or polygons", [Kind.TypeVector], optional=True
    )
    if dates:
        fields = _fields_of_dates()
        rasters = core.QgsProcessingParameterMultipleLayers(
            "REFERENCE_RASTER", "Or a reference raster for each date", Kind.TypeRaster, optional=True
        )
    else:
        fields = field("FIELD", f"Field with the true {meaning}")
        rasters = core.QgsProcessingParameterRasterLayer(
            "REFERENCE_RASTER", "Or a reference raster", optional=True
        )
    return [Parameter(layer, apply), fields, Parameter(rasters), *_more_references()]


def _fields_of_dates() -> Parameter:
    def names(job: Job) -> str:
        value = job.plain("FIELDS")
        return ",".join(value.split(";") if isinstance(value, str) else value)

    definition = core.QgsProcessingParameterField(
        "FIELDS", "Field of each date, in order", None, "REFERENCE", allowMultiple=True, optional=True
    )
    return option(definition, names).explained("A sample that mapacc drew on two maps needs none.")


def priors() -> list[Parameter]:
    def apply(job: Job) -> None:
        if job.given("PRIORS_FILE"):
            job.inputs.append(job.read(Read.parameterAsFile, "PRIORS_FILE"))
            job.add("priors", job.inputs[-1])

    grid = pairs("PRIORS", "True class shares (priors)", ["Class", "Share"], of_classes=True)
    table = core.QgsProcessingParameterFile("PRIORS_FILE", "File of true class shares", optional=True)
    return [
        grid.explained("On any scale, such as percentages or hectares."),
        *advanced(Parameter(table, apply).explained("For batches and models, whose grids take no file.")),
    ]


def design(with_priors: bool = True) -> list[Parameter]:
    designs = {
        title: given for title, given in DESIGNS.items() if with_priors or not given or given[0] == "design"
    }

    def apply(job: Job) -> None:
        given = list(designs.values())[job.read(Read.parameterAsEnum, "DESIGN")]
        if given is None:
            return
        has_priors = job.given("PRIORS_FILE") or job.given("PRIORS") and pairs_value(job, "PRIORS")
        if bool(has_priors) == bool(given[1]):
            remedy = "Empty" if given[1] else "Fill in"
            raise QgsProcessingException(f"{remedy} {job.title('PRIORS')}, or change {job.title('DESIGN')}.")
        if given[1]:
            job.add(*given)

    chosen = Parameter(
        core.QgsProcessingParameterEnum("DESIGN", "How the reference was chosen", list(designs), False, 0),
        apply,
        {given: title for title, given in designs.items() if given and given[1]},
    )
    chosen.explained("Without it, the figures describe only the reference data, and not the whole map.")
    return [chosen, *priors()] if with_priors else [chosen]
