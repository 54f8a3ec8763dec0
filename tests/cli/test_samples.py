"""The sample data shows what its README says, and the manual's figures and keys are true."""

import csv
import re
import shlex

import pytest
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


def test_the_readme_shows_what_its_command_prints():
    readme = (ROOT / "README.md").read_text()
    line, shown = re.search(r"/mapacc (assess .*?)\n```\s+```text\n(.*?)```", readme, re.S).groups()
    assert shown in run(*shlex.split(line), cwd=ROOT).stdout


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*(keys_of(item) for key, item in value.items() if key != "options"))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_every_json_key_is_documented():
    assessed = result("assess", "map_a.tif", "points.csv", "--design", "stratified", cwd=SAMPLES)
    keys = keys_of([assessed, result("areas", SAMPLES / "map_a.tif")])
    documented = re.findall(r"[`\"](\w+)[`\"]", (ROOT / "docs" / "json.md").read_text())
    assert {re.sub("^(micro|weighted)_", "macro_", key) for key in keys} <= set(documented)
