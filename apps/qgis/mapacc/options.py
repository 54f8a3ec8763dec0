"""The advanced parameters that algorithms share."""

from qgis import core

from . import inputs
from .inputs import Kind
from .parameters import Parameter, advanced, choice, decimal, field, flag, pairs, percent, text, whole

# Names that go together, for rare().
MAP = "BAND MAP_NODATA"
CLASSIFIED_MAP = f"PIXEL_SIZE MAP_FIELD {MAP} LEGEND RECODE_MAP IGNORE"
REFERENCE = "WHERE REFERENCE_NODATA REFERENCE_BAND X_FIELD Y_FIELD REFERENCE_CRS PIXELS"
REFERENCE_CLASSES = "RECODE_REFERENCE BACKGROUND UNIT"
INTERPRETERS = "INTERPRETER_FIELD INTERPRETER_LAYERS"
TRAINING = "TRAINING TRAINING_DISTANCE TRAINING_CRS"
ZONES = "ZONES ZONE_FIELD"
DESIGN = "STRATUM_FIELD STRATA_SIZES RECODE_STRATA WEIGHT_FIELD CLUSTER_FIELD"
LIMITS = "CONFIDENCE INTERVAL"
FIGURES = f"{LIMITS} BETA AVERAGE_WITHOUT"
# What the maps of assess, compare and change are judged by.
ASSESSMENT = (
    f"AOI {TRAINING} {CLASSIFIED_MAP} {REFERENCE_CLASSES} {REFERENCE} {INTERPRETERS} WINDOW STRATA {DESIGN} "
    f"{FIGURES} AREA_UNIT"
)


def rare(*groups: str) -> list[Parameter]:
    shared = {parameter.definition.name(): parameter for parameter in _shared()}
    return advanced(*(shared[name] for name in " ".join(groups).split()))


def _read_with_its_layer(parameter: Parameter) -> Parameter:
    return Parameter(parameter.definition)


def _classes(name: str, title: str) -> Parameter:
    return text(name, title).explained("Codes or names, with commas between.")


def _nodata(name: str, title: str) -> Parameter:
    return text(name, title).explained("With commas between, or “none”. They replace the layer's own.")


def _crs(name: str, title: str) -> Parameter:
    return text(name, title).explained("Such as EPSG:32618, or “map” if its coordinates are the map's.")


def _shares(name: str, title: str) -> Parameter:
    return text(name, title).explained("For units of several classes, as Forest=pct_trees,Water=pct_wet.")


def _shared() -> list[Parameter]:
    return [
        _read_with_its_layer(whole("BAND", "Band of the map", 1)),
        _read_with_its_layer(text("MAP_FIELD", "Class field of a vector map")).explained(
            "By default the field that its style is categorised by, or else one with a usual name."
        ),
        decimal("PIXEL_SIZE", "Pixel size for a vector map").explained("In the unit of the map's CRS."),
        _nodata("MAP_NODATA", "Nodata values of the map"),
        inputs.legend(),
        pairs("RECODE_MAP", "Relabel or merge the map's classes", ["From", "To"], of_classes=True),
        _classes("IGNORE", "Classes to leave out"),
        inputs.features("AOI", "Area of interest", Kind.TypeVectorPolygon),
        inputs.features("ZONES", "Zones", Kind.TypeVectorPolygon).explained(
            "Polygons, such as provinces, that each get their own figures or their own points."
        ),
        field("ZONE_FIELD", "Field that names the zones", "ZONES"),
        field("BY", "Reference field to give figures by"),
        inputs.features("TRAINING", "Training data of the map", Kind.TypeVector).explained(
            "Reference features on them are left out, as a map does best where it was trained."
        ),
        decimal("TRAINING_DISTANCE", "Distance to keep from training data, in m"),
        _crs("TRAINING_CRS", "CRS of the training data"),
        text("WHERE", "Condition on the reference").explained("In OGR SQL, such as year >= 2020."),
        _nodata("REFERENCE_NODATA", "Reference values that mean unlabelled"),
        _read_with_its_layer(whole("REFERENCE_BAND", "Band of the reference raster", 1)),
        field("X_FIELD", "Field with x, in a table"),
        field("Y_FIELD", "Field with y, in a table"),
        _crs("REFERENCE_CRS", "CRS of the reference"),
        pairs("RECODE_REFERENCE", "Relabel or merge the reference's classes", ["From", "To"]),
        text("BACKGROUND", "Class outside the reference polygons"),
        choice(
            "PIXELS",
            "A polygon takes the pixels",
            {"Whose centres it holds": None, "Wholly inside it": "inside", "That it touches": "touched"},
        ),
        choice(
            "UNIT",
            "A polygon counts",
            {"As the design implies": None, "Pixel by pixel": "pixel", "Once, by its majority": "feature"},
        ),
        _shares("SHARES", "Fields with the true shares of a unit"),
        _shares("MAP_SHARES", "Fields with the mapped shares of a unit"),
        field("INTERPRETER_FIELD", "Field that names the interpreter"),
        flag(
            "INTERPRETER_LAYERS", "Each reference layer is one interpreter's", ("interpreter-field", ":file")
        ),
        field("ALTERNATE_FIELD", "Field with a second choice").explained("For the lenient figures."),
        whole("WINDOW", "Window for the lenient figures, in pixels", 1).explained(
            "They take the map's commonest class in a square of this side, which is odd, around a point."
        ),
        inputs.raster("STRATA", "Strata, if not the map's classes"),
        field("STRATUM_FIELD", "Field with each unit's stratum"),
        pairs("STRATA_SIZES", "Sizes of the strata", ["Stratum", "Size"], of_classes=True),
        pairs("RECODE_STRATA", "Merge strata", ["From", "To"]).explained(
            "Between two maps, Forest>* is all loss of forest, and *>* any change."
        ),
        field("WEIGHT_FIELD", "Field with each unit's weight"),
        field("CLUSTER_FIELD", "Field with each unit's site or cluster"),
        percent("CONFIDENCE", "Confidence level", 95),
        choice("INTERVAL", "Limits", {"That hold for rare classes too": None, "Wald's, ± z errors": "wald"}),
        decimal("BETA", "Weight of recall in F-beta"),
        _classes("AVERAGE_WITHOUT", "Classes to keep out of averages"),
        choice(
            "AREA_UNIT",
            "Unit of areas",
            {"Hectares": None, "Square kilometres": "km2", "Square metres": "m2", "Acres": "acre"},
        ),
        text("REQUIRE", "Fail unless").explained("A condition such as overall_accuracy>=0.85."),
        text("ACCEPT", "Doubts to accept").explained(
            "Where a run stops to ask and all is as you meant: the codes that it gave, with commas between."
        ),
        flag("ALL", "Report every figure"),
        flag("OVERWRITE", "Replace output files that exist"),
        Parameter(
            core.QgsProcessingParameterString("EXTRA", "Further options", optional=True),
            lambda job: job.options.extend(
                core.QgsRunProcess.splitCommand(
                    job.read(core.QgsProcessingParameters.parameterAsString, "EXTRA")
                )
            ),
        ).explained("Options of the mapacc command, as they would be typed."),
    ]
