"""Plots of several points, and the exports of Collect Earth Online."""

import re

import gis
import numpy as np
import pytest
from collect_earth import DEGREES, NAMES, export, figure, plot_row, position, sample_row, stratified_mean
from pytest import approx
from sampling import draw, pixels_of, rows_of
from support import result, run

MAPPED = gis.patchy(3, 40, 40, classes=3, patch=5)
ANA = "ana@example.org"
FIELD = "--field", "Land cover"


@pytest.fixture(autouse=True)
def the_map(in_own_folder):
    gis.raster("map.tif", MAPPED, DEGREES, "EPSG:4326", names=NAMES)


def random_plots(rng, centres):
    """For each plot, its points as (column, row, true class)."""
    plots = []
    for column, row in centres:
        near = [(column + i, row + j) for i in (0, -1, 1) for j in (0, -1, 1)]
        near = [(c, r) for c, r in near if 0 <= c < 40 and 0 <= r < 40][: rng.integers(1, 10)]
        plots.append([(c, r, MAPPED[r, c] if rng.random() < 0.7 else rng.integers(1, 4)) for c, r in near])
    return plots


def apart(rng, count):
    return [(3 * (i % 13) + 1, 3 * (i // 13) + 1) for i in rng.choice(169, count, replace=False)]


def rows_for(plots, given=lambda plot: {}):
    return [
        sample_row(plot + 1, i + 1, position(c, r), ANA, NAMES[true], **given(plot))
        for plot, points in enumerate(plots)
        for i, (c, r, true) in enumerate(points)
    ]


def accuracies(plots):
    return [np.mean([MAPPED[r, c] == true for c, r, true in points]) for points in plots]


@pytest.mark.parametrize("seed", range(5))
def test_every_plot_weighs_the_same_times_its_weight(seed):
    rng = np.random.default_rng(seed)
    plots, weights = random_plots(rng, apart(rng, 30)), rng.integers(1, 9, 30)
    rows = rows_for(plots, lambda plot: {"w": weights[plot]})
    rows += [sample_row(31, i, position(i, 39), ANA, "", flagged=True, w=1) for i in range(4)]
    rows += [sample_row(32, i, position(39, i), "", "", w=1) for i in range(3)]
    job = "assess", "map.tif", export("ceo.csv", [rows[i] for i in rng.permutation(len(rows))]), *FIELD
    found = result(*job, "--design", "random")
    assert figure(found["map"]["overall_accuracy"]) == approx(
        stratified_mean(accuracies(plots), [0] * 30, {0: 1})
    )
    assert found["map"]["strata"][0]["units"] == 30
    assert found["reference"]["excluded"] == {"flagged": 4, "unlabelled": 3}
    assert found["reference"]["used"] == len(rows) - 7

    mean = np.average(accuracies(plots), weights=weights)
    se = np.sqrt(30 / 29 * np.sum((weights * (accuracies(plots) - mean)) ** 2)) / weights.sum()
    assert figure(result(*job, "--weight-field", "pl_w")["map"]["overall_accuracy"]) == approx((mean, se))

    by_point = np.average(accuracies(plots), weights=list(map(len, plots)))
    found = result(*job, "--design", "random", "--cluster-field", "plotid")
    assert found["map"]["overall_accuracy"]["value"] == approx(by_point)


def test_more_points_that_say_the_same_change_no_figure_and_no_limit():
    rng = np.random.default_rng(1)
    plots = [points[:1] for points in random_plots(rng, apart(rng, 40))]
    many = [[(c, r + i / 20, true) for i in range(rng.integers(1, 9))] for ((c, r, true),) in plots]
    one, several = (
        result("assess", "map.tif", export("ceo.csv", rows_for(each)), *FIELD, "--design", "stratified")[
            "map"
        ]
        for each in (plots, many)
    )
    assert several["kappa"] == approx(one["kappa"])
    for ours, theirs in zip(several["per_class"], one["per_class"]):
        assert ours["area"] == approx(theirs["area"])
        assert ours["producers_accuracy"] == approx(theirs["producers_accuracy"])


def test_points_off_the_map_leave_their_weight_to_the_rest_of_the_plot():
    right, wrong = MAPPED[0, 0], MAPPED[9, 9] % 3 + 1
    rows = rows_for([[(0, 0, right), (-1, 0, right), (-2, 0, right)], [(9, 9, wrong)]])
    found = result("assess", "map.tif", export("ceo.csv", rows), *FIELD, "--design", "random")
    assert found["map"]["overall_accuracy"]["value"] == approx(0.5)


def test_a_plot_across_strata_needs_the_one_that_it_was_drawn_in():
    rng = np.random.default_rng(2)
    plots = random_plots(rng, apart(rng, 40))
    strata = [MAPPED[points[0][1], points[0][0]] for points in plots]
    job = "assess", "map.tif", export("ceo.csv", rows_for(plots, lambda plot: {"h": strata[plot]})), *FIELD
    assert "--stratum-field" in run(*job, "--design", "stratified", expect=1).stderr
    found = result(*job, "--stratum-field", "pl_h", "--strata-sizes", "1=5,2=3,3=1")
    expected = stratified_mean(accuracies(plots), strata, {1: 5, 2: 3, 3: 1})
    assert figure(found["map"]["overall_accuracy"]) == approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_the_export_of_a_drawn_sample_keeps_each_plot_in_its_stratum(seed):
    draw("map.tif", "drawn.csv", "--size", 60, "--allocation", "equal", seed=seed)
    drawn, (places, strata) = rows_of("drawn.csv"), pixels_of("drawn.csv", "map.tif")
    plots = random_plots(np.random.default_rng(seed), places.astype(int))
    assert any(MAPPED[r, c] != stratum for points, stratum in zip(plots, strata) for c, r, _ in points)
    rows = rows_for(plots, lambda plot: {k: v for k, v in drawn[plot].items() if k.startswith("smp_")})
    job = "assess", "map.tif", export("ceo.csv", rows), *FIELD
    found = result(*job)
    sizes = {k: np.sum(MAPPED == k) for k in NAMES}
    assert figure(found["map"]["overall_accuracy"]) == approx(
        stratified_mean(accuracies(plots), strata, sizes)
    )
    forest = [np.mean([true == 1 for *_, true in points]) for points in plots]
    assert figure(found["map"]["per_class"][0]["area_share"]) == approx(
        stratified_mean(forest, strata, sizes)
    )
    assert "partly_labelled" not in str(found["warnings"])
    run(*job, "--partial", "part.json")
    assert result("merge", "part.json")["map"] == found["map"]


@pytest.mark.parametrize("named", [2, 3])
def test_the_export_of_plots_gives_shares_and_its_zeros_are_no_answer(named):
    rng = np.random.default_rng(4)
    answers = [[NAMES[k] for k in rng.integers(1, 4, 4)] for _ in range(20)]
    rows = [plot_row(i + 1, position(2 * i, i), ANA, own) for i, own in enumerate(answers)]
    rows += [plot_row(21, position(1, 30), ANA, [], flagged=True), plot_row(22, position(5, 30), "", [])]
    shares = ",".join(f"{name}=Land cover:{name}" for name in list(NAMES.values())[:named])
    found = result("assess", "map.tif", export("ceo.csv", rows), "--shares", shares, "--design", "random")
    water = [own.count("Water") / 4 for own in answers]
    assert figure(found["map"]["per_class"][2]["area_share"]) == approx(
        stratified_mean(water, [0] * 20, {0: 1})
    )
    assert found["reference"]["excluded"] == {"flagged": 1, "unlabelled": 1}


def test_the_zeros_of_a_plot_that_nobody_saw_are_no_measurement():
    gis.raster("cover.tif", np.full((40, 40), 60.5, np.float32), DEGREES, "EPSG:4326")
    answers = [["Forest", "Water"], ["Water"], ["Forest"], []]
    rows = [plot_row(i, position(i, i), ANA if own else "", own) for i, own in enumerate(answers)]
    found = result("continuous", "cover.tif", export("ceo.csv", rows), "--field", "Land cover:Forest")
    assert found["sample"]["bias"]["value"] == approx(10.5)
    assert re.search(
        "--shares ['\"]Forest=Land cover:Forest", run("assess", "map.tif", "ceo.csv", expect=1).stderr
    )


def test_measurements_weigh_plots_the_same():
    rows = [
        {"plotid": plot, "map": value, "reference": 10}
        for plot, value in [(1, 11), (1, 12), (1, 13), (2, 16)]
    ]
    assert figure(result("continuous", export("t.csv", rows), "--design", "random")["map"]["bias"]) == approx(
        (4, 2)
    )
