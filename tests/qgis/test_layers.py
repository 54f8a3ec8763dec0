"""A layer counts as QGIS has it, not as its file has it."""

import random
from pathlib import Path

import gis
import numpy as np
import pytest
from osgeo import gdal, ogr
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsField,
    QgsFillSymbol,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsRasterDataProvider,
    QgsRasterLayer,
    QgsRasterRange,
    QgsRendererCategory,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QVariant
from scene import (
    MATRIX,
    column,
    figures,
    in_project,
    matrix,
    points,
    process,
    raster_layer,
    script,
    set_palette,
    vector_layer,
)
from support import MAPACC

pytestmark = pytest.mark.slow


def feature_of(layer, wkt, attributes):
    feature = QgsFeature(layer.fields())
    feature.setGeometry(QgsGeometry.fromWkt(wkt))
    feature.setAttributes(attributes)
    return feature


def pixels_by_class(layer, **parameters):
    found = figures("areas", MAP=layer, **parameters)
    return {entry["label"]: counts["pixels"] for entry, counts in zip(found["classes"], found["per_class"])}


def test_plain_files_are_not_copied():
    map_layer, reference = raster_layer(), vector_layer()
    found = figures("assess", MAP=map_layer, REFERENCE=reference)
    assert found["inputs"] == {"map": map_layer.source(), "reference": reference.source()}
    assert found["sample"]["matrix"] == MATRIX


@pytest.mark.parametrize("name", ["points.gpkg", "points.shp"])
def test_a_filter(name):
    reference = vector_layer(name=name)
    reference.setSubsetString('"class" = 1')
    assert matrix(raster_layer(), reference) == [[2, 0], [1, 0]]


def test_selected_features_keep_their_ids():
    map_layer, reference = raster_layer(), vector_layer()
    reference.selectByIds([3, 4])
    assert matrix(map_layer, reference) == MATRIX
    outputs = process(
        "assess", MAP=map_layer, REFERENCE=QgsProcessingFeatureSourceDefinition(reference.id(), True)
    )
    errors = QgsVectorLayer(outputs["ERRORS"])
    assert dict(zip(column(errors, "source_id"), column(errors, "status"))) == {3: "correct", 4: "wrong"}


def test_an_empty_selection_is_not_everything():
    with pytest.raises(QgsProcessingException, match="nothing to compare"):
        matrix(raster_layer(), QgsProcessingFeatureSourceDefinition(vector_layer().id(), True))


def test_a_limit_on_features():
    assert matrix(raster_layer(), QgsProcessingFeatureSourceDefinition(vector_layer().id(), False, 3)) == [
        [2, 0],
        [0, 1],
    ]


def test_unsaved_edits():
    reference = vector_layer()
    reference.startEditing()
    reference.deleteFeature(1)
    reference.changeAttributeValue(4, 1, 2)
    reference.addFeature(feature_of(reference, gis.point(0, 1), [None, 2]))
    assert matrix(raster_layer(), reference) == [[1, 1], [0, 2]]


def test_a_virtual_field():
    reference = vector_layer()
    reference.addExpressionField('3 - "class"', QgsField("swapped", QVariant.Int))
    assert matrix(raster_layer(), reference, FIELD="swapped") == [[0, 2], [1, 1]]


def test_a_memory_layer_with_repeated_fids_and_an_invalid_polygon():
    reference = in_project(
        QgsVectorLayer(f"Polygon?crs={gis.UTM}&field=fid:integer&field=class:integer", "a/b", "memory")
    )
    bow_tie = gis.polygon([(2, -0.1), (4, 2.1), (4, -0.1), (2, 2.1)])
    reference.dataProvider().addFeatures(
        [feature_of(reference, gis.box(0, 0, 2, 2), [7, 1]), feature_of(reference, bow_tie, [7, 2])]
    )
    assert matrix(raster_layer(), reference) == [[4, 0], [0, 4]]


def test_delimited_text():
    rows = [f"{gis.world(i + 0.5, 0.5).replace(' ', ';')};{code}\n" for i, code in enumerate([1, 1, 2, 1])]
    Path("points.txt").write_text("a;b;class\n" + "".join(rows))
    uri = Path("points.txt").absolute().as_uri() + f"?delimiter=;&xField=a&yField=b&crs={gis.UTM}"
    assert matrix(raster_layer(), in_project(QgsVectorLayer(uri, "text", "delimitedtext"))) == MATRIX


