"""`mapacc change`, against arithmetic, numpy and R's survey package."""

import csv
import json
from pathlib import Path

import dated
import gis
import numpy as np
import pytest
from dated import HECTARES, at, history, limits, points, rasters, transitions
from examples import EXAMPLES
from osgeo import gdal
from pytest import approx
from support import ROOT, SAMPLES, result, run

FIXTURES = ROOT / "tests" / "fixtures"
SURVEY = json.loads((FIXTURES / "change.json").read_text())
RANDOM = ["--design", "random"]


def in_a_row(maps, labels, **columns):
    """One pixel for each unit."""
    places = [(0, x) for x in range(len(labels[0]))]
    return [*rasters(np.array(maps, np.uint8)[:, None]), *points(places, labels, **columns)]


def scene(seed=1, dates=2, size=150):
    truth, maps = history(seed, dates)
    places = dated.draw(np.random.default_rng(seed), np.zeros(truth[0].shape), size)
    return truth, maps, places


def figures(part):
    return {key: part[key] for key in ("classes", "reference", "sample", "map", "zones") if key in part}


def test_net_change_is_paired():
    before, after = [1, 1, 2, 1, 2, 2, 1, 2, 2, 1], [1, 2, 2, 1, 1, 2, 2, 2, 2, 1]
    args = in_a_row([[1] * 5 + [2] * 5] * 2, [before, after], stratum=["A"] * 5 + ["B"] * 5)
    found = result("change", *args, "--stratum-field", "stratum", "--strata-sizes", "A=100,B=900")
    first = found["periods"][0]["per_class"][0]
    # A has a gain and a loss in 5 units, and B a loss.
    assert (first["gain"]["value"], first["loss"]["value"]) == approx((20, 200))
    assert first["net_change"]["se"] == approx((100**2 * 0.5 / 5 + 900**2 * 0.2 / 5) ** 0.5)
    assert limits(first["net_change"]) == approx([-180, -735.375, 417.463], abs=1e-3)
    assert first["trend"] == "undecided"


@pytest.mark.parametrize("options", SURVEY)
def test_it_matches_the_survey_package(options):
    rows = list(csv.DictReader((FIXTURES / "change.csv").read_text().splitlines()))
    maps, labels = ([[int(row[f"{side}{date}"] or 0) for row in rows] for date in "123"] for side in "mr")
    args = in_a_row(maps, labels, **{key: [row[key] for row in rows] for key in ("stratum", "psu", "w")})
    sizes = ["--stratum-field", "stratum", "--strata-sizes", "a=5200,b=900,c=150"]
    periods = result("change", *args, *sizes, *options.split())["periods"]
    for period, expected in zip(periods, SURVEY[options], strict=True):
        found = {key: [each[key] for each in period["per_class"]] for key in ("gain", "loss", "net_change")}
        found["transitions"] = [
            transitions(period).get((i, j), period["other_transition"]) for i in (1, 2, 3) for j in (1, 2, 3)
        ]
        found["transition_accuracy"] = [period["transition_accuracy"]]
        for key in ("users_accuracy", "producers_accuracy"):
            found[key] = [period["change"]["map"]["per_class"][1][key]]
        for key, values in expected.items():
            assert np.ravel([(each["value"], each["se"]) for each in found[key]]) == approx(
                np.ravel(values), 1e-9, 1e-9
            )


