"""Each algorithm gives what its command gives, and loses no file."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from qgis.core import NULL, QgsApplication, QgsProcessingException, QgsRasterLayer, QgsVectorLayer
from scene import Log, column, figures, points, process, raster_layer, vector_layer
from support import ROOT, SAMPLES, result, run

pytestmark = pytest.mark.slow


def test_assess_needs_only_three_parameters():
    log = Log()
    outputs = process("assess", log, MAP=raster_layer(), REFERENCE=vector_layer(), FIELD="class")
    assert (outputs["SAMPLE_OVERALL_ACCURACY"], outputs["SAMPLE_KAPPA"]) == (0.75, 0.5)
    assert (outputs["MAP_OVERALL_ACCURACY"], outputs["MAP_KAPPA"]) == (None, None)
    assert "75.0%" in Path(outputs["REPORT"]).read_text()
    assert column(QgsVectorLayer(outputs["ERRORS"]), "status") == ["correct"] * 3 + ["wrong"]
    assert column(outputs["TABLE"], "sample_ua") == [1, 0.5]
    assert log.shares == sorted(log.shares) and log.shares[-1] == 100


def test_the_logged_command_runs_in_a_shell():
    log = Log()
    found = figures(
        "assess", log, MAP=raster_layer(), REFERENCE=vector_layer(), JSON="a.json", OVERWRITE=True
    )
    Path("a.json").unlink()
    subprocess.run(log.commands[0], shell=True, check=True, capture_output=True)
    assert json.loads(Path("a.json").read_text()) == found


@pytest.mark.parametrize("design, named", [(1, "random"), (2, "stratified"), (5, "priors"), (6, "priors")])
def test_designs(design, named):
    found = figures("assess", MAP=raster_layer(), REFERENCE=vector_layer(), DESIGN=design)["map"]
    assert (found["design"], found["priors_estimated"]) == (named, design == 5)


def test_a_census_with_an_error_raster():
    outputs = process(
        "assess",
        MAP=raster_layer(),
        REFERENCE_RASTER=raster_layer([[1, 1, 2, 1]] * 2, "truth.tif"),
        DESIGN=3,
        ERROR_RASTER="errors.tif",
    )
    assert outputs["MAP_OVERALL_ACCURACY"] == 0.75
    assert column(outputs["TABLE"], "area") == pytest.approx([0.06, 0.02])
    assert QgsRasterLayer(outputs["ERROR_RASTER"]).width() == 4


@pytest.mark.parametrize(
    "first, second, table",
    [
        ("A", "B", ["", "", "A", 90, None, NULL, " B ", "10", "", " "]),
        ("A", "B", "A,90,B,10"),
        ("--A", "-B", ["--A", "90%", "-B", "10%"]),
        ("Forest, dense", "B", ["Forest, dense", "0,9", "B", "0,1"]),
        ("cover>=50", "a;b", ["cover>=50", 0.9, "a;b", 0.1]),
    ],
)
def test_priors(first, second, table):
    outputs = process(
        "assess",
        MAP=raster_layer(names={1: first, 2: second}),
        DESIGN=4,
        PRIORS=table,
        REFERENCE=vector_layer(points([first, first, second, first])),
    )
    assert outputs["MAP_OVERALL_ACCURACY"] == pytest.approx(0.9 * 2 / 3 + 0.1)


@pytest.mark.parametrize(
    "parameters, message",
    [
        ({"PRIORS": ["1", 90, "2", ""]}, "row 2 has only “2”"),
        ({"PRIORS": ["1", 90, "2"]}, "row 2 has only “2”"),
        ({"DESIGN": 4, "PRIORS": ["", ""]}, "Fill in “True class shares"),
        ({"DESIGN": 5, "PRIORS": ["1", 90, "2", 10]}, "Empty “True class shares"),
        ({"REFERENCE": None}, "Choose either"),
        ({"FIELD": "klass"}, "klass"),
        ({"EXTRA": "--require sample.kappa>0.9"}, "gate missed"),
    ],
)
def test_refusals(parameters, message):
    with pytest.raises(QgsProcessingException, match=message):
        process("assess", **{"MAP": raster_layer(), "REFERENCE": vector_layer(), **parameters})


def test_warnings_reach_the_log():
    log = Log()
    figures("assess", log, MAP=raster_layer(), REFERENCE=vector_layer(points() * 2))
    assert any("4 of the points lie" in warning for warning in log.warnings), log.warnings


@pytest.mark.parametrize("name, path", [("REPORT", "a.html"), ("ERRORS", "a.gpkg"), ("TABLE", "a.csv")])
def test_an_output_is_replaced_only_on_request(name, path):
    parameters = {"MAP": raster_layer(), "REFERENCE": vector_layer(), name: path}
    Path(path).write_text("kept")
    with pytest.raises(QgsProcessingException, match="exists"):
        process("assess", **parameters)
    assert Path(path).read_text() == "kept"
    process("assess", **parameters, OVERWRITE=True)
    assert Path(path).read_bytes() != b"kept"


@pytest.mark.parametrize("name", ["ERRORS", "TABLE"])
def test_the_file_behind_a_copied_layer_is_never_replaced(name):
    reference = vector_layer()
    reference.setSubsetString('"class" = 1')
    with pytest.raises(QgsProcessingException, match="is an input"):
        process("assess", MAP=raster_layer(), REFERENCE=reference, OVERWRITE=True, **{name: "points.gpkg"})


def test_two_outputs_cannot_share_a_file():
    with pytest.raises(QgsProcessingException, match="also the file"):
        process("assess", MAP=raster_layer(), REFERENCE=vector_layer(), ERRORS="a.gpkg", TABLE="a.gpkg")


def test_areas_as_a_table_whose_names_stay_text():
    process("areas", MAP=raster_layer(names={1: "=1+1", 2: "Water"}), AREA_UNIT=2, TABLE="areas.csv")
    table = QgsVectorLayer("areas.csv")
    assert column(table, "name") == ["'=1+1", "Water"]
    assert list(map(float, column(table, "area"))) == [400, 400]


def test_a_sample_is_drawn_labelled_and_assessed_without_saving():
    map_layer = raster_layer([[1] * 15 + [2] * 5] * 10)
    outputs = process("sample", MAP=map_layer, SIZE=20, SEED=0, ALLOCATION=1, POINTS="sample.gpkg")
    assert (outputs["POINT_COUNT"], outputs["USED_SEED"], column(outputs["TABLE"], "units")) == (
        20,
        0,
        [10, 10],
    )
    sample = QgsVectorLayer("sample.gpkg")
    sample.startEditing()
    for feature in sample.getFeatures():
        sample.changeAttributeValue(feature.id(), sample.fields().indexOf("reference"), "1")
    assessed = process("assess", MAP=map_layer, REFERENCE=sample)
    assert (assessed["SAMPLE_OVERALL_ACCURACY"], assessed["MAP_OVERALL_ACCURACY"]) == (0.5, 0.75)


def test_compare():
    maps = [raster_layer(), raster_layer([[1, 1, 2, 1]] * 2, "better.tif")]
    outputs = process("compare", MAPS=maps, REFERENCE=vector_layer(), DESIGN=1)
    assert outputs["DIFFERENCE"] == -0.25
    assert column(outputs["TABLE"], "verdict") == ["undecided"]
    with pytest.raises(QgsProcessingException):
        process("compare", MAPS=[*maps, "absent.tif"], REFERENCE="points.gpkg")


def test_scores():
    # The one point of class 2 outscores two of the three others.
    scores = raster_layer(np.array([[0.1, 0.2, 0.6, 0.7]], np.float32))
    outputs = process("scores", SCORES=scores, POSITIVE="2", REFERENCE=vector_layer())
    assert outputs["SAMPLE_MACRO_AUC"] == pytest.approx(2 / 3)
    assert column(outputs["TABLE"], "sample_auc")[0] == pytest.approx(2 / 3)


def test_continuous():
    outputs = process("continuous", MAP=raster_layer(), REFERENCE=vector_layer(), FIELD="class", DESIGN=1)
    assert (outputs["SAMPLE_RMSE"], outputs["MAP_BIAS"]) == pytest.approx((0.5, 0.25))
    assert column(outputs["TABLE"], "sample")[:3] == pytest.approx([0.5, 0.25, 0.25])


def test_every_parameter_is_an_option_of_its_command_and_in_the_manual():
    manual = (ROOT / "docs/qgis.md").read_text()
    for algorithm in QgsApplication.processingRegistry().providerById("mapacc").algorithms():
        options = re.findall(r"--([a-z-]+)", run("help", algorithm.name()).stdout)
        assert f"`mapacc:{algorithm.name()}`" in manual
        for name in [definition.name() for definition in algorithm.parameterDefinitions()]:
            assert name.lower().replace("_", "-") in options or f"`{name}`" in manual


def test_the_manuals_script_and_command_line(capsys):
    Path("sample_rasters").symlink_to(SAMPLES)
    manual = (ROOT / "docs/qgis.md").read_text()
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], {})
    expected = result("assess", "map_a.tif", "reference.gpkg", "--priors", "priors.csv", cwd=SAMPLES)
    assert f"{expected['map']['overall_accuracy']['value']:.1%}" in capsys.readouterr().out

    words = shlex.split(re.search(r"^qgis_process run mapacc:assess -- (.*)", manual, re.M)[1])
    assert process("assess", **dict(word.split("=") for word in words))["MAP_OVERALL_ACCURACY"] > 0
