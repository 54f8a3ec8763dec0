"""Each function against its command."""

import inspect
import json
import shlex
from pathlib import Path

import geopandas
import mapacc
import pandas
import pytest
import rasterio
import rioxarray
from in_memory import NAMES, figures, read
from support import result, run
from tiled import assert_same_result

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")
MAPS = ["map_a.tif", "map_b.tif"]
DATES = ["map_b.tif", "map_b_later.tif"]
PRIORS = {"Forest": 5, "Cropland": 2.5, "Grassland": 1, "Wetland": 1, "Built-up": 0.25, "Water": 1e-05}

CALLS = {
    "assess map_a.tif reference.gpkg --priors priors.csv": lambda: mapacc.assess(
        Path("map_a.tif"), "reference.gpkg", priors=Path("priors.csv")
    ),
    "assess map_a.tif reference.gpkg --priors "
    + ",".join(f"{k}={v}" for k, v in PRIORS.items()): (
        lambda: mapacc.assess("map_a.tif", "reference.gpkg", priors=PRIORS)
    ),
    "assess map_a.tif points.csv --design random --ignore 4 --ignore Water --map-nodata 0,255 "
    "--confidence 0.9 --recode-map 2=3 --recode-reference 2=3 --zones provinces.geojson "
    "--zone-field province --threads 1": lambda: mapacc.assess(
        "map_a.tif",
        "points.csv",
        design="random",
        ignore=[4, "Water"],
        map_nodata=(0, 255),
        confidence=0.9,
        recode_map={2: 3},
        recode_reference={2: 3},
        zones="provinces.geojson",
        zone_field="province",
        threads=1,
        aoi=None,
    ),
    "matrix matrix.csv --priors equal": lambda: mapacc.matrix("matrix.csv", priors="equal"),
    "labels labels.csv --design random": lambda: mapacc.labels("labels.csv", design="random"),
    "areas map_b.tif map_b_later.tif --area-unit km2": lambda: mapacc.areas(*DATES, area_unit="km2"),
    "sample map_a.tif --size 300 --buffer Water=2": lambda: mapacc.sample(
        "map_a.tif", size=300, buffer={"Water": 2}
    ),
    "batch map_a.tif map_b.tif --reference reference.gpkg": lambda: mapacc.batch(MAPS, "reference.gpkg"),
    "batch map_a.tif --reference points.csv --pool": lambda: mapacc.batch(
        iter(MAPS[:1]), "points.csv", pool=True
    ),
    "compare map_a.tif map_b.tif --reference points.csv --design random": lambda: mapacc.compare(
        MAPS, "points.csv", design="random"
    ),
    "compare matrix.csv matrix.csv": lambda: mapacc.compare(["matrix.csv"] * 2),
    "change map_b.tif map_b_later.tif "
    "--reference truth.tif --reference truth_later.tif": lambda: mapacc.change(
        DATES, ["truth.tif", "truth_later.tif"]
    ),
    "scores scores.csv --hits 1,3": lambda: mapacc.scores("scores.csv", hits=[1, 3]),
    "scores probabilities.tif points.csv": lambda: mapacc.scores("probabilities.tif", "points.csv"),
    "continuous height_map.tif height_plots.csv --field measured --ranges 0,10,20": lambda: mapacc.continuous(
        "height_map.tif", "height_plots.csv", field="measured", ranges=[0, 10, 20.0]
    ),
}


@pytest.mark.parametrize("line", CALLS)
def test_a_function_gives_the_json_and_the_csv_of_its_command(line):
    found = CALLS[line]()
    run(
        *shlex.split(line),
        "-o",
        "expected.json",
        *([] if line.startswith("sample") else ["-o", "expected.csv"]),
    )
    assert found.to_dict() == json.loads(Path("expected.json").read_text())
    if not line.startswith("sample"):
        assert found.render("csv") == Path("expected.csv").read_text()


def test_partials_merge_as_by_the_command():
    mapacc.assess("map_a.tif", "points.csv", design="stratified", partial="own.json")
    run("assess", "map_a.tif", "points.csv", "--design", "stratified", "--partial", "other.json")
    assert Path("own.json").read_bytes() == Path("other.json").read_bytes()
    assert mapacc.merge(["own.json"]).to_dict() == result("merge", "own.json")


