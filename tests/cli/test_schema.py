"""docs/result.schema.json takes every result, and no wrong one."""

import json
import re

import jsonschema
import pytest
from examples import EXAMPLES, MAP, POLYGONS, example
from support import ROOT, result, run

SCHEMA = json.loads((ROOT / "docs" / "result.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


def test_every_command_has_an_example():
    VALIDATOR.check_schema(SCHEMA)
    listed = run("--help").stdout.split("Commands:")[1].split("\n\n")[0]
    assert set(re.findall(r"^  (\w+) ", listed, re.MULTILINE)) == {args[0] for args in EXAMPLES.values()}


@pytest.mark.parametrize("name", EXAMPLES)
def test_results_fit(name):
    found = result(*example(name))
    VALIDATOR.validate(found)
    assert not VALIDATOR.is_valid({**found, "surplus": 1})


def test_a_failed_map_fits():
    found = result("batch", MAP, "missing.tif", "--reference", POLYGONS, expect=1)
    VALIDATOR.validate(found)
    VALIDATOR.validate(found["results"][0])


def test_wrong_results_do_not_fit():
    text = json.dumps(result(*EXAMPLES["stratified"]))
    for path, value in [
        ("schema", 2),
        ("command", "areas"),
        ("command", "other"),
        ("sample", None),
        ("classes/0/label", 1),
        ("map/overall_accuracy/value", 91.4),
        ("map/overall_accuracy", 0.9),
        ("map/kappa/se", -1),
        ("map/kappa/high", KeyError),
        ("map/per_class/0/users_accuracy", KeyError),
        ("map/design", "guess"),
        ("map/matrix/0/0", 35),
        ("sample/matrix/0/0", -1),
        ("reference/excluded/lost", 1),
        ("sample/per_class/0/area", {"value": 1}),
        ("reference/used", 1.5),
        ("versions", KeyError),
    ]:
        found = owner = json.loads(text)
        *steps, key = [int(step) if step.isdigit() else step for step in path.split("/")]
        for step in steps:
            owner = owner[step]
        if value is KeyError:
            del owner[key]
        else:
            owner[key] = value
        assert not VALIDATOR.is_valid(found), path
