"""The HTML reports, as a browser shows them."""

import base64
import json
from pathlib import Path

import browser
import gis
import numpy as np
import pytest
from examples import AWKWARD_NAMES, EXAMPLES, example, many_classes
from osgeo import gdal
from support import run, windows_lacks

pytestmark = pytest.mark.slow

TABLES = """
const read = cell => ({text: cell.textContent, ...Object.fromEntries(
    Object.entries(cell.dataset).map(([key, value]) => [key, Number(value)]))});
const tables = {};
for (const section of document.querySelectorAll("section")) {
  const rows = [...section.querySelectorAll(".scroll tbody tr, .card")];
  tables[section.querySelector("h2")?.textContent ?? ""] =
      rows.map(row => [...row.querySelectorAll("th, td, dt, b, [data-low]")].map(read));
}
return tables;
"""


@pytest.fixture(scope="module")
def chromium():
    driver = browser.start()
    yield driver
    driver.quit()


def show(chromium, *args):
    """Opens the page of a run, checks what holds for every page, and gives the run's JSON."""
    run(*args, "-o", "report.html", "-o", "result.json", "--overwrite")
    address = Path("report.html").resolve().as_uri()
    chromium.get_log("performance")
    chromium.get(address)
    assert chromium.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in chromium.get_log("performance")]
    requests = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    assert {url for url in requests if not url.startswith("data:")} == {address}
    return json.loads(Path("result.json").read_text())


def numbers_in(value):
    if isinstance(value, (dict, list)):
        return {
            n for part in (value.values() if isinstance(value, dict) else value) for n in numbers_in(part)
        }
    return {value} if isinstance(value, (int, float)) else set()


def check_assessment(chromium, found):
    tables = chromium.execute_script(TABLES)
    accuracy = (found["map"] or found["sample"])["overall_accuracy"]
    card = tables[""][0]
    assert (card[0]["text"], card[1]["text"]) == ("Overall accuracy", f"{100 * accuracy['value']:.1f}%")
    assert (card[1]["value"], card[-1]["value"]) == (
        accuracy["value"],
        found["sample"]["overall_accuracy"]["value"],
    )
    if "low" in accuracy:
        assert (card[2]["low"], card[2]["high"]) == (accuracy["low"], accuracy["high"])
    for title, rows in tables.items():
        if title.startswith("Error matrix"):
            expected = found["map" if "share" in title else "sample"]["matrix"]
            assert [[cell["value"] for cell in row[1 : len(rows) + 1]] for row in rows] == expected
    parts = [part for part in (found["sample"], found["map"]) if part]
    for i, row in enumerate(tables["Accuracy by class"]):
        assert [cell.get("value") for cell in row[1:] if "value" in cell or cell["text"] == "-"] == [
            part["per_class"][i][key]["value"]
            for key in ("users_accuracy", "producers_accuracy")
            for part in parts
        ] + [parts[-1]["per_class"][i][key]["value"] for key in ("f1", "iou")]


def pictures(chromium):
    """The colour of each pixel of each picture, as RGBA."""
    found = []
    for address in chromium.execute_script(
        "return [...document.querySelectorAll('image')].map(i => i.href.baseVal)"
    ):
        Path("picture.png").write_bytes(base64.b64decode(address.split(",")[1], validate=True))
        found.append(
            np.dstack(gdal.Translate("", "picture.png", format="MEM", rgbExpand="rgba").ReadAsArray())
        )
    return found


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_command_has_a_page_with_its_figures(chromium, name):
    found = show(chromium, *example(name))
    assert chromium.execute_script("return document.querySelectorAll('figure > svg').length") > 0
    cells = [cell for rows in chromium.execute_script(TABLES).values() for row in rows for cell in row]
    known = numbers_in(found)
    assert {cell[key] for cell in cells for key in ("low", "high") if key in cell} <= known
    # The others are totals and shares that the page works out.
    values = [cell["value"] for cell in cells if "value" in cell]
    assert sum(value in known for value in values) > len(values) / 2
    if "gates" in found:
        check_assessment(chromium, found)


@pytest.mark.parametrize("classes", [2, 40])
def test_few_and_many_classes_have_their_figures(chromium, classes):
    mapped, truth, points = many_classes(".", classes)
    check_assessment(chromium, show(chromium, "assess", mapped, points, "--design", "stratified"))
    check_assessment(chromium, show(chromium, "assess", mapped, truth))