def test_every_command_is_a_function_with_all_its_options():
    for name, command in mapacc._core.commands.items():
        function = getattr(mapacc, name)
        for option in command.options():
            keyword = option.name.replace("-", "_")
            assert (keyword in inspect.signature(function).parameters) == (keyword != "help")
        assert "--" not in function.__doc__


def test_a_map_in_any_form_gives_the_same():
    expected = figures(result("assess", "map_a.tif", "reference.gpkg", "--design", "stratified"))
    plots = geopandas.read_file("reference.gpkg")
    pixels, facts = read("map_a.tif")
    with rasterio.open("map_a.tif") as file, rasterio.vrt.WarpedVRT(file) as warped:
        assert figures(mapacc.assess(file, plots, design="stratified")) == expected
        others = [
            mapacc.Raster(pixels, **facts),
            mapacc.Raster(
                file.read(1, masked=True), transform=file.transform.to_gdal(), crs=file.crs.to_epsg()
            ),
            mapacc.Raster(pixels, **facts | {"transform": file.transform[:6]}),
            warped,
            *(rioxarray.open_rasterio("map_a.tif", **how) for how in ({}, {"masked": True}, {"chunks": 300})),
        ]
        for other in others:
            assert figures(mapacc.assess(other, plots, design="stratified", legend=NAMES)) == expected
    assert figures(mapacc.assess(pixels, plots, **facts, design="stratified", legend=NAMES)) == expected


def test_options_take_data_in_memory():
    provinces, plots = geopandas.read_file("provinces.geojson"), geopandas.read_file("reference.gpkg")
    provinces[:2].to_file("aoi.gpkg")
    plots[::3].to_file("training.gpkg")
    files = {
        "zones": "provinces.geojson",
        "aoi": "aoi.gpkg",
        "training": "training.gpkg",
        "strata": "map_b.tif",
    }
    expected = mapacc.assess("map_a.tif", "points.csv", **files, zone_field="province").to_dict()
    pixels, facts = read("map_b.tif")
    held = {
        "zones": provinces,
        "aoi": provinces.geometry[:2],
        "training": plots[::3],
        "strata": mapacc.Raster(pixels, **facts),
    }
    found = mapacc.assess("map_a.tif", pandas.read_csv("points.csv"), **held, zone_field="province").to_dict()
    for stratum in [
        *expected["map"]["strata"],
        *found["map"]["strata"],
        *expected["wide_limits"],
        *found["wide_limits"],
    ]:
        stratum.pop("name", None), stratum.pop("stratum", None)
    for part in ("map", "zones", "reference"):
        assert found[part] == expected[part]


def test_tables_in_memory_give_what_their_files_do():
    def same(found, *line):
        assert figures(found) == figures(result(*line))

    table = pandas.read_csv("labels.csv")
    same(mapacc.labels(table), "labels", "labels.csv")
    same(mapacc.labels([table[:100], table[100:].astype("category")]), "labels", "labels.csv")
    priors = pandas.read_csv("priors.csv")
    for matrix in (pandas.read_csv("matrix.csv"), pandas.read_csv("matrix.csv", index_col=0)):
        same(mapacc.matrix(matrix, priors=priors), "matrix", "matrix.csv", "--priors", "priors.csv")
    same(mapacc.scores(pandas.read_csv("scores.csv")), "scores", "scores.csv")
    plots = pandas.read_csv("height_plots.csv")
    fields = {"field": "measured", "map_field": "mapped"}
    assert figures(mapacc.continuous(plots, **fields)) == figures(
        mapacc.continuous("height_plots.csv", **fields)
    )
    manifest = pandas.DataFrame({"map": MAPS, "design": ["random", None]})
    manifest.to_csv("manifest.csv", index=False)
    same(
        mapacc.batch(manifest=manifest, reference="points.csv"),
        "batch",
        "--manifest=manifest.csv",
        "--reference=points.csv",
    )


def test_scores_and_measurements_keep_their_bands_and_scale():
    for name, function, reference in [
        ("probabilities.tif", mapacc.scores, "points.csv"),
        ("height_map.tif", mapacc.continuous, "height_lidar.tif"),
    ]:
        expected = function(name, reference).to_dict()["sample"]
        with rasterio.open(name) as file, rasterio.MemoryFile(
            Path(name).read_bytes()
        ) as copy, copy.open() as held:
            assert file.profile == held.profile
            for form in (
                held,
                rioxarray.open_rasterio(name),
                rioxarray.open_rasterio(name, chunks=(2, 200, 500)),
            ):
                assert_same_result(
                    {"sample": function(form, reference).to_dict()["sample"]}, {"sample": expected}
                )


