"""Sequences and data frames."""

import collections

import geopandas
import mapacc
import numpy as np
import pandas
import pytest
from in_memory import UTM, cells, counted, figures, pair
from shapely.geometry import Point, box

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")

FORMS = [
    list,
    np.array,
    lambda values: np.array(values, "f4"),
    lambda values: np.array(values, object),
    lambda values: [str(value) for value in values],
    pandas.Series,
    lambda values: pandas.Series(values, dtype="Int16"),
    lambda values: pandas.Series(values, dtype="category"),
    lambda values: pandas.Series(values).astype("string"),
    lambda values: pandas.Index(values),
]


@pytest.mark.parametrize("form", FORMS)
def test_classes_in_any_sequence(form):
    prediction, truth = pair(1, 200)
    assert cells(mapacc.labels(map=form(prediction.tolist()), reference=truth)) == counted(prediction, truth)


@pytest.mark.parametrize(
    "values",
    [
        [1, None, 2],
        [1, np.nan, 2],
        ["1", np.nan, "2"],
        np.ma.array([1, 9, 2], mask=[0, 1, 0]),
        pandas.Series([1, None, 2], dtype="Int64"),
        pandas.Series([1, None, 2], dtype="category"),
        pandas.Series(["1", None, "2"], dtype="string"),
        pandas.Series(["1", pandas.NA, 2.0]),
    ],
)
def test_a_missing_class_is_none(values):
    found = mapacc.labels(map=[1, 1, 2], reference=values)
    assert cells(found) == {(1, 1): 1, (2, 2): 1} and found.reference.excluded == {"unlabelled": 1}


def test_sequences_cannot_be_swapped_or_misaligned():
    with pytest.raises(TypeError):
        mapacc.labels([1, 2], [1, 2])
    with pytest.raises(TypeError, match="by keyword"):
        mapacc.labels(np.array([1, 2]))
    with pytest.raises(mapacc.Error, match="3 values for 2"):
        mapacc.labels(map=[1, 2, 1], reference=[1, 2])
    with pytest.raises(mapacc.UsageError, match="different indices"):
        mapacc.labels(map=pandas.Series([1, 2]), reference=pandas.Series([2, 1], [1, 0]))


def test_weights_and_large_ids_as_sequences():
    prediction, truth = pair(2, 60)
    weights, sites = np.random.default_rng(2).uniform(1, 9, 60), np.arange(60) // 3
    found = mapacc.labels(map=prediction, reference=truth, weight_field=weights, cluster_field=sites)
    assert found.map.overall_accuracy.value == pytest.approx(np.average(prediction == truth, weights=weights))
    for ids in (sites + 2**60, sites.astype("u8") + np.uint64(2**63)):
        other = mapacc.labels(map=prediction, reference=truth, weight_field=weights, cluster_field=ids)
        assert other.map.overall_accuracy == found.map.overall_accuracy


def test_names_in_pairs_stay_whole():
    names = ['a,"b"', "c=d;e"]
    found = mapacc.labels(
        map=[*names, names[0]], reference=[*names, names[1]], priors=dict(zip(names, [1, 3]))
    )
    assert found.map.overall_accuracy.value == pytest.approx(0.25 * 1 + 0.75 * 0.5)


def test_a_crosstab_is_read_by_the_names_of_its_axes():
    prediction, truth = (
        pandas.Series(side - 1, name=name) for side, name in zip(pair(3, 300), ("predicted", "truth"))
    )
    for table in (pandas.crosstab(prediction, truth), pandas.crosstab(truth, prediction, margins=True)):
        assert cells(mapacc.matrix(table)) == counted(prediction, truth)
    for bare in (np.eye(2) + 3, pandas.DataFrame(np.eye(2) + 3)):
        with pytest.raises(mapacc.Error, match='rows="reference"'):
            mapacc.matrix(bare)


def test_scores_as_scikit_learn_gives_them():
    table = pandas.read_csv("scores.csv")
    classes = list(table.columns[1:-1])
    found = mapacc.scores(table[classes].to_numpy(), table["class"].tolist(), classes=classes)
    assert found.to_dict()["sample"] == mapacc.scores("scores.csv").to_dict()["sample"]


def test_geometries_that_are_missing_or_mixed():
    shapes = [Point(500005, 3999995), box(500010, 3999980, 500030, 4000000), None, Point()]
    plots = geopandas.GeoDataFrame(
        {"class": [1, 2, 1, 1], "notes": [[1], {}, None, "x"]}, geometry=shapes, crs=32633
    )
    for layer in (plots, plots.to_crs(4326), plots.rename_geometry("shape").set_index("class")):
        found = mapacc.assess([[1, 2, 2], [1, 2, 1]], layer, **UTM)
        assert cells(found) == {(1, 1): 1, (2, 2): 3, (1, 2): 1} and found.reference.excluded == {
            "no_geometry": 2
        }


def test_a_condition_sees_numbers_texts_and_dates():
    prediction, truth = pair(4, 90)
    days = pandas.date_range("2020-01-01", periods=90)
    table = pandas.DataFrame(
        {"map": prediction, "class": truth, "n": range(90), "day": days, "ok": truth > 1}
    )
    for where, kept in [
        ("n >= 10", table.n >= 10),
        ("day <= '2020-02-01'", days <= "2020-02-01"),
        ("ok = 1", table.ok),
    ]:
        found = mapacc.labels(table, where=where, accept=list(mapacc._core.doubt_codes))
        assert cells(found) == collections.Counter(zip(prediction[kept], truth[kept]))


def test_a_map_of_polygons():
    plots = geopandas.read_file("reference.gpkg")
    options = {"map_field": "class", "pixel_size": 10}
    assert (
        figures(mapacc.areas(plots, **options))["per_class"]
        == figures(mapacc.areas("reference.gpkg", **options))["per_class"]
    )


def test_the_numbers_that_a_frame_shows_are_its_classes():
    counts = np.array([[50, 3, 2], [5, 30, 5], [1, 4, 10]])
    plain = pandas.DataFrame(counts)
    for table in (
        plain,
        plain.iloc[::-1, ::-1],
        plain.loc[[0, 2], [0, 2]],
        pandas.DataFrame(counts, range(2, 5), range(2, 5)),
    ):
        assert cells(mapacc.matrix(table, rows="map")) == table.stack().to_dict()
