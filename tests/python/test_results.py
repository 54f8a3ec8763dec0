"""Results, errors and warnings, as a user of Python meets them."""

import html
import io
import math
import pickle
import re
import warnings
import weakref
from pathlib import Path

import mapacc
import numpy as np
import pandas
import pytest
from in_memory import NAMES, UTM, pair
from support import run

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")


def of_counts(**options):
    table = pandas.DataFrame([[45, 5], [10, 40]], ["forest", "water"], ["forest", "water"])
    return mapacc.matrix(table, rows="map", **options)


def test_attributes_and_tables():
    found = of_counts(priors={"forest": 0.6, "water": 0.4})
    assert found.matrix.loc["forest", "water"] == 5 and (
        found.matrix.index.name,
        found.matrix.columns.name,
    ) == ("map", "reference")
    assert found.map.matrix.loc["forest", "water"] == pytest.approx(0.4 * 5 / 45)
    accuracy = found.map.overall_accuracy
    assert accuracy.low < float(accuracy) == pytest.approx(0.6 * 45 / 55 + 0.4 * 40 / 45)
    users = 0.6 * 45 / 55 / (0.6 * 45 / 55 + 0.4 * 5 / 45)
    assert (
        found.per_class.users_accuracy["forest"]
        == found.of_class("forest").users_accuracy.value
        == pytest.approx(users)
    )
    assert found.per_class.users_accuracy_low["forest"] == found.of_class("forest").users_accuracy.low
    assert found.sample.per_class.users_accuracy["forest"] == 0.9
    rows = found.to_frame().set_index(["part", "class", "figure"]).sort_index()
    assert rows.value["map", "forest", "users_accuracy"].item() == pytest.approx(users)


def test_without_a_design_the_figures_say_that_they_are_the_samples():
    found = of_counts()
    assert found.map is None and found.per_class.columns.name == "sample"
    assert math.isnan(found.sample.overall_accuracy.low)
    with pytest.raises(AttributeError, match="whose overall_accuracy"):
        found.overall_accuracy


@pytest.mark.parametrize(
    "call",
    [
        lambda: mapacc.assess(
            "map_a.tif",
            "points.csv",
            design="stratified",
            zones="provinces.geojson",
            zone_field="province",
            window=3,
        ),
        lambda: mapacc.labels(reference=[1, 2, 2, 1], design="random"),
        lambda: mapacc.areas("map_a.tif", zones="provinces.geojson", zone_field="province"),
        lambda: mapacc.sample("map_a.tif", size=400),
        lambda: mapacc.batch(["map_a.tif", "map_b.tif"], "points.csv"),
        lambda: mapacc.compare(["map_a.tif", "map_b.tif"], "points.csv", design="random"),
        lambda: mapacc.change(["map_b.tif", "map_b_later.tif"], ["truth.tif", "truth_later.tif"]),
        lambda: mapacc.scores("scores.csv", design="random"),
        lambda: mapacc.continuous("height_plots.csv", field="measured", map_field="mapped"),
    ],
)
def test_every_key_of_every_result_can_be_reached(call):
    def visit(record):
        for key, stored in record.to_dict().items():
            value = getattr(record, key)
            if isinstance(value, pandas.DataFrame):
                assert len(value) == len(stored if isinstance(stored, list) else next(iter(stored.values())))
            if key == "per_class" and stored:
                visit(record.of_class(value.index[0]))
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, mapacc.Record):
                    assert repr(each)
                    visit(each)

    found = call()
    visit(found)
    assert not re.search(r"--[a-z]", repr(found))


def test_saving_is_as_safe_as_the_command():
    Path("counts.csv").write_text(",a,b\na,4,1\nb,2,5\n")
    found = mapacc.matrix("counts.csv")
    run("matrix", "counts.csv", "-o", "expected.json", "-o", "expected.csv")
    for extension in ("json", "csv"):
        found.save(Path(f"own.{extension}"))
        assert Path(f"own.{extension}").read_bytes() == Path(f"expected.{extension}").read_bytes()
    with pytest.raises(mapacc.Error, match="overwrite=True"):
        found.save("own.json")
    with pytest.raises(mapacc.Error, match="input"):
        found.save("counts.csv", overwrite=True)
    found.save("own.json", overwrite=True, format="xlsx")
    assert Path("own.json").read_bytes().startswith(b"PK") and Path("counts.csv").read_text().startswith(
        ",a,b"
    )