def test_published_figures_are_on_the_page(chromium, real_data):
    tinigua = real_data / "tinigua"
    found = show(
        chromium,
        "assess",
        tinigua / "map.tif",
        tinigua / "stratified_labelled.csv",
        "--reference-crs",
        "EPSG:32618",
        "--design",
        "stratified",
    )
    check_assessment(chromium, found)
    text = chromium.execute_script("return document.body.innerText")
    assert all(figure in text for figure in ("91.4%", "138,437", "5,829", "70,546"))


@windows_lacks("< in the name of a file")
def test_names_stay_text(chromium):
    mapped, _, points = many_classes(".", len(AWKWARD_NAMES), AWKWARD_NAMES)
    show(
        chromium,
        "assess",
        mapped.rename("<i>&amp;.tif"),
        points,
        "--design",
        "stratified",
        "--legend",
        legend_of(AWKWARD_NAMES),
    )
    titles = [f"{code} {name}" for code, name in enumerate(AWKWARD_NAMES, 1)]
    assert chromium.title == "Accuracy of <i>&amp;.tif"
    assert [row[0]["text"] for row in chromium.execute_script(TABLES)["Accuracy by class"]] == titles
    assert (
        chromium.execute_script(
            "return [...document.querySelectorAll('.picture li')].map(e => e.textContent)"
        )[2:]
        == titles
    )
    assert (
        chromium.execute_script("return document.querySelectorAll('i, script, b:not([data-value])').length")
        == 1
    )


def legend_of(names):
    quoted = ['"' + name.replace('"', '""') + '"' for name in names]
    Path("legend.csv").write_text(
        "code,name\n" + "".join(f"{i},{name}\n" for i, name in enumerate(quoted, 1)), "utf-8"
    )
    return "legend.csv"


def test_a_batch_sorts_by_any_column(chromium):
    found = show(chromium, *EXAMPLES["batch"])
    ranked = [
        entry["name"]
        for entry in sorted(found["results"], key=lambda e: e["map"]["overall_accuracy"]["value"])
    ]
    button = chromium.find_elements("xpath", "//button[text()='Accuracy']")[-1]
    for expected in (ranked, ranked[::-1]):
        button.click()
        assert [row[0]["text"] for row in chromium.execute_script(TABLES)[""]] == expected


def test_the_picture_has_the_maps_own_pixels_and_its_errors(chromium):
    mapped = gis.patchy(5, 2160, 1080, 2, 1) * 4  # Averaging these 4s and 8s would give other classes.
    truth = mapped.copy()
    truth[:540, :720] = 12 - truth[:540, :720]
    gis.raster("map.tif", mapped)
    gis.raster("truth.tif", truth)
    gdal.Open("map.tif", gdal.GA_Update).BuildOverviews("AVERAGE", [3])
    Path("legend.csv").write_text("code,name,colour\n4,a,#102030\n8,b,#a0b0c0\n")
    show(chromium, "assess", "map.tif", "truth.tif", "--legend", "legend.csv")
    classes, errors = pictures(chromium)
    assert (classes[..., 0] == np.where(mapped[1::3, 1::3] == 4, 0x10, 0xA0)).all()
    assert ((errors != errors[-1, -1]).any(axis=2) == (mapped != truth)[::3, ::3]).all()


def test_marks_lie_on_their_features_with_north_up(chromium):
    south_up = (500000.0, 10.0, 0.0, 5000000.0, 0.0, 10.0)
    gis.raster("map.tif", [[1] * 4, [1] * 4, [1] * 4, [1, 1, 1, 9]], south_up, nodata=9)
    gis.vector(Path("points.gpkg"), [(gis.point(0, 0, south_up), 2), (gis.point(2, 3, south_up), 1)])
    show(chromium, "assess", "map.tif", "points.gpkg")
    assert np.argwhere(pictures(chromium)[0][..., 3] == 0).tolist() == [[0, 3]]
    centres = chromium.execute_script(
        "return [...document.querySelectorAll('.picture > svg > .mark')].map(mark => {"
        "const box = mark.getBBox(); return [box.x + box.width / 2, box.y + box.height / 2]})"
    )
    assert np.array(centres) / 640 == pytest.approx(np.array([[2.5, 0.5], [0.5, 3.5]]) / 4, abs=1e-3)


def test_many_points_do_not_swell_the_page(chromium):
    gis.raster("map.tif", gis.patchy(6, 500, 500))
    random = np.random.default_rng(7)
    table = np.column_stack(
        [random.uniform(0, 5000, (100_000, 2)) + (500000, 4995000), random.integers(1, 5, 100_000)]
    )
    np.savetxt("points.csv", table, "%.3f,%.3f,%d", header="x,y,class", comments="")
    show(chromium, "assess", "map.tif", "points.csv", "--reference-crs", "map")
    assert len(pictures(chromium)) == 2
    assert Path("report.html").stat().st_size < 200_000
