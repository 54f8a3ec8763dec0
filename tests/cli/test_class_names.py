"""Classes by name: legends, recoding, and code sets that do not match."""

import re
from pathlib import Path

import pytest
from counts import assessed, cells, files, labels, layer, refusal, text_file, warning_codes
from gis import point, raster
from osgeo import gdal, ogr

NAMES = {1: "Forest", 2: "Water", 3: "Prés salés"}
STYLE = """<qgis><pipe><rasterrenderer type="paletted" band="1"><colorPalette>{}</colorPalette>
</rasterrenderer></pipe></qgis>""".format(
    "".join(
        f'<paletteEntry value="{code}" label="{name}" color="#00640{code}"/>' for code, name in NAMES.items()
    )
)


def row_of(classes, **options):
    """The map 1, 2, 3, ... with a point of the given class on each pixel."""
    return files(
        [list(range(1, len(classes) + 1))], [(point(i, 0), c) for i, c in enumerate(classes)], **options
    )


def add_legend(source):
    """Gives the options that the legend needs."""
    if source in ("categories", "attribute table"):
        table = gdal.RasterAttributeTable()
        table.CreateColumn("Value", gdal.GFT_Integer, gdal.GFU_MinMax)
        table.CreateColumn("Cover", gdal.GFT_String, gdal.GFU_Name)
        for row, (code, name) in enumerate(NAMES.items()):
            table.SetValueAsInt(row, 0, code)
            table.SetValueAsString(row, 1, name)
        dataset = gdal.Open("map.tif", gdal.GA_Update)
        band = dataset.GetRasterBand(1)
        band.SetCategoryNames(["", *NAMES.values()]) if source == "categories" else band.SetDefaultRAT(table)
    elif source == "map.tif.vat.dbf":
        rows = "".join(f"{code},1,{name}\n" for code, name in NAMES.items())
        gdal.VectorTranslate(
            source, text_file("vat.csv", "Value,Count,Class_name\n" + rows), format="ESRI Shapefile"
        )
    elif source.endswith(".qml"):
        text_file(source, STYLE)
    else:
        line = "{} 0 100 0 255 {}\n" if source.endswith(".clr") else "{};{}\n"
        text_file(source, "".join(line.format(*item) for item in NAMES.items()))
    return ["--legend", source] * source.startswith("legend")


@pytest.mark.parametrize(
    "source",
    ["categories", "attribute table", "map.tif.vat.dbf", "map.qml", "legend.qml", "legend.csv", "legend.clr"],
)
def test_names_lead_to_codes(source):
    args = row_of([" FOREST ", "PRÉS SALÉS", "3.0"])
    found = assessed(*args, *add_legend(source))
    assert cells(found) == {(1, 1): 1, (2, 3): 1, (3, 3): 1}
    assert [each["name"] for each in found["classes"]] == list(NAMES.values())
    assert not source.endswith(".qml") or found["classes"][1]["colour"] == "#006402"


@pytest.mark.parametrize("classes", [["3", "3.0", " 03"], [3.0, 3.0, 3.0]])
def test_a_code_is_one_class_however_it_is_written(classes):
    assert cells(assessed(*row_of(classes))) == {(1, 3): 1, (2, 3): 1, (3, 3): 1}


@pytest.mark.parametrize(
    "options, expected",
    [
        ("--recode-map water=forest", {(1, 1): 1, (1, 2): 1, (3, 3): 1}),
        ("--recode-reference water=forest", {(1, 1): 1, (2, 1): 1, (3, 3): 1}),
        ("--recode-map 1=2,2=1", {(2, 2): 1, (1, 1): 1, (3, 3): 1}),
        ("--recode-map water=Wet,3=wet --recode-reference 2=WET,3=wet", {(1, 1): 1, ("Wet", "Wet"): 2}),
        ("--recode-map water=Wet,3=wet --recode-reference 2=wet,3=wet --ignore wet", {(1, 1): 1}),
        ("--recode-map 3=2 --recode-reference 3=2 --ignore 3", {(1, 1): 1, (2, 2): 1}),
        ("--ignore water,forest", {(3, 3): 1}),
    ],
)
def test_recoding_and_ignoring_take_names(options, expected):
    assert cells(assessed(*row_of(list(NAMES.values()), names=NAMES), *options.split())) == expected


