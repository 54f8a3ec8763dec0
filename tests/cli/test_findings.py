"""The sentences that open a report claim no more than its figures show."""

from pathlib import Path

import pytest
from support import SAMPLES, run

A, B, POLYGONS = SAMPLES / "map_a.tif", SAMPLES / "map_b.tif", SAMPLES / "reference.gpkg"
EVEN = "map\\reference,a,b\na,40,10\nb,10,40\n"


def report(*args):
    return run(*args, "--format", "markdown").stdout.replace("\\", "")


def finding(*args):
    return report(*args).splitlines()[2]


def table(text, name="table.csv"):
    Path(name).write_text(text)
    return name


def test_rounding_is_no_bias_of_area():
    perfect = table("map\\reference,a,b,c\na,50,0,0\nb,0,50,0\nc,0,0,50\n")
    design = ["--design", "stratified", "--strata-sizes", "a=1234.7,b=777.1,c=13.3"]
    assert finding("matrix", perfect, *design, "--interval", "wald").endswith("100.0 to 100.0%).")


def test_ground_of_an_ignored_class_is_no_overestimate():
    cloudy = table("map\\reference,a,b,cloud\na,150,0,50\nb,0,150,50\n")
    text = report(
        "matrix", cloudy, "--design", "stratified", "--strata-sizes", "a=1000,b=600", "--ignore", "cloud"
    )
    assert "overestimates" not in text and "The two kinds of area differ by 400 " in text


def test_a_tie_is_told():
    assert "worst with class a (tied with 1 more): 80.0%" in finding(
        "matrix", table(EVEN), "--design", "random"
    )
    text = report("compare", *(table(EVEN, f"{name}.csv") for name in "xyz"))
    assert "x.csv (tied with 2 more) ranks first" in text and "unproven" not in text


@pytest.mark.parametrize(
    "args",
    [
        ["assess", A, POLYGONS],
        ["batch", A, B, "--reference", POLYGONS],
        ["compare", A, B, "--reference", POLYGONS],
        ["batch", SAMPLES / "masks/model_b", "--reference", SAMPLES / "masks/labels", "--pool"],
        ["scores", SAMPLES / "scores.csv"],
    ],
    ids=["assess", "batch", "compare", "masks", "scores"],
)
def test_equal_priors_are_not_passed_off_as_the_ground(args):
    assert "All this supposes that the classes are equally common" in finding(*args, "--priors", "equal")


def test_a_ranking_without_a_design_is_not_that_of_the_maps():
    text = finding("compare", A, B, SAMPLES / "map_b_later.tif", "--reference", POLYGONS)
    assert (
        text.startswith("map_a.tif ranks first on this sample")
        and "The whole maps may rank otherwise" in text
    )


def test_two_units_show_no_bias_of_the_map():
    pairs = table("m,r\n" + "1,2\n2,1\n3,4\n4,3\n" * 3 + "10,30\n11,31\n")
    args = ["continuous", pairs, "--map-field", "m", "--field", "r"]
    assert "underestimates" not in finding(*args, "--design", "random")
    assert "In the sample, it underestimates high values: by 20.00 " in finding(*args)


def test_margins_tell_sample_from_map_where_only_the_overall_accuracy_differs():
    matrix = table("map\\reference,a,b,c\na,40,10,0\nb,10,40,0\nc,0,0,50\n")
    text = report("matrix", matrix, "--priors", "a=1,b=1,c=8")
    assert "| Producer's accuracy: Sample | 80.0% | 80.0% | 100.0% |  | 86.7% |  |" in text
    assert "| Producer's accuracy: Map | 80.0% | 80.0% | 100.0% |  |  | 96.0% |" in text


def test_a_page_says_what_follows_from_a_sample_that_is_not_random():
    text = finding("assess", A, SAMPLES / "points.csv", "--design", "random")
    assert "the figures for the whole map may be far off. The map is right" in text
