"""Each algorithm gives what its command gives, and loses no file."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import gis
import numpy as np
import pytest
from qgis.core import (
    NULL,
    QgsApplication,
    QgsProcessingException,
    QgsRasterLayer,
    QgsRasterRange,
    QgsVectorLayer,
)
from scene import Log, column, figures, in_project, points, process, raster_layer, vector_layer
from support import ROOT, SAMPLES, real_data_folder, result, run

pytestmark = pytest.mark.slow

# For a table in place of a raster, and for an earlier round in another form than the panel leaves it in.
LACKING = {
    "scores": {"map-field"},
    "continuous": {"map-field"},
    "sample": {"field", "fields", "reference-crs", "recode-reference"},
}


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


@pytest.mark.parametrize(
    "design, named", [(1, "random"), (2, "stratified"), (5, "priors"), (6, "priors"), (7, "post-stratified")]
)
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
        ("A", "B", "A=90,B=10"),
        ("Forest, dense", "B", "Forest, dense=0,9;B=0,1"),
        ("A", "B", "shares, 2020.csv"),
        ("--A", "-B", ["--A", "90%", "-B", "10%"]),
        ("Forest, dense", "B", ["Forest, dense", "0,9", "B", "0,1"]),
        ("cover>=50", "a;b", ["cover>=50", 0.9, "a;b", 0.1]),
    ],
)
def test_priors(first, second, table):
    Path("shares, 2020.csv").write_text("A,90\nB,10\n")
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


def test_zones_and_training_data():
    halves = [(gis.box(0, 0, 2, 2), {"name": "West"}), (gis.box(2, 0, 4, 2), {"name": "East"})]
    given = {"MAP": raster_layer(), "REFERENCE": vector_layer(), "ZONES": vector_layer(halves, "zones.gpkg")}
    table = process("assess", **given)["TABLE"]
    rows = dict(zip(zip(column(table, "zone"), column(table, "class")), column(table, "sample_pa")))
    assert [rows[zone, "1"] for zone in ["All", "West", "East"]] == pytest.approx([2 / 3, 1, 0])
    assert column(process("areas", **given)["TABLE"], "pixels") == [4, 4, 0, 4, 4, 0]
    training = vector_layer([(gis.point(3, 1), 0)], "training.gpkg")
    assert process("assess", **given, TRAINING=training, TRAINING_DISTANCE=11)["SAMPLE_OVERALL_ACCURACY"] == 1
    assert process("assess", **given, WHERE="class = 2")["SAMPLE_OVERALL_ACCURACY"] == 1


def test_interpreters_in_several_layers():
    others = [vector_layer(points([1, 1, 2, 2]), f"{name}.gpkg") for name in ["second", "third"]]
    others[1].setSubsetString("fid > 1")
    given = {"MAP": raster_layer(), "REFERENCE": vector_layer(), "MORE_REFERENCES": others}
    with pytest.raises(QgsProcessingException, match="“Each reference layer is one interpreter's”"):
        process("assess", **given)
    assert figures("assess", **given, INTERPRETER_LAYERS=True)["sample"]["matrix"] == [[2, 0], [0, 2]]


def test_a_doubt_speaks_of_layers_and_parameters_and_can_be_accepted():
    reference = raster_layer([[1, 1, 2, 2], [255] * 4], "truth.tif")
    reference.setName("Field survey")
    reference.dataProvider().setUserNoDataValue(1, [QgsRasterRange(9, 9)])  # So it goes through a VRT.
    given = {"MAP": raster_layer(), "REFERENCE_RASTER": reference}
    with pytest.raises(QgsProcessingException) as doubt:
        process("assess", **given)
    for words in [
        "“Field survey”",
        "“Reference values that mean unlabelled” 255",
        "“Doubts to accept” reference_fill",
    ]:
        assert words in str(doubt.value)
    assert not re.search(r"--|/|\.vrt", str(doubt.value))
    outputs = process("assess", **given, ACCEPT="reference_fill")
    assert outputs["SAMPLE_OVERALL_ACCURACY"] == 0.5 and "“Field survey”" in outputs["WARNINGS"]


def test_the_log_names_choices_and_other_algorithms_but_leaves_the_users_text():
    log = Log()
    process("assess", log, MAP=raster_layer(), REFERENCE=vector_layer())
    text = " ".join(log.textLog().split())
    assert "“How the reference was chosen: Class by class; estimate the shares”" in text
    assert "“Draw a sample to label” “Number of points”" in text and not re.search(r" --[a-z]", text)
    with pytest.raises(QgsProcessingException, match='"--band"'):
        process("assess", MAP="map.tif", REFERENCE="points.gpkg", FIELD="--band")


def test_labels_and_matrix():
    rows = points([{"mapped": mapped, "seen": seen} for mapped, seen in zip([1, 1, 2, 2], [1, 1, 2, 1])])
    Path("counts.csv").write_text("map\\reference,1,2\n1,2,0\n2,1,1\n")
    Path("shares.csv").write_text("1,90\n2,10\n")
    for name, given in [
        ("labels", {"REFERENCE": vector_layer(rows), "MAP_FIELD": "mapped", "FIELD": "seen"}),
        ("matrix", {"INPUT": "counts.csv"}),
    ]:
        outputs = process(name, **given, DESIGN=2, STRATA_SIZES=["1", 80, "2", 20])
        assert outputs["MAP_OVERALL_ACCURACY"] == pytest.approx(0.9)
        cells = [feature.attributes() for feature in outputs["ERROR_MATRIX"].getFeatures()]
        assert cells == [["1", 2, 0, 2], ["2", 1, 1, 2], ["Total", 3, 1, 4]]
    outputs = process("matrix", INPUT="counts.csv", DESIGN=4, PRIORS_FILE="shares.csv")
    assert outputs["HEADLINE"].startswith("counts: overall accuracy 70.0% (95% limits ")


def test_change():
    # The maps show two pixels going from 1 to 2, of which one did.
    maps = [raster_layer(), raster_layer([[1, 2, 2, 2]] * 2, "later.tif")]
    truths = [raster_layer(name="a.tif"), raster_layer([[1, 2, 2, 2], [1, 1, 2, 2]], "b.tif")]
    outputs = process("change", MAPS=maps, REFERENCE_RASTER=truths)
    assert (outputs["CHANGED_AREA"], outputs["REAL_CHANGE"]) == pytest.approx((0.01, 0.5))
    assert column(outputs["TABLE"], "net") == pytest.approx([-0.01, 0.01])
    assert column(outputs["TRANSITIONS"], "mapped_area") == pytest.approx([0.02, 0.02, 0.04])
    assert outputs["HEADLINE"].endswith("Class 2 grew. Class 1 shrank.")
    zones = vector_layer([(gis.box(0, 0, 4, 1), {"name": "North"})], "zones.gpkg")
    table = process("change", MAPS=maps, REFERENCE_RASTER=truths, ZONES=zones)["TABLE"]
    assert (column(table, "zone")[2:], column(table, "class")[2:]) == (["North"] * 2, ["1", "2"])
    reference = vector_layer(points([{"then": a, "now": b} for a, b in zip([1, 1, 2, 2], [1, 2, 2, 2])]))
    outputs = process("change", MAPS=maps, REFERENCE=reference, FIELDS=["then", "now"])
    assert "100.0% of the mapped change is real, in the sample only" in outputs["HEADLINE"]


def test_folders_of_masks():
    for folder, row in [("labels", [1, 1, 2, 2]), ("good", [1, 1, 2, 2]), ("poor", [1, 1, 1, 2])]:
        Path(folder).mkdir()
        for name in "ab":
            gis.raster(f"{folder}/{name}.tif", [row], grid=None, crs=None)
    outputs = process("masks", PREDICTIONS="poor", REFERENCE="labels")
    mean_iou = (2 / 3 + 1 / 2) / 2
    assert [outputs["SAMPLE_MACRO_IOU"], *column(outputs["IMAGES"], "macro_iou")] == pytest.approx(
        [mean_iou] * 3
    )
    outputs = process("comparemasks", FIRST="good", SECOND="poor", REFERENCE="labels", DESIGN=1)
    assert outputs["DIFFERENCE"] == pytest.approx(1 - mean_iou)


def test_points_never_go_to_a_temporary_file_and_take_a_further_round():
    given = {"MAP": raster_layer([[1] * 15 + [2] * 5] * 10), "POINTS": "TEMPORARY_OUTPUT"}
    first = process("sample", **given, STRATUM_POINTS=["1", 4, "2", 3])["POINTS"]
    second = process("sample", **given, SIZE=20, EXTEND=first)["POINTS"]
    assert [first, second] == [
        str(Path(name).absolute()) for name in ["map_sample.gpkg", "map_sample_2.gpkg"]
    ]
    assert sorted(column(QgsVectorLayer(second), "smp_round")) == ["1"] * 7 + ["2"] * 13


def test_a_layer_follows_its_file_when_that_is_replaced():
    old = vector_layer(points([1]), "errors.gpkg")
    process("assess", MAP=raster_layer(), REFERENCE=vector_layer(), ERRORS="errors.gpkg", OVERWRITE=True)
    assert column(old, "status") == ["correct"] * 3 + ["wrong"]


def test_every_option_of_a_command_is_a_parameter():
    manual = (ROOT / "docs/qgis.md").read_text()
    # QGIS does the work of these, or the plugin sets them.
    unasked = set("output format quiet progress threads help partial layer map-layer encoding rows".split())
    for algorithm in QgsApplication.processingRegistry().providerById("mapacc").algorithms():
        assert f"`{algorithm.name()}`" in manual
        if algorithm.command() != [algorithm.name()]:
            continue
        options = set(re.findall(r"^  (?:-., )?--([a-z-]+)", run("help", algorithm.name()).stdout, re.M))
        names = {one.name().lower().replace("_", "-") for one in algorithm.parameterDefinitions()}
        assert options - names - unasked == LACKING.get(algorithm.name(), set()), algorithm.name()


def test_the_manuals_script_and_command_line(capsys):
    Path("sample_rasters").symlink_to(SAMPLES)
    manual = (ROOT / "docs/qgis.md").read_text()
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], {})
    expected = result("assess", "map_a.tif", "reference.gpkg", "--priors", "priors.csv", cwd=SAMPLES)
    assert f"{expected['map']['overall_accuracy']['value']:.1%}" in capsys.readouterr().out

    words = shlex.split(re.search(r"^qgis_process run mapacc:assess -- (.*)", manual, re.M)[1])
    assert process("assess", **dict(word.split("=") for word in words))["MAP_OVERALL_ACCURACY"] > 0


def test_real_maps_give_their_published_figures():
    data = real_data_folder()
    shutil.copytree(data / "tinigua", "tinigua", copy_function=shutil.copyfile)  # QGIS writes beside a map.
    map_layer = in_project(QgsRasterLayer(str(Path("tinigua/map.tif").absolute()), "Tinigua"))
    address = (data / "tinigua/stratified_labelled.csv").as_uri() + "?xField=x&yField=y&crs=EPSG:32618"
    reference = in_project(QgsVectorLayer(address, "points", "delimitedtext"))
    outputs = process("assess", MAP=map_layer, REFERENCE=reference, DESIGN=2)
    assert outputs["MAP_OVERALL_ACCURACY"] == pytest.approx(0.91445, abs=1e-5)
    assert column(outputs["TABLE"], "area") == pytest.approx([138436.63, 5829.38, 70545.99], abs=0.01)