@pytest.mark.parametrize("seed", range(6))
def test_any_stratified_sample_matches_numpy(seed):
    random = np.random.default_rng(seed)
    dates, classes = 2 + seed % 3, 2 + seed % 2 * 2
    truth, maps = history(seed, dates, classes)
    strata = gis.patchy(seed + 9, 60, 40, 3, 7)
    places = dated.draw(random, strata, int(random.integers(8, 40)))
    labels = at(truth, places) * (random.random((dates, len(places))) > 0.1)
    found = result(
        "change", *rasters(maps), *points(places, labels), "--strata", gis.raster(Path("strata.tif"), strata)
    )
    ends = [(date, date + 1) for date in range(dates - 1)] + [(0, dates - 1)] * (dates > 2)
    assert [(period["from_index"], period["to_index"]) for period in found["periods"]] == ends
    sizes = {h: np.sum(strata == h) for h in np.unique(strata)}
    ground = strata.size * HECTARES
    for period, (a, b) in zip(found["periods"], ends):
        both = (labels[a] > 0) & (labels[b] > 0)
        assert period["change"]["reference"]["excluded"] == {"unlabelled": np.sum(~both)}
        design = dated.design_of(sizes, at(strata, places)[both], labels[a][both], labels[b][both], classes)
        for k, own in enumerate(period["per_class"]):
            for key, score in dated.scores_of(k, classes).items():
                assert limits(own[key]) == approx(dated.area(design, score, ground), abs=1e-6)
                assert own[f"mapped_{key}"] == approx(
                    score[maps[a] - 1, maps[b] - 1].sum() * HECTARES, abs=1e-9
                )
            low, high = own["net_change"]["low"], own["net_change"]["high"]
            assert own["trend"] == ("grew" if low > 0 else "shrank" if high < 0 else "undecided")
        for i, j in random.integers(classes, size=(3, 2)):
            score = np.zeros((classes, classes))
            score[i, j] = 1
            figure = transitions(period).get((i + 1, j + 1), period["other_transition"])
            assert limits(figure) == approx(dated.area(design, score, ground), abs=1e-6)


