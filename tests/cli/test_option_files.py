"""The files that options name: each is known for one, read once, and guarded as an input."""

import os
import re
import threading
from pathlib import Path

import numpy as np
import pytest
from counts import assessed, cells, crosstab, layer, refusal, text_file
from gis import UTM, point, raster, srs
from support import ROOT, result, run, windows_lacks

MAPPED = np.array([[1, 1, 2, 2, 3, 3]], np.uint8)
TRUE = np.array([[1, 2, 2, 2, 3, 1]], np.uint8)
FILES = {
    "--priors": "1,5\n2,3\n3,2\n",
    "--strata-sizes": "1,5\n2,3\n3,2\n",
    "--recode-map": "3,2\n",
    "--recode-reference": "3,2\n",
    "--legend": "code,name\n1,Oak\n2,Ash\n3,Elm\n",
    "--reference-crs": srs(UTM).ExportToWkt(),
}


def scene():
    return raster("map.tif", MAPPED), layer([(point(i, 0), int(label)) for i, label in enumerate(TRUE[0])])


def partitioned(content):
    Path("year=2020").mkdir(exist_ok=True)
    return text_file("year=2020/given.csv", content)


@pytest.mark.parametrize("option", FILES)
def test_a_path_with_an_equals_sign_is_an_input(option):
    path = partitioned(FILES[option])
    assert "never replaced" in refusal("assess", *scene(), option, path, "-o", path, "--overwrite")
    assert Path(path).read_text() == FILES[option]


@pytest.mark.parametrize("option", FILES)
def test_resume_sees_a_change_in_it(option):
    mapped, reference = scene()
    words = ["batch", mapped, "--reference", reference, option, partitioned(FILES[option])]
    words += ["--output-dir", "out", "--resume"]
    assert [result(*words)["resumed"] for _ in range(2)] == [0, 1]
    partitioned(FILES[option] + "\n")
    assert result(*words)["resumed"] == 0


def test_a_manifest_finds_such_a_path_beside_itself():
    mapped, reference = scene()
    Path("job/year=2020").mkdir(parents=True)
    text_file("job/year=2020/merge.csv", "3,2\n")
    manifest = text_file("job/runs.csv", f"map,recode-map\n../{mapped},year=2020/merge.csv\n")
    found = result("batch", "--manifest", manifest, "--reference", reference)["results"][0]
    assert cells(found) == crosstab(np.minimum(MAPPED, 2), TRUE)


@pytest.mark.parametrize("option", ["--recode-map", "--legend", "--priors"])
@windows_lacks("mkfifo")
def test_a_pipe_is_read_once_for_all_maps(option):
    mapped, reference = scene()
    manifest = text_file("runs.csv", f"map,beta\n{mapped},1\n{mapped},2\n")
    os.mkfifo("pipe")
    for words in (
        ["batch", "--manifest", manifest, "--reference", reference],
        ["compare", mapped, mapped, "--reference", reference],
    ):
        threading.Thread(target=text_file, args=("pipe", FILES[option]), daemon=True).start()
        expected = assessed("assess", mapped, reference, option, text_file("plain.csv", FILES[option]))
        for found in result(*words, option, "pipe", timeout=60)["results"]:
            assert (found["classes"], cells(found)) == (expected["classes"], cells(expected))
            assert (found["map"] or {}).get("strata") == (expected["map"] or {}).get("strata")


@pytest.mark.parametrize("mark", ["NA", "<NA>", "#N/A", "n/a", "NaN", "NULL", "<Null>"])
def test_a_missing_class_and_a_missing_number_are_spelt_alike(mark):
    classes = text_file("c.csv", f"map,reference\noak,oak\nash,ash\noak,{mark}\n{mark},ash\n")
    numbers = text_file("n.csv", f"map,reference\n1,1.5\n2,2\n3,{mark}\n{mark},4\n")
    for found in result("labels", classes), result("continuous", numbers):
        assert found["reference"]["excluded"] == {"unlabelled": 1, "map_nodata": 1}


def test_the_library_names_only_options_that_exist_and_spells_no_flag():
    commands = re.findall(r"^  (\w+)  ", run("--help").stdout, re.M)
    options = set(re.findall(r"--([a-z-]+)", "".join(run("help", name).stdout for name in commands)))
    for source in (ROOT / "src").rglob("*.?pp"):
        texts = " ".join(re.findall(r'"(?:[^"\\\n]|\\.)*"', source.read_text(encoding="utf-8")))
        assert set(re.findall(r"<<([a-z-]+)>>", texts)) <= options, source
        assert "report" in source.relative_to(ROOT).parts or not re.search("--[a-z]", texts), source
