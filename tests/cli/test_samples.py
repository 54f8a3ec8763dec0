"""The sample data shows what its README says, and the manual's figures and keys are true."""

import csv
import re
from pathlib import Path

import pytest
from sampling import labelled_rows, rows_of
from support import ROOT, SAMPLES, result, run

with open(SAMPLES / "true_accuracy.csv") as file:
    TRUTH = {row["map"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("name", TRUTH)
def test_the_sample_misleads_and_the_priors_correct_it(name):
    found = result("assess", name, "reference.gpkg", "--priors", "priors.csv", cwd=SAMPLES)
    for key in ["overall_accuracy", "kappa"]:
        assert found["map"][key]["low"] < float(TRUTH[name][key]) < found["map"][key]["high"]
    true_accuracy = float(TRUTH[name]["overall_accuracy"])
    assert abs(found["map"]["overall_accuracy"]["value"] - true_accuracy) < 0.03
    assert abs(found["sample"]["overall_accuracy"]["value"] - true_accuracy) > 0.08


@pytest.mark.parametrize("name", TRUTH)
def test_a_census_gives_the_truth(name):
    found = result("assess", name, "truth.tif", cwd=SAMPLES)["map"]
    for key in ["overall_accuracy", "kappa"]:
        assert found[key]["value"] == pytest.approx(float(TRUTH[name][key]), abs=1e-6)


def test_the_labelled_sample_is_the_one_that_the_guide_draws():
    options = ["--size", "600", "--buffer", "Loss=3", "--seed", "1"]
    assert " ".join(options) in (ROOT / "docs" / "area-estimate.md").read_text("utf-8")
    run("sample", "change_map.tif", *options, "-o", Path("drawn.csv").absolute(), cwd=SAMPLES)
    assert labelled_rows("drawn.csv", SAMPLES / "change_truth.tif") == rows_of(SAMPLES / "loss_labelled.csv")


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*(keys_of(item) for key, item in value.items() if key != "options"))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_every_json_key_is_documented():
    assessed = result("assess", "map_a.tif", "points.csv", "--design", "stratified", cwd=SAMPLES)
    keys = keys_of([assessed, result("areas", SAMPLES / "map_a.tif")])
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("json.md", "figures.md"))
    schema = (ROOT / "docs" / "result.schema.json").read_text()
    described = re.findall(r'"(\w+)": {\s*"description": "(.*?)"', schema)
    documented = re.findall(r"[`\"](\w+)[`\"]", pages) + re.findall(
        r"\w+", " ".join(map(" ".join, described))
    )
    assert {re.sub("^(macro|micro|weighted)_", "", key) for key in keys} - set(documented) == set()