def test_layers_of_one_geopackage():
    path = str(gis.vector(Path("all.gpkg").absolute(), points([2, 2, 2, 2]), layer="first"))
    for name, features in [
        ("second", points()),
        ("far", [(gis.box(3, 0, 4, 2), 0)]),
        ("near", [(gis.box(0, 0, 3, 2), 0)]),
    ]:
        gdal.VectorTranslate(
            path, str(gis.vector(Path(f"{name}.gpkg"), features, layer=name)), accessMode="update"
        )
    map_layer = raster_layer()
    assert matrix(map_layer, f"{path}|layername=second") == MATRIX
    assert matrix(map_layer, f"{path}|layername=second", AOI=f"{path}|layername=near") == [[2, 0], [0, 1]]


def test_a_crs_set_on_the_reference():
    reference = vector_layer(crs="EPSG:32634")
    reference.setCrs(QgsCoordinateReferenceSystem(gis.UTM))
    assert matrix(raster_layer(), reference) == MATRIX


def test_a_crs_set_on_the_map():
    map_layer = raster_layer(crs="EPSG:32634", names={1: "Forest", 2: "Water"})
    map_layer.setCrs(QgsCoordinateReferenceSystem(gis.UTM))
    assert matrix(map_layer, vector_layer(points(["Forest", "Forest", "Water", "Forest"]))) == MATRIX


def test_a_transformation_chosen_in_the_project():
    map_layer, reference = raster_layer(), vector_layer(crs="EPSG:25833")
    transformations = QgsProject.instance().transformContext()
    transformations.addCoordinateOperation(reference.crs(), map_layer.crs(), "+proj=affine +xoff=10")
    QgsProject.instance().setTransformContext(transformations)
    assert matrix(map_layer, reference) == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    "own, uses_own, added, expected",
    [
        (255, True, None, {"0": 1, "1": 2}),
        (255, True, 0, {"1": 2}),
        (255, False, None, {"0": 1, "1": 2, "255": 1}),
        (255, False, 0, {"1": 2, "255": 1}),
        (None, True, 255, {"0": 1, "1": 2}),
    ],
)
def test_nodata_set_in_qgis(own, uses_own, added, expected):
    layer = raster_layer([[0, 1, 1, 255]], nodata=own)
    layer.dataProvider().setUseSourceNoDataValue(1, uses_own)
    if added is not None:
        layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(added, added)])
    assert pixels_by_class(layer) == expected


def test_a_range_of_nodata_is_refused():
    layer = raster_layer()
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(2, 9)])
    with pytest.raises(QgsProcessingException, match="range"):
        pixels_by_class(layer)


def test_nodata_set_on_a_reference_raster():
    reference = raster_layer([[1, 1, 2, 1], [9, 9, 9, 9]], "truth.tif")
    reference.dataProvider().setUserNoDataValue(1, [QgsRasterRange(9, 9)])
    assert (
        process("assess", MAP=raster_layer(), REFERENCE_RASTER=reference)["SAMPLE_OVERALL_ACCURACY"] == 0.75
    )


def test_the_band_is_the_styled_one_unless_it_is_chosen():
    layer = raster_layer(np.array([[[1, 1]], [[2, 2]]], np.uint8))
    with pytest.raises(QgsProcessingException, match="Advanced Parameters: “Band of the map”"):
        pixels_by_class(layer)
    set_palette(layer, {1: "Forest", 2: "Water"}, band=2)
    assert pixels_by_class(layer) == {"2": 2}
    assert [entry["label"] for entry in figures("areas", MAP=layer, BAND=-1)["classes"]] == ["2"]
    assert figures("areas", MAP=layer, BAND=1)["classes"] == [{"label": "1", "name": None, "colour": None}]


def test_names_come_from_the_current_style():
    layer = raster_layer(names={1: "Old", 2: "Older"})
    set_palette(layer, {1: "Forêt & <bois>", 2: "Eau"})
    found = figures("assess", MAP=layer, REFERENCE=vector_layer(points(["Forêt & <bois>", "1", "Eau", "1"])))
    assert [(entry["name"], entry["colour"]) for entry in found["classes"]] == [
        ("Forêt & <bois>", "#102030"),
        ("Eau", "#102030"),
    ]
    assert found["sample"]["matrix"] == MATRIX


