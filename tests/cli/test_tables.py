"""Tables of points and matrices, end to end. The reader's own tests hold the finer cases."""

from pathlib import Path

import pytest
from counts import assessed, cells, labels, refusal, text_file, warning_codes
from gis import raster
from osgeo import gdal
from support import run

GRID = (10, 1, 0, 50, 0, -1)
NAMES = {1: "Forêt dégradée", 2: "Prés salés"}
ROWS = "10,5;49,5;Forêt dégradée\n\n11,5;49,5;forêt dégradée\n11,25;49,5;Prés salés\n"
EXPECTED = {(1, 1): 1, (2, 1): 1, (2, 2): 1}


@pytest.fixture
def mapped():
    return raster("map.tif", [[1, 2]], GRID, "EPSG:4326", names=NAMES)


@pytest.mark.parametrize(
    "header, encoding, options",
    [
        ("Relevés de terrain\n\nLON;Lat;Class", "utf-8-sig", []),
        ("location_x;location_y;class", "utf-16", ["--reference-crs", "EPSG:4326"]),
        ("XCoordinate;YCoordinate;class", "cp1252", ["--reference-crs", "4326"]),
        (
            "a;b;class",
            "cp850",
            ["--x-field", "a", "--y-field", "b", "--reference-crs", "map", "--encoding", "CP850"],
        ),
    ],
)
def test_points_as_a_spreadsheet_saves_them(mapped, header, encoding, options):
    Path("points.csv").write_text(f"{header}\n{ROWS}", encoding=encoding)
    assert cells(assessed("assess", mapped, "points.csv", *options)) == EXPECTED


@pytest.mark.parametrize("name", ["points.xlsx", "points.ods", "points.tsv"])
def test_points_in_other_formats(mapped, name):
    text = "lon;lat;class\n" + ROWS.replace(",", ".")
    if name.endswith(".tsv"):
        text_file(name, text.replace(";", "\t"))
    else:
        gdal.VectorTranslate(name, text_file("points.csv", text))
    assert cells(assessed("assess", mapped, name)) == EXPECTED


def test_plain_coordinates_need_a_crs(mapped):
    assert "--reference-crs" in refusal("assess", mapped, text_file("points.csv", "x;y;class\n" + ROWS))


@pytest.mark.parametrize(
    "text, options",
    [
        (",1,2\n1,5,1\n2,2,6\n", []),
        (";2;1;Total\n1;1;5;6\n2;6;2;8\nTotal;7;7;14\n", []),
        (",1,2\n1,5,2\n2,1,6\n", ["--rows", "reference"]),
        ("#Reference labels (rows):1,2\n#Produced labels (columns):1,2\n5,2\n1,6\n", []),
    ],
    ids=["plain", "totals and another order", "transposed", "OTB"],
)
def test_matrices(text, options):
    found = assessed("matrix", text_file("m.csv", text), *options)
    assert found["sample"]["matrix"] == [[5, 1], [2, 6]]
    assert ("rows_are_map" in warning_codes(found)) == (not options and "#" not in text)


def test_an_assumed_axis_is_a_note_in_the_report():
    errors = run("matrix", text_file("m.csv", "50,1\n2,60\n"), "-o", "report.txt").stderr
    assert "note: The rows of m.csv were read as the map" in errors
    assert "Notes\n-----\nThe rows of m.csv were read as the map" in Path("report.txt").read_text()


@pytest.mark.parametrize(
    "options", [[], ["--priors", "equal"], ["--strata-sizes", "a=1,c=1"], ["--ignore", "c"]]
)
def test_a_class_without_counts_is_listed(options):
    found = assessed("matrix", text_file("m.csv", ",a,c,b\na,5,1,0\nb,0,0,0\nc,2,6,0\n"), *options)
    assert labels(found) == ["a", "b", "c"][: 2 if "--ignore" in options else 3]


def test_a_class_named_like_a_statistic_is_never_dropped():
    found = assessed("matrix", text_file("m.csv", ",a,Error,b\na,5,1,0\nError,1,3,0\nb,2,0,6\n"))
    assert cells(found)["Error", "Error"] == 3
    found = assessed("matrix", text_file("m.csv", ",a,Error,Total\na,5,1,6\nError,1,3,4\nTotal,6,4,10\n"))
    assert cells(found)["Error", "Error"] == 3
    assert "could be a class" in refusal("matrix", text_file("m.csv", ",a,b\na,5,1\nb,2,6\nError,1,3\n"))
