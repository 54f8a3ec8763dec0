"""What a reviewer does with a page: reads it on a phone or in the dark, prints, sorts, copies and saves."""

import base64
import csv
import html
import io
import re
import shutil
import subprocess
import time
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import browser
import pytest
from crowded import CYRILLIC, EVERY_KIND, WORLDCOVER, arguments
from examples import EXAMPLES
from support import needs, run

pytestmark = pytest.mark.slow

FAULTS = (Path(__file__).parent / "page_faults.js").read_text()
A4_PIXELS = 703  # Between its margins.
CLIPBOARD = """
const done = arguments[0];
const read = item => ["text/plain", "text/html"].map(async type => (await item.getType(type)).text());
navigator.clipboard.read().then(([item]) => Promise.all(read(item))).then(done);
"""
# The headings above each column of the first row, as a word processor lays the table out.
HEADINGS_ABOVE = """
document.body.innerHTML = arguments[0];
const over = (heading, cell) => {
  const [a, b] = [heading, cell].map(each => each.getBoundingClientRect());
  return a.left < (b.left + b.right) / 2 && (b.left + b.right) / 2 < a.right;
};
const headings = [...document.querySelectorAll("thead th")];
return [...document.querySelector("tbody tr").cells].map(cell =>
    headings.filter(heading => over(heading, cell)).map(th => th.textContent));
"""


@pytest.fixture(scope="module")
def chromium():
    driver = browser.start()
    permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"]
    driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": permissions})
    yield driver
    driver.quit()


def show(chromium, args):
    run(*args, "-o", "report.html")
    browser.emulate(chromium)
    chromium.get(Path("report.html").resolve().as_uri())


def press(chromium, section, button):
    chromium.find_element(
        "xpath", f"//section[starts-with(h2, '{section}')]//button[text()='{button}']"
    ).click()


def clipboard(chromium):
    """As a spreadsheet reads the text, and the HTML."""
    text, markup = chromium.execute_async_script(CLIPBOARD)
    return list(csv.reader(io.StringIO(text), delimiter="\t")), markup


def column(chromium, section, position, part="scroll"):
    path = (
        f"//section[starts-with(h2, '{section}')]//div[@class='{part}']/table[1]/tbody/tr/*[{position + 1}]"
    )
    return [cell.get_attribute("textContent") for cell in chromium.find_elements("xpath", path)]


@pytest.mark.parametrize("name", EVERY_KIND)
def test_every_page_can_be_read_anywhere(chromium, name):
    show(chromium, arguments(name))
    views = [{"dark": True}, {"width": 390}, {"width": A4_PIXELS, "media": "print", "dark": True}]
    if name == "stratified":
        views += [{"width": 720}, {"dark": True, "high_contrast": True}]
    for view in views:
        browser.emulate(chromium, **view)
        assert chromium.execute_script(FAULTS, 9.3, "media" in view) == [], view  # 7 points
    count = "return document.querySelectorAll(arguments[0]).length"
    assert chromium.execute_script(count, ".tool") == chromium.execute_script(count, ".table, figure") > 0
    assert chromium.get_log("browser") == []


@pytest.mark.parametrize("name, section", [("all", "Accuracy by class"), ("areas by zone", "Area by zone")])
def test_a_printed_page_has_every_column_at_its_size(chromium, name, section):
    needs("browser", shutil.which("pdftotext"), "pdftotext is missing")
    show(chromium, arguments(name))
    cells = chromium.find_element("xpath", f"//section[starts-with(h2, '{section}')]//table").text.split()
    pdf = chromium.execute_cdp_cmd("Page.printToPDF", {"paperWidth": 8.27, "paperHeight": 11.69})["data"]
    Path("report.pdf").write_bytes(base64.b64decode(pdf))
    boxes = subprocess.check_output(["pdftotext", "-bbox", "report.pdf", "-"], encoding="utf-8")
    words = re.findall(r'yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>', boxes)
    printed = {unicodedata.normalize("NFKC", html.unescape(word[3])) for word in words}  # Without ligatures.
    assert len(cells) > 150 and set(cells) - printed == set()
    assert min(float(bottom) - float(top) for top, _, bottom, _ in words) > 8
    assert max(float(right) for _, right, _, _ in words) < 565


def test_a_copied_matrix_has_whole_numbers_under_class_names(chromium):
    show(chromium, arguments("worldcover"))
    press(chromium, "Error matrix", "Copy table")
    rows, markup = clipboard(chromium)
    assert rows[0] == ["Map \\ Reference", *WORLDCOVER, "Total", "User's accuracy: Sample"]
    assert rows[1] == ["Tree cover", "112,345", *(f"12,{n}" for n in range(346, 353)), "198,788", "56.5%"]
    assert rows[-1][:2] == ["Producer's accuracy: Sample", "56.5%"] and len(rows) == 11
    assert chromium.execute_script(HEADINGS_ABOVE, markup)[1:9] == [["Reference", n] for n in WORLDCOVER]