def test_a_notebook_shows_the_page_and_names_stay_text():
    found = mapacc.assess(*pair(1, (40, 40)), legend=NAMES | {1: ('"><script>', "#102030")}, picture=True)
    frame = found._repr_html_()
    assert frame.count("<") == 2 and "allow-same-origin" not in frame
    page = html.unescape(re.search('srcdoc="([^"]*)"', frame)[1])
    assert page == found.render("html") and "data:image/png" in page and '"><script>' not in page


def test_a_result_holds_no_input_and_can_be_pickled():
    prediction, truth = pair(1, (40, 40))
    found, held = mapacc.assess(prediction, truth), weakref.ref(prediction)
    del prediction
    assert held() is None
    again = pickle.loads(pickle.dumps(found))
    assert again.matrix.equals(found.matrix) and again.to_frame().equals(found.to_frame()) and repr(again)
    with pytest.raises(mapacc.UsageError, match="pickled"):
        again.save("report.html")


def test_a_plan_does_not_draw_from_a_map_that_has_changed():
    pixels = pair(1, (100, 100))[0]
    plan = mapacc.sample(pixels, **UTM, size=300)
    pixels[pixels == 5] = 4
    with pytest.raises(mapacc.Error, match="has changed"):
        plan.points


def test_warnings_are_pythons_and_spell_keywords():
    with pytest.warns(mapacc.Note, match="field= chooses another") as caught:
        found = mapacc.assess("map_a.tif", "reference.gpkg")
    assert (
        caught[0].filename == __file__ and caught[0].message.code == found.warnings[0].code == "field_chosen"
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert mapacc.assess("map_a.tif", "reference.gpkg", quiet=True).warnings


def test_a_doubt_tells_the_keywords_that_settle_it():
    prediction, truth = pair(1, (60, 60))
    truth[:20] = 255
    with pytest.raises(mapacc.Doubt) as caught:
        mapacc.assess(prediction, truth)
    message, codes = str(caught.value), pickle.loads(pickle.dumps(caught.value)).codes
    assert "reference_nodata=255" in message and f'accept="{codes[0]}"' in message and "--" not in message
    assert mapacc.assess(prediction, truth, accept=codes).reference.used == 3600


def test_a_missed_gate_and_a_failed_map_raise_with_the_result():
    with pytest.raises(mapacc.GateMissed) as missed:
        of_counts(require="sample.overall_accuracy>=0.9", output="result.json")
    assert missed.value.result.gates.met.tolist() == [False] and Path("result.json").exists()
    with pytest.raises(mapacc.MapsFailed, match="band=") as failed:
        mapacc.batch([np.ones((2, 3, 3)), np.ones((3, 3))], np.ones((3, 3)))
    assert failed.value.result.results[1].sample.overall_accuracy.value == 1


@pytest.mark.parametrize(
    "options, kind, message",
    [
        ({"prior": "equal"}, TypeError, "Did you mean priors="),
        ({"size": 3}, TypeError, "It is for: sample"),
        ({"priors": [0.5, 0.5]}, TypeError, "takes a dict"),
        ({"overwrite": "no"}, TypeError, "True or False"),
        ({"output": io.StringIO()}, TypeError, "takes no StringIO"),
        ({"confidence": [0.9, 0.95]}, TypeError, "takes no list"),
        ({"recode_map": {"water": math.nan}}, ValueError, "is not a pair"),
        ({"priors": {}}, mapacc.UsageError, "priors= has an empty value"),
        ({"design": "odd"}, ValueError, "design= takes one of"),
        ({"legend": "https://127.0.0.1:1\0"}, ValueError, "null character"),
    ],
)
def test_mistaken_keywords(options, kind, message):
    with pytest.raises(kind, match=message):
        of_counts(**options)
