"""The inputs that algorithms share."""

from typing import Optional

from qgis import core
from qgis.core import QgsProcessing, QgsProcessingException, QgsRasterLayer
from qgis.core import QgsProcessingParameters as Read

from .job import Job
from .parameters import Parameter, choice, field, filled_rows, option, pairs, percent, text
from .rasters import classified_band, raster_path, style_file
from .vectors import vector_path

# The option and the value that each stands for. Scripts choose by position, so new ones go last.
DESIGNS: dict[str, Optional[tuple[str, str]]] = {
    "Not stated (a sample drawn by mapacc states its own)": None,
    "At random, or on a grid, over the whole map": ("design", "random"),
    "At random within each map class, or within other strata": ("design", "stratified"),
    "Everywhere: it covers the whole map": ("design", "census"),
    "Class by class, and I give the true class shares below": ("priors", ""),
    "Class by class; estimate the true class shares from the map": ("priors", "estimate"),
    "Class by class, and all classes are equally common": ("priors", "equal"),
}


def _raster(job: Job, name: str) -> QgsRasterLayer:
    layer = job.read(Read.parameterAsRasterLayer, name)
    if layer is None:
        raise QgsProcessingException(f"{job.title(name)}: {job.parameters.get(name)} is not a raster layer.")
    return layer


def _band(job: Job, name: str) -> Optional[int]:
    number = job.read(Read.parameterAsInt, name)
    return int(number) if number > 0 else None


def add_maps(job: Job, layers: list[QgsRasterLayer], classified: bool) -> None:
    """Classified maps take their band from their styles, and their class names from the first one's."""
    job.operands += [raster_path(job, layer) for layer in layers]
    job.map_crs = layers[0].crs()
    band = _band(job, "BAND")
    styled = [classified_band(job, layer) if classified else None for layer in layers]
    if band is None and len(set(styled)) == 1:
        band = styled[0]
    if band is not None:
        job.add("band", band)
    legend = job.read(Read.parameterAsFile, "LEGEND") if job.algorithm.parameterDefinition("LEGEND") else None
    if not legend and styled[0] == (band or 1):
        legend = style_file(layers[0])
    if legend:
        job.inputs.append(legend)
        job.add("legend", legend)


def map_layer(title: str = "Classified map", classified: bool = True, name: str = "MAP") -> Parameter:
    return Parameter(
        core.QgsProcessingParameterRasterLayer(name, title),
        lambda job: add_maps(job, [_raster(job, name)], classified),
    )


def band(layer: str = "MAP") -> Parameter:
    return Parameter(core.QgsProcessingParameterBand("BAND", "Band of the map", None, layer, optional=True))


def reference(meaning: str = "class", as_option: bool = False) -> list[Parameter]:
    def apply(job: Job) -> None:
        if job.given("REFERENCE") == job.given("REFERENCE_RASTER"):
            raise QgsProcessingException(
                f"Choose either {job.title('REFERENCE')} or {job.title('REFERENCE_RASTER')}."
            )
        if job.given("REFERENCE"):
            path = vector_path(job, "REFERENCE", "layer")
        else:
            layer = _raster(job, "REFERENCE_RASTER")
            path = raster_path(job, layer)
            if number := _band(job, "REFERENCE_BAND") or classified_band(job, layer):
                job.add("reference-band", number)
        if as_option:
            job.add("reference", path)
        else:
            job.operands.append(path)

    features = core.QgsProcessingParameterFeatureSource(
        "REFERENCE", "Reference points or polygons", [QgsProcessing.TypeVector], optional=True
    )
    return [
        Parameter(features, apply),
        field("FIELD", f"Field with the true {meaning}", "REFERENCE"),
        Parameter(
            core.QgsProcessingParameterRasterLayer("REFERENCE_RASTER", "Or a reference raster", optional=True)
        ),
    ]


def design(with_priors: bool = True) -> list[Parameter]:
    designs = {
        title: given for title, given in DESIGNS.items() if with_priors or not given or given[0] == "design"
    }

    def apply(job: Job) -> None:
        given = list(designs.values())[job.read(Read.parameterAsEnum, "DESIGN")]
        if given is None:
            return
        if with_priors and bool(filled_rows(job, "PRIORS")) == bool(given[1]):
            remedy = "Empty" if given[1] else "Fill in"
            raise QgsProcessingException(f"{remedy} {job.title('PRIORS')}, or change {job.title('DESIGN')}.")
        if given[1]:
            job.add(*given)

    chosen = Parameter(
        core.QgsProcessingParameterEnum(
            "DESIGN", "How the reference was chosen", list(designs), defaultValue=0
        ),
        apply,
    )
    chosen.explained("Without it, the figures describe only the reference data, and not the whole map.")
    priors = pairs("PRIORS", "True class shares (priors)", ["Class", "Share"])
    priors.explained(
        "A class is a code or a name. Shares may be on any scale, such as percentages or hectares."
    )
    return [chosen, priors] if with_priors else [chosen]


def aoi() -> Parameter:
    return option(
        core.QgsProcessingParameterFeatureSource(
            "AOI", "Area of interest", [QgsProcessing.TypeVectorPolygon], optional=True
        ),
        lambda job: vector_path(job, "AOI") if job.given("AOI") else None,
    )


def strata() -> Parameter:
    return option(
        core.QgsProcessingParameterRasterLayer("STRATA", "Strata, if not the map's classes", optional=True),
        lambda job: raster_path(job, _raster(job, "STRATA")) if job.given("STRATA") else None,
    )


def legend() -> Parameter:
    return Parameter(
        core.QgsProcessingParameterFile(
            "LEGEND", "File of class names, in place of the map's style", optional=True
        )
    )


def ignore() -> Parameter:
    return text("IGNORE", "Classes to leave out, with commas between")


def recoding(side: str) -> Parameter:
    return pairs(f"RECODE_{side.upper()}", f"Relabel or merge the {side}'s classes", ["From", "To"])


def map_classes() -> list[Parameter]:
    return [legend(), recoding("map"), ignore()]


def area_unit() -> Parameter:
    return choice(
        "AREA_UNIT",
        "Unit of areas",
        {"Hectares": None, "Square kilometres": "km2", "Square metres": "m2", "Acres": "acre"},
    )


def reference_details() -> list[Parameter]:
    return [
        Parameter(
            core.QgsProcessingParameterBand(
                "REFERENCE_BAND", "Band of the reference raster", None, "REFERENCE_RASTER", optional=True
            )
        ),
        aoi(),
        strata(),
        field("STRATUM_FIELD", "Field with each unit's stratum", "REFERENCE"),
        pairs("STRATA_SIZES", "Sizes of the strata", ["Stratum", "Size"]),
        choice(
            "PIXELS",
            "A polygon takes the pixels",
            {"Whose centres it holds": None, "Wholly inside it": "inside", "That it touches": "touched"},
        ),
        percent("CONFIDENCE", "Confidence level", 95),
    ]


def reference_classes() -> list[Parameter]:
    return [
        recoding("reference"),
        text("BACKGROUND", "Class of all ground outside the reference polygons"),
        choice(
            "UNIT",
            "A polygon counts",
            {
                "As the design implies": None,
                "Pixel by pixel": "pixel",
                "Once, by its majority class": "feature",
            },
        ),
    ]