def test_a_transition_that_nothing_shows_has_limits():
    period = result("change", *in_a_row([[1, 2] * 25] * 2, [[1, 2] * 25] * 2), *RANDOM)["periods"][0]
    assert set(transitions(period)) == {(1, 1), (2, 2)}
    for figure in (period["other_transition"], period["per_class"][0]["gain"]):
        assert limits(figure) == approx([0, 0, 0.056805 * 50 * HECTARES], abs=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        [],
        [*RANDOM, "--ignore", 3, "--window", 3],
        ["--strata", "map0.tif", "--by", "side"],
        ["--design", "post-stratified", "--strata", "map1.tif"],
    ],
)
@pytest.mark.parametrize("coarser", [False, True])
def test_each_date_is_what_assess_gives(options, coarser):
    truth, maps, places = scene(dates=3)
    maps[2, :6] = 0
    paths = rasters(maps, nodata=0)
    if coarser:
        gis.raster(paths[2], maps[2, ::2, ::2], (500000, 20, 0, 5000000, 0, -20), nodata=0)
    labels = at(truth, places)
    labels[1, :9] = 0
    found = result(
        "change", *paths, *points(places, labels, side=[int(x // 30) for _, x in places]), *options
    )
    for date, path in enumerate(paths):
        alone = result("assess", path, "points.gpkg", "--field", f"c{date}", *options)
        assert figures(found["dates"][date]) == figures(alone)
        assert found["dates"][date].get("lenient") == alone.get("lenient")
    if options:
        assert "ground_differs" in [warning["code"] for warning in found["warnings"]]
    assert found["periods"][2]["change"]["reference"]["excluded"]["map_nodata"] == np.sum(places[:, 0] < 6)


@pytest.mark.parametrize("form", ["files", "bands", "finer"])
def test_a_census_counts_every_transition(form):
    truth, maps = history(2, 3)
    truth[0][truth[0] == 3] = truth[2][truth[2] == 3] = 1
    truth[:, 0, :5] = 3
    paths, references = rasters(maps), rasters(truth, "truth")
    if form == "bands":
        paths, references = (
            [gis.raster(Path(name), stack, options=["PHOTOMETRIC=MINISBLACK"])]
            for name, stack in (("m.tif", maps), ("t.tif", truth))
        )
    if form == "finer":
        gis.raster(
            references[2], np.kron(truth[2], np.ones((2, 2), np.uint8)), (500000, 5, 0, 5000000, 0, -5)
        )
    period = result("change", *paths, *(word for path in references for word in ("--reference", path)))[
        "periods"
    ][2]
    for (i, j), figure in transitions(period).items():
        assert figure == {"value": approx(np.sum((truth[0] == i) & (truth[2] == j)) * HECTARES)}
        assert transitions(period, "mapped_area")[i, j] == approx(
            np.sum((maps[0] == i) & (maps[2] == j)) * HECTARES
        )
    growth = [np.sum(truth[2] == k) - np.sum(truth[0] == k) for k in (1, 2, 3)]
    assert [each["trend"] for each in period["per_class"]] == [
        ("unchanged", "grew", "shrank")[np.sign(each)] for each in growth
    ]


def test_polygons_conflict_where_any_date_differs_and_the_background_stays():
    maps = rasters(np.ones((2, 10, 10), np.uint8))
    gis.vector(
        Path("p.gpkg"), [(gis.box(0, 0, 4, 5), {"a": 1, "b": 2}), (gis.box(3, 0, 6, 5), {"a": 1, "b": 3})]
    )
    period = result("change", *maps, "--reference", "p.gpkg", "--fields", "a,b", "--background", 1)[
        "periods"
    ][0]
    assert {key: figure["value"] for key, figure in transitions(period).items()} == approx(
        {(1, 1): 0.7, (1, 2): 0.15, (1, 3): 0.1}
    )
    assert period["change"]["reference"]["conflict_pixels"] == 5


@pytest.mark.parametrize("outlined", [False, True])
def test_zones_are_domains(outlined):
    truth, maps, places = scene()
    west = places[:, 1] < 20
    zones = gis.vector(
        Path("z.gpkg"), [(gis.box(0, 0, 20, 40), {"name": "a"}), (gis.box(20, 0, 60, 40), {"name": "b"})]
    )
    args = [
        *rasters(maps),
        *points(places, at(truth, places), zone=["a" if each else "b" for each in west]),
        *RANDOM,
    ]
    zone = result("change", *args, *(["--zones", zones] if outlined else ["--by", "zone"]))["periods"][0][
        "zones"
    ][0]
    growth = np.diff(1 * (at(truth, places) == 1), axis=0)[0]
    expected = growth[west].mean() * 800 if outlined else (growth * west).mean() * 2400
    assert zone["per_class"][0]["net_change"]["value"] == approx(expected * HECTARES)
    mapped = (np.sum(maps[1, :, :20] == 1) - np.sum(maps[0, :, :20] == 1)) * HECTARES
    assert zone["per_class"][0]["mapped_net_change"] == (approx(mapped) if outlined else None)


def test_zones_hold_their_points_where_the_dates_have_different_grids():
    truth, maps, places = scene()
    zones = [(gis.box(0, 0, 20, 40), {"name": "a"}), (gis.box(20, 0, 60, 40), {"name": "b"})]
    args = [*points(places, at(truth, places)), *RANDOM, "--zones", gis.vector(Path("z.gpkg"), zones)]
    first, second = rasters(maps[:2])
    x, step, _, y, _, _ = gis.GRID
    finer = gis.raster("finer.tif", maps[1].repeat(2, 0).repeat(2, 1), (x, step / 2, 0, y, 0, -step / 2))
    same, other = (result("change", first, each, *args)["periods"][0]["zones"] for each in (second, finer))
    for found, expected in zip(other, same, strict=True):
        assert found["per_class"][0]["net_change"] == approx(expected["per_class"][0]["net_change"])


def test_weights_alone_give_shares_of_the_mapped_ground():
    args = in_a_row([[1, 1, 2, 2]] * 2, [[1, 1, 2, 2], [2, 1, 2, 9]], w=[1, 2, 3, 4])
    period = result("change", *args, "--weight-field", "w", "--ignore", 9)["periods"][0]
    assert period["per_class"][0]["net_change"]["value"] == approx(-1 / 10 * 4 * HECTARES)


def test_interpreters_vote_at_each_date():
    # The first has no opinion of the later date at one point, and the last two are tied at the other.
    labels = [[1, 1, 2, 1, 1, 1, 2, 2], [0, 2, 2, 0, 1, 2, 2, 2]]
    places = [(0, 0)] * 3 + [(0, 1)] * 3 + [(0, 2), (0, 3)]
    args = points(places, labels, who=list("abcabcaa"))
    found = result(
        "change",
        *rasters(np.array([[[1, 1, 2, 2]]] * 2, np.uint8)),
        *args,
        "--interpreter-field",
        "who",
        *RANDOM,
    )
    period = found["periods"][0]
    assert (found["dates"][0]["reference"]["used"], period["change"]["reference"]["used"]) == (4, 3)
    assert period["change"]["reference"]["excluded"]["tied"] == 1
    assert transitions(period)[1, 2]["value"] == approx(4 / 3 * HECTARES)


def test_many_dates_and_classes_are_counted_in_pairs():
    maps = np.random.default_rng(0).integers(1, 33, (4, 40, 60), np.uint8)
    places = np.argwhere(np.ones((4, 60)))
    found = result("change", *rasters(maps), *points(places, at(maps, places)), *RANDOM)
    mapped = transitions(found["periods"][1], "mapped_area")
    pairs, counts = np.unique(maps[1:3].reshape(2, -1), axis=1, return_counts=True)
    assert mapped == approx(dict(zip(map(tuple, pairs.T), counts * HECTARES)))


def test_the_example_holds_the_truth_and_leads_with_the_answer():
    before, after = (
        gdal.Open(str(SAMPLES / name)).ReadAsArray() for name in ("truth.tif", "truth_later.tif")
    )
    period = result(*EXAMPLES["change"])["periods"][0]
    for code, own in enumerate(period["per_class"], 1):
        growth = (np.sum(after == code) - np.sum(before == code)) * HECTARES
        assert own["net_change"]["low"] < growth < own["net_change"]["high"]
    assert run(*EXAMPLES["change"]).stdout.splitlines()[3] == "Net change (ha)"
    assert run(*EXAMPLES["change"], "--format", "html").stdout.count("Area (ha) against Date") == 6


def test_gates_hold_for_each_date():
    args = in_a_row([[1, 2] * 5, [1] * 9 + [2]], [[1, 2] * 5] * 2)
    missed = run("change", *args, *RANDOM, "--require", "overall_accuracy>0.9", expect=3).stderr
    assert "map1.tif: overall_accuracy>0.9" in missed and "map0.tif: overall" not in missed


@pytest.mark.parametrize(
    "dates, options, words",
    [
        (2, ["--design", "stratified"], "--strata transitions"),
        (3, ["--design", "stratified"], "say which they were"),
        (3, ["--strata", "transitions"], "needs just two dates"),
        (2, ["--priors", "equal"], "--priors"),
        (2, ["--field", "c0"], "--field"),
        (2, ["map0.tif"], "each of the 3 dates"),
        (1, [], "two dates or more"),
    ],
)
def test_what_has_no_meaning_is_refused(dates, options, words):
    assert words in run("change", *in_a_row([[1, 2]] * dates, [[1, 2]] * dates), *options, expect=2).stderr


def test_legends_and_years_must_agree():
    reference = points([(0, 0), (0, 1)], [[1, 2], [1, 2]])
    later = gis.raster(Path("2020.tif"), [[1, 2]], names={1: "Forest", 2: "Water"})
    earlier = gis.raster(Path("2015.tif"), [[1, 2]], names={1: "Water", 2: "Forest"})
    assert "Reclassify" in run("change", earlier, later, *reference, expect=1).stderr
    plain = rasters(np.array([[[1, 2]]] * 2, np.uint8))
    assert (
        "same codes" in run("change", *plain, "--reference", earlier, "--reference", later, expect=1).stderr
    )
    assert "--accept date_order" in run("change", later, earlier, *reference, expect=1).stderr


def test_one_code_keeps_its_name_and_each_map_its_year():
    reference = points([(0, 0), (0, 1)], [[1, 2], [1, 2]])
    earlier = gis.raster(Path("2015.tif"), [[1, 2]], names={1: "Forest", 2: "Crop"})
    later = gis.raster(Path("2020.tif"), [[1, 2]], names={1: "Forest", 2: "Grass"})
    assert "disagree" in run("change", earlier, later, *reference, expect=1).stderr
    truths = [gis.raster(Path(f"truth{year}.tif"), [[1, 2]]) for year in (2010, 2015)]
    arguments = earlier, gis.raster(later, [[1, 2]]), "--reference", truths[0], "--reference", truths[1]
    assert "another map's date" in run("change", *arguments, expect=1).stderr


@pytest.mark.parametrize("command", ["areas", "sample"])
def test_two_maps_need_a_class_in_common(command):
    maps = gis.raster(Path("a.tif"), [[1, 2]]), gis.raster(Path("b.tif"), [[10, 20]])
    assert "all ground would pass for change" in run(command, *maps, expect=1).stderr