def test_a_style_without_names_leaves_the_files_own():
    layer = raster_layer(names={1: "Forest", 2: "Water"})
    set_palette(layer, {1: "1", 2: "2"})
    assert [entry["name"] for entry in figures("areas", MAP=layer)["classes"]] == ["Forest", "Water"]


@pytest.mark.parametrize("name", ["--help", "-o", "a=b, c", "$(x) 'y'"])
def test_odd_field_names(name):
    assert (
        matrix(raster_layer(), vector_layer(points([{name: code} for code in [1, 1, 2, 1]])), FIELD=name)
        == MATRIX
    )


def with_domain(name, names, shape=ogr.wkbPoint):
    """The points of the scene, with names for their codes."""
    dataset = gdal.GetDriverByName("GPKG").Create(name, 0, 0, 0, gdal.GDT_Unknown)
    dataset.AddFieldDomain(ogr.CreateCodedFieldDomain("cover", "", ogr.OFTInteger, ogr.OFSTNone, names))
    table = dataset.CreateLayer("points", gis.srs(gis.UTM), shape)
    field = ogr.FieldDefn("class", ogr.OFTInteger)
    field.SetDomainName("cover")
    table.CreateField(field)
    for wkt, code in points():
        feature = ogr.Feature(table.GetLayerDefn())
        feature["class"] = code
        if shape == ogr.wkbPoint:
            feature.SetGeometry(ogr.CreateGeometryFromWkt(wkt))
        table.CreateFeature(feature)
    del table, dataset
    return in_project(QgsVectorLayer(str(Path(name).absolute()), "survey"))


@pytest.mark.parametrize("how", ["plain", "filtered", "selected", "edited"])
def test_a_field_domain_still_checks_the_codes(how):
    reference = given = with_domain("points.gpkg", {"1": "Water", "2": "Forest"})
    if how == "filtered":
        reference.setSubsetString("fid > 1")
    if how == "selected":
        reference.selectAll()
        given = QgsProcessingFeatureSourceDefinition(reference.id(), True)
    if how == "edited":
        reference.startEditing()
    with pytest.raises(QgsProcessingException, match="Relabel or merge"):
        matrix(raster_layer(names={1: "Forest", 2: "Water"}), given)


def test_a_table_keeps_its_domain():
    table = with_domain("table.gpkg", {"1": "Water", "2": "Forest"}, ogr.wkbNone)
    table.addExpressionField('"class"', QgsField("mapped", QVariant.Int))
    found = figures("labels", REFERENCE=table, MAP_FIELD="mapped", FIELD="class")
    assert [entry["name"] for entry in found["classes"]] == ["Water", "Forest"]


@pytest.mark.parametrize("change", ["nodata", "crs"])
def test_names_in_an_attribute_table_outlast_a_change(change):
    layer = raster_layer([[1, 2, 9]])
    rows = points([{"Value": 1, "Name": "Forêt"}, {"Value": 2, "Name": "Eau"}])
    gdal.VectorTranslate(
        "names.shp", str(gis.vector(Path("names.gpkg"), rows)), options="-lco ENCODING=UTF-8"
    )
    for ending in ["dbf", "cpg"]:
        Path(f"names.{ending}").rename(f"map.tif.vat.{ending}")
    if change == "nodata":
        layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(9, 9)])
    else:
        layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32634"))
    assert [entry["name"] for entry in figures("areas", MAP=layer)["classes"]][:2] == ["Forêt", "Eau"]


def test_a_rasters_open_options_apply():
    path = raster_layer([[1, 1, 2, 2]] * 2).source()
    gdal.Open(path).BuildOverviews("NEAREST", [2])
    assert pixels_by_class(in_project(QgsRasterLayer(f"{path}|option:NUM_THREADS=1"))) == {"1": 4, "2": 4}
    assert pixels_by_class(in_project(QgsRasterLayer(f"{path}|option:OVERVIEW_LEVEL=0"))) == {"1": 1, "2": 1}


