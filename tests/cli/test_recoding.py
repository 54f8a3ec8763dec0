"""Recoding together with names: whichever way the classes are spelt, the figures are those of arithmetic."""

import numpy as np
import pytest
from counts import assessed, cells, crosstab, layer, refusal, text_file
from gis import point, raster

NAMES = {1: "Forest", 2: "Crops", 3: "Water", 4: "Urban"}
PRIORS = {1: 0.6, 2: 0.05, 3: 0.25, 4: 0.1}


def scene(seed):
    """A row of mapped classes in map.tif, and their true ones."""
    random = np.random.default_rng(seed)
    true = np.repeat([1, 2, 3, 4], 20)
    mapped = np.where(random.random(80) < 0.6, true, random.integers(1, 5, 80))
    raster("map.tif", mapped[None].astype(np.uint8), names=NAMES)
    return random, mapped, true


def points(labels, name="reference.gpkg"):
    return layer([(point(i, 0), label) for i, label in enumerate(labels)], name)


def pairs(table, spell=str):
    return ",".join(f"{spell(key)}={value}" for key, value in table.items())


def weighted_accuracy(right, true):
    return sum(prior * right[true == code].mean() for code, prior in PRIORS.items())


@pytest.mark.parametrize("seed", range(8))
def test_the_same_recoding_on_both_sides(seed):
    random, mapped, true = scene(seed)
    table = dict(zip(NAMES, random.permutation([1, 2, 3, random.integers(1, 5)]).tolist()))
    recode = np.vectorize(table.get)
    changes = {old: new for old, new in table.items() if old != new} or table
    for reference in (points(true.tolist()), points([NAMES[code] for code in true], "names.gpkg")):
        for spell in (str, NAMES.get):
            recoding = ["--recode-map", pairs(changes, spell), "--recode-reference", pairs(changes, spell)]
            found = assessed("assess", "map.tif", reference, *recoding, "--priors", pairs(PRIORS, NAMES.get))
            assert cells(found) == crosstab(recode(mapped), recode(true))
            assert found["map"]["overall_accuracy"]["value"] == pytest.approx(
                weighted_accuracy(recode(mapped) == recode(true), true)
            )


@pytest.mark.parametrize("seed", range(8))
def test_priors_by_name_for_a_reference_with_codes_of_its_own(seed):
    random, mapped, true = scene(seed)
    own = dict(zip(NAMES, random.permutation(6).tolist()))
    reference = points([own[code] for code in true])
    for spell in (str, NAMES.get):
        recoding = pairs({theirs: spell(ours) for ours, theirs in own.items()})
        found = assessed(
            "assess",
            "map.tif",
            reference,
            "--recode-reference",
            recoding,
            "--priors",
            pairs(PRIORS, NAMES.get),
        )
        assert found["map"]["overall_accuracy"]["value"] == pytest.approx(
            weighted_accuracy(mapped == true, true)
        )


def test_a_name_whose_code_means_another_class_before_recoding_is_refused():
    names = points([NAMES[code] for code in scene(1)[2]])
    message = refusal("assess", "map.tif", names, "--recode-map", "2=1,3=2,4=3", "--recode-reference", "2=1")
    assert "'Water' only after --recode-map" in message


def test_a_legend_of_the_recoded_classes_is_refused():
    scene(1)
    legend = text_file("legend.csv", "code,name\n1,Vegetation\n2,Water\n3,Urban\n")
    assert "no name for class 4" in refusal(
        "areas", "map.tif", "--recode-map", "2=1,3=2,4=3", "--legend", legend
    )


@pytest.mark.parametrize("option", ["--priors", "--strata-sizes"])
def test_a_table_whose_names_contradict_its_codes_is_refused(option):
    reference = points(scene(1)[2].tolist())
    rows = "code,name,weight\n1,{},6\n2,{},1\n3,Lakes,2\n4,Urban,1\n"
    words = ["assess", "map.tif", reference, option]
    assert "row 2: calls 1 'Crops'" in refusal(*words, text_file("t.csv", rows.format("Crops", "Forest")))
    found = assessed(*words, text_file("t.csv", rows.format("Forest", "Crops")))
    assert [stratum["weight"] for stratum in found["map"]["strata"]] == pytest.approx([0.6, 0.1, 0.2, 0.1])


def test_a_count_beside_other_numbers_is_taken_only_where_they_agree():
    words = ["assess", "map.tif", points(scene(1)[2].tolist()), "--strata-sizes"]
    table = "class,count,ha\n1,{},60\n2,100,10\n3,200,20\n4,100,10\n"
    assert 'both "count" and "ha"' in refusal(*words, text_file("t.csv", table.format(100)))
    assert assessed(*words, text_file("t.csv", table.format(600)))["map"]["strata"][0][
        "weight"
    ] == pytest.approx(0.6)


def test_strata_are_not_merged_into_a_mistyped_name():
    words = ["assess", "map.tif", points(scene(1)[2].tolist()), "--design", "stratified", "--recode-strata"]
    assert "no stratum is called 'Forst'" in refusal(*words, "Water=Forst")
    assert len(assessed(*words, "Water=Rare,Urban=Rare")["map"]["strata"]) == 3