def test_bands_keep_their_classes_when_selected():
    scores = rioxarray.open_rasterio("probabilities.tif")
    for number, name in enumerate(scores.long_name, 1):
        expected = mapacc.scores("probabilities.tif", "points.csv", positive=name).of_class(name).auc
        assert (
            mapacc.scores(scores.sel(band=number), "points.csv", positive=name).of_class(name).auc == expected
        )
    whole, turned = (mapacc.scores(each, "points.csv").per_class.auc for each in (scores, scores[::-1]))
    assert whole.to_dict() == turned.to_dict()


def test_maps_in_memory_are_never_taken_for_each_other():
    (first, facts), (second, _) = map(read, MAPS)
    named = {"a": first, "b": second}
    found = mapacc.batch(named, "points.csv", **facts, legend=NAMES, design="random")
    expected = mapacc.batch(MAPS, "points.csv", design="random")
    assert [each.name for each in found.results] == ["a", "b"]
    assert [each.to_dict()["map"] for each in found.results] == [
        each.to_dict()["map"] for each in expected.results
    ]
    # A sample was drawn in the strata of one map, not of each.
    alike = [mapacc.Raster(pixels, **facts, name="same") for pixels in (first, second)]
    with pytest.raises(mapacc.UsageError, match="strata="):
        mapacc.batch(alike, "points.csv", legend=NAMES, design="stratified")


def test_a_stored_result_is_not_resumed_for_other_data():
    points = pandas.read_csv("points.csv")

    def resumed(map, reference):
        return mapacc.batch([map], reference, output_dir="done", resume=True, legend=NAMES).resumed

    assert [
        resumed("map_a.tif", points),
        resumed("map_a.tif", points.copy()),
        resumed("map_a.tif", points[1:]),
    ] == [0, 1, 0]
    pixels, facts = read("map_a.tif")
    assert [resumed(mapacc.Raster(pixels, **facts), points) for _ in range(2)] == [0, 0]


def test_partials_of_different_references_in_memory_do_not_merge():
    points, whole = pandas.read_csv("points.csv"), rioxarray.open_rasterio("map_a.tif")
    for name, tile, reference in [
        ("w", whole[..., :600], points),
        ("e", whole[..., 600:], points),
        ("x", whole[..., 600:], points[::-1]),
    ]:
        mapacc.assess(tile, reference, legend=NAMES, design="random", partial=f"{name}.json")
    assert (
        mapacc.merge(["w.json", "e.json"]).to_dict()["sample"]
        == result("assess", "map_a.tif", "points.csv", "--design=random")["sample"]
    )
    with pytest.raises(mapacc.Error, match="a different reference"):
        mapacc.merge(["w.json", "x.json"])


def test_a_sample_goes_from_an_array_to_an_assessment_without_a_file():
    pixels, facts = read("map_a.tif")
    plan = mapacc.sample(pixels, **facts, size=300)
    points = plan.points
    with rasterio.open("truth.tif") as truth:
        points["reference"] = [value[0] for value in truth.sample(zip(points.geometry.x, points.geometry.y))]
    found = mapacc.assess(pixels, points, **facts)
    assert found.map.design == "stratified" and found.map.strata.units.tolist() == plan.strata.units.tolist()
    plan.save("again.geojson")
    assert geopandas.read_file("again.geojson").to_crs(points.crs).distance(points).max() < 0.1
    more = mapacc.sample(pixels, **facts, extend=points, size=400).points
    assert len(more) == 400 and more.distance(points, align=True)[:300].max() == 0


def test_the_published_figures_of_a_real_sample(real_data):
    points = pandas.read_csv(real_data / "tinigua/stratified_labelled.csv")
    map = rioxarray.open_rasterio(real_data / "tinigua/map.tif", chunks=500)
    found = mapacc.assess(map, points, field="ref_class", reference_crs=32618, design="stratified")
    assert found.matrix.values.tolist() == [[287, 1, 25], [3, 43, 4], [11, 1, 127]]
    assert found.map.overall_accuracy.value == pytest.approx(0.91445, abs=1e-5)
    assert found.per_class.area.tolist() == pytest.approx([138436.63, 5829.38, 70545.99], abs=0.01)