@pytest.mark.parametrize("by_hand", [False, True])
def test_copied_areas_have_their_headings_and_unit(chromium, by_hand):
    show(chromium, EXAMPLES["stratified"])
    if by_hand:
        table = chromium.find_element("xpath", "//section[h2='Area, in ha']//table")
        cells = table.find_elements("css selector", "th, td")
        mouse = pytest.importorskip("selenium.webdriver").ActionChains(chromium, duration=0)
        chromium.execute_script("arguments[0].scrollIntoView({block: 'center'})", table)
        mouse.drag_and_drop(cells[0], cells[-1]).key_down("\ue009").send_keys("c").key_up("\ue009").perform()
    else:
        press(chromium, "Area", "Copy table")
    rows, markup = clipboard(chromium)
    adjusted = [["Error-adjusted", title] for title in ("Area (ha)", "95% Wald limits", "Share")]
    assert chromium.execute_script(HEADINGS_ABOVE, markup) == [["Class"], ["Mapped (ha)"], *adjusted]
    assert rows[0] == ["Class", "Mapped (ha)", *map(": ".join, adjusted)]
    assert [len(row) for row in rows] == [5] * 7 and "Area, in ha</caption>" in markup


def test_copied_names_stay_text_also_from_a_notebooks_frame(chromium):
    names = ["=1+1", "@a", '"b', "<i>c</i>"]
    with open("labels.csv", "w", newline="") as file:
        csv.writer(file).writerows([("map", "reference"), *zip(names, names)])
    page = run("labels", "labels.csv", "--format", "html").stdout
    Path("notebook.html").write_text(
        f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(page)}"></iframe>', "utf-8"
    )
    chromium.get(Path("notebook.html").resolve().as_uri())
    chromium.switch_to.frame(0)
    press(chromium, "Accuracy by class", "Copy table")
    chromium.switch_to.default_content()
    chromium.execute_script("window.focus()")
    rows, markup = clipboard(chromium)
    assert {row[0] for row in rows[1:]} == {"\xa0=1+1", "\xa0@a", '\xa0"b', "<i>c</i>"}
    assert "<i>" not in markup and ">=1+1" not in markup


def test_scores_and_ranges_sort_as_numbers(chromium):
    values = [-20.5, -3, 0.05, 0.25, 0.5, 2, 11, 100]
    Path("scores.csv").write_text(
        "class,a,b\n" + "".join(f"{c},{v},{-v}\n" for c, v in zip("bbababaa", values))
    )
    show(chromium, ["scores", "scores.csv", "--design", "random", "--all"])
    labels = column(chromium, "Thresholds", 0)
    for descending in (False, True):
        press(chromium, "Thresholds", "Score")
        scores = list(map(float, column(chromium, "Thresholds", 1)))
        assert scores == sorted(scores, reverse=descending) and min(scores) < 0 < max(scores)
    assert column(chromium, "Thresholds", 0, "paper") == column(chromium, "Thresholds", 0) != labels

    Path("pairs.csv").write_text("map,reference\n" + "".join(f"{v + 0.1},{v}\n" for v in values))
    show(chromium, ["continuous", "pairs.csv", "--ranges=-30,-5,0,0.25,0.5,2,10,200", "--overwrite"])
    ranges = column(chromium, "Errors by", 0)
    for expected in (ranges, ranges[::-1]):
        press(chromium, "Errors by", "Reference")
        assert column(chromium, "Errors by", 0) == expected
    assert [float(label.split()[0]) for label in ranges] == [-30, -5, 0, 0.25, 0.5, 2, 10]


def test_a_saved_chart_stands_alone_and_tells_long_names_apart(chromium):
    show(chromium, arguments("cyrillic"))
    browser.emulate(chromium, width=390, dark=True)
    chromium.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(Path.cwd())}
    )
    for section in ("Area", "Where the map is wrong"):
        press(chromium, section, "Save as SVG")
    for _ in range(300):
        if len(files := sorted(Path().glob("*.svg"))) == 2:
            break
        time.sleep(0.1)
    chart, picture = (ElementTree.parse(file).getroot() for file in files)
    titles = [f"{code} {name}" for code, name in enumerate(CYRILLIC, 1)]
    assert [" ".join(label.itertext()) for label in chart.iterfind(".//*[@class='label']")] == titles
    texts = {text.text: text.get("fill") for text in chart.iterfind(".//{*}text")}
    assert texts["Area, in ha"] == texts["Mapped"] == "rgb(27, 37, 48)" and chart[0].get("fill") == "#fff"
    assert set(titles) <= set(picture.itertext())
    assert picture.find(".//{*}image").get("{http://www.w3.org/1999/xlink}href").startswith("data:image/png")