@pytest.mark.parametrize("name", ["map.img", "mosaic.vrt", "/vsimem/map.tif"])
def test_what_the_program_cannot_read_is_converted(program, name):
    program(script(f'exec "{MAPACC}" "$@"', "GTiff GPKG VRT"))
    gdal.Translate("map.img", raster_layer([[1, 1, 2, 2], [0] * 4], nodata=0, names={1: "Forest"}).source())
    if name != "map.img":
        gdal.Translate(name, "map.img")
    layer = in_project(QgsRasterLayer(str(Path(name).absolute()), "cover"))
    found = figures("assess", MAP=layer, REFERENCE=vector_layer(name="points.fgb"), DESIGN=2)
    assert [Path(path).name for path in found["inputs"].values()] == ["cover.tif", "points.gpkg"]
    assert found["sample"]["matrix"] == MATRIX and found["classes"][0]["name"] == "Forest"
    assert [entry["mapped_area"] for entry in found["map"]["per_class"]] == pytest.approx([0.02, 0.02])


def test_a_raster_that_only_qgis_has():
    source = raster_layer()
    formula = QgsRasterDataProvider.VirtualRasterParameters()
    formula.crs, formula.extent, formula.width, formula.height = source.crs(), source.extent(), 4, 2
    part = QgsRasterDataProvider.VirtualRasterInputLayers()
    part.name, part.uri, part.provider = "map", source.source(), "gdal"
    formula.formula, formula.rInputLayers = '"map@1" * 10', [part]
    address = QgsRasterDataProvider.encodeVirtualRasterProviderUri(formula)
    assert pixels_by_class(in_project(QgsRasterLayer(address, "tens", "virtualraster"))) == {"10": 4, "20": 4}


@pytest.mark.parametrize("is_filtered", [False, True])
def test_a_vector_map_takes_its_field_and_names_from_its_style(is_filtered):
    shapes = [(gis.box(2 * i, 0, 2 * i + 2, 2), {"class": 7, "cover": i + 1}) for i in range(3)]
    layer = vector_layer(shapes[: 2 + is_filtered], "segments.gpkg")
    names = {1: "Forest", 2: "Water"}
    entries = [
        QgsRendererCategory(code, QgsFillSymbol.createSimple({}), name) for code, name in names.items()
    ]
    layer.setRenderer(QgsCategorizedSymbolRenderer("cover", entries))
    layer.setSubsetString("cover < 3" * is_filtered)
    reference = vector_layer(points(["Forest", "Forest", "Water", "Forest"]))
    with pytest.raises(QgsProcessingException, match="“segments”.*“Pixel size for a vector map”"):
        matrix(layer, reference)
    assert matrix(layer, reference, PIXEL_SIZE=10) == MATRIX


@pytest.mark.parametrize("seed", range(4))
def test_filters_edits_and_selections_together(seed):
    """A GeoPackage's untouched rows are copied in another way than the rest."""
    generator = random.Random(seed)
    rows = [(gis.point(i, 0), {'it\'s "odd"': i % 3, "class": generator.choice([1, 2])}) for i in range(40)]
    layer, mapped = vector_layer(rows, layer='a "b"'), [generator.choice([1, 2]) for _ in range(50)]
    layer.setSubsetString("fid % 5 > 0")
    layer.startEditing()
    for number, feature in enumerate(generator.sample(list(layer.getFeatures()), 4)):
        layer.changeAttributeValue(feature.id(), 2, 3 - feature["class"])
        layer.changeGeometry(feature.id() + 5, QgsGeometry.fromWkt(gis.point(40 + number, 0)))
        layer.deleteFeature(feature.id() + 10)
        layer.addFeature(feature_of(layer, gis.point(45 + number, 0), [None, 0, 1]))
    features = list(layer.getFeatures())
    layer.selectByIds([feature.id() for feature in generator.sample(features, 20)])
    expected = [[0, 0], [0, 0]]
    for feature in layer.selectedFeatures() if seed % 2 else features:
        at = int((feature.geometry().asPoint().x() - gis.GRID[0]) // 10)
        expected[mapped[at] - 1][feature["class"] - 1] += 1
    given = QgsProcessingFeatureSourceDefinition(layer.id(), bool(seed % 2))
    assert matrix(raster_layer([mapped]), given) == expected
