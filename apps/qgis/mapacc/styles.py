"""What a layer's current style says of its classes."""

from typing import Optional
from xml.etree import ElementTree

from qgis.core import QgsMapLayer, QgsRasterLayer, QgsVectorLayer, QgsWkbTypes
from qgis.PyQt.QtXml import QDomDocument

from .job import Job, name_of, scratch


def classified_band(job: Job, layer: QgsRasterLayer) -> Optional[int]:
    """The band whose values the layer's style lists. A layer opened just for this run has no style."""
    renderer = layer.renderer()
    if renderer is None or job.context.temporaryLayerStore().mapLayer(layer.id()) is not None:
        return None
    return int(renderer.usesBands()[0]) if renderer.type() in ("paletted", "singlebandpseudocolor") else None


def classified_field(layer: QgsVectorLayer) -> Optional[str]:
    renderer = layer.renderer()
    if renderer is None or renderer.type() != "categorizedSymbol":
        return None
    name = str(renderer.classAttribute())
    return name if name in layer.fields().names() else None  # It may be an expression.


def looks_like_a_map(layer: QgsMapLayer) -> bool:
    """Imagery mostly has several bands, or comes from a server and has no size."""
    if isinstance(layer, QgsVectorLayer):
        return layer.geometryType() == QgsWkbTypes.GeometryType.PolygonGeometry and bool(
            classified_field(layer)
        )
    return bool(isinstance(layer, QgsRasterLayer) and layer.bandCount() == 1 and layer.width() > 0)


def style_text(layer: QgsMapLayer) -> str:
    document = QDomDocument()
    layer.exportNamedStyle(document)
    return str(document.toString())


def style_file(job: Job, layer: QgsMapLayer) -> Optional[str]:
    """The current style as a legend for mapacc; None where it lists no class code."""
    text = style_text(layer)
    parent = "pipe/rasterrenderer" if isinstance(layer, QgsRasterLayer) else "renderer-v2/categories"
    entries = ElementTree.fromstring(text).iterfind(f"{parent}//*[@value][@label]")
    if not any(_is_code(entry.attrib["value"]) for entry in entries):
        return None
    path = scratch(name_of(layer), ".qml")
    job.names[path] = f"the style of “{name_of(layer)}”"
    with open(path, "w", encoding="utf-8") as file:
        file.write(text)
    return path


def _is_code(value: str) -> bool:
    try:
        return float(value).is_integer()
    except ValueError:
        return False