@pytest.mark.parametrize(
    "options",
    [
        "--ignore Forrest",
        "--recode-map Forrest=2",
        "--recode-map 2=Forrest",
        "--recode-reference 2=Forrest",
        "--priors Forrest=1,Water=1",
    ],
)
def test_a_slip_in_an_option_gets_the_nearest_name(options):
    message = refusal(*row_of([1, 2], names=NAMES), *options.split())
    assert options.split()[0] in message and "Did you mean 'Forest'" in message


def test_a_name_that_matches_nothing():
    args = row_of(["Forrest", "Water"], names=NAMES)
    assert "reference.gpkg, field class: 'Forrest' matches no class" in refusal(*args)
    assert cells(assessed(*args, "--recode-reference", "forrest=forest")) == {(1, 1): 1, (2, 2): 1}
    assert "--legend" in refusal("assess", raster("plain.tif", [[1, 2]]), "reference.gpkg")


def test_codes_with_nothing_in_common():
    message = refusal(*row_of([10, 20]))
    assert "no class in common" in message and "--recode-reference" in message


def test_legends_that_give_one_name_different_codes_suggest_the_recoding():
    mapped = raster("map.tif", [[1, 2, 3]], names=NAMES)
    true = raster("true.tif", [[2, 1, 3]], names={1: "water", 2: "forest", 3: "Salt marsh"})
    advice = re.search(r"--recode-reference \S+", refusal("assess", mapped, true))[0]
    found = assessed("assess", mapped, true, *advice.split())
    assert cells(found) == {(1, 1): 1, (2, 2): 1, (3, 3): 1} and "legends_differ" in warning_codes(found)
    assert [each["name"] for each in found["classes"]] == list(NAMES.values())


def test_a_name_for_nodata_is_no_conflict():
    mapped = raster("map.tif", [[1, 2, 0]], nodata=0, names={0: "Unclassified", **NAMES})
    true = raster("true.tif", [[1, 9, 2]], nodata=9, names={9: "Unclassified", **NAMES})
    assert cells(assessed("assess", mapped, true)) == {(1, 1): 1}


def test_a_coded_domain_is_the_legend_of_its_field():
    dataset = gdal.OpenEx(str(layer([(point(0, 0), 2), (point(1, 0), 1), (point(1, 0), -1)])), gdal.OF_UPDATE)
    codes = {"1": "Water", "2": "Forest", "-1": "Prés salés"}
    dataset.AddFieldDomain(ogr.CreateCodedFieldDomain("cover", "", ogr.OFTInteger, ogr.OFSTNone, codes))
    field = ogr.FieldDefn("class", ogr.OFTInteger)
    field.SetDomainName("cover")
    dataset.GetLayer().AlterFieldDefn(0, field, ogr.ALTER_DOMAIN_FLAG)
    del dataset
    args = "assess", raster("map.tif", [[1, 2]], names=NAMES), Path("reference.gpkg"), "--reference-nodata=-1"
    assert "one name different codes" in refusal(*args)
    assert cells(assessed(*args, "--recode-reference", "1=2,2=1")) == {(1, 1): 1, (2, 2): 1}


def test_labels_without_codes_match_in_any_case_and_keep_their_order():
    found = assessed(
        "labels", text_file("units.csv", "map,class\nWater,water \nforest,Urban\nFOREST,Forest\n")
    )
    assert labels(found) == ["Water", "forest", "Urban"]
    assert cells(found) == {("Water", "Water"): 1, ("forest", "Urban"): 1, ("forest", "forest"): 1}


@pytest.mark.parametrize("classes, warned", [([2, 3], True), ([1, 2, 1, 2], False), ([1, 2, 3, 0, 4], True)])
def test_codes_that_match_only_in_part_are_pointed_out(classes, warned):
    assert ("classes_differ" in warning_codes(assessed(*row_of(classes)))) == warned


def test_measurements_are_no_classes():
    assert "mapacc continuous" in refusal(*row_of([1.5, 2.5]))
