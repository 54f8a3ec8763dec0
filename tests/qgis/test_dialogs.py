"""The dialogs, and what they leave in the log, the message bar and the project."""

import re
from pathlib import Path
from unittest.mock import Mock

import pytest
from desktop import activate, press, settle, wait_until
from qgis.core import QgsApplication, QgsProcessingException, QgsProject
from qgis.PyQt.QtCore import QRect, QUrl
from qgis.PyQt.QtWidgets import QGroupBox, QScrollArea, QTextEdit
from scene import Log, algorithm, named, process, raster_layer, script, vector_layer

pytestmark = pytest.mark.slow

NAMES = "sample assess change compare areas continuous scores labels matrix masks comparemasks".split()


def dialog_of(name, **parameters):
    import processing

    dialog = processing.createAlgorithmDialog(f"mapacc:{name}", parameters)
    dialog.screen = lambda: Mock(availableGeometry=lambda: QRect(0, 0, 1366, 728))  # A small laptop's.
    dialog.show()
    settle()
    return dialog


def shown_table(layer):
    """The headings and the cells, as the attribute table has them."""
    names = [column.name for column in layer.attributeTableConfig().columns() if not column.hidden]
    indices = [layer.fields().indexOf(name) for name in names]

    def cell(feature, index):
        setup = layer.editorWidgetSetup(index)
        formatter = QgsApplication.fieldFormatterRegistry().fieldFormatter(setup.type())
        return formatter.representValue(layer, index, setup.config(), None, feature[index])

    rows = [[cell(feature, index) for index in indices] for feature in layer.getFeatures()]
    return [[layer.attributeDisplayName(index) for index in indices], *rows]


def test_a_run_ends_with_its_headline_and_readable_layers(plugin):
    map_layer, reference = raster_layer(names={1: "Forest", 2: "Water"}), vector_layer()
    map_layer.setName("<b>2020")
    reference.setSubsetString("fid > 0")
    dialog = dialog_of("assess", REFERENCE=reference.id(), DESIGN=1)
    dialog.runAlgorithm()
    wait_until(dialog.results)
    outputs = dialog.results()
    low, high = (outputs[f"MAP_OVERALL_ACCURACY_{end}"] for end in ["LOW", "HIGH"])
    headline = f"<b>2020: overall accuracy 75.0% (95% limits {low:.1%} to {high:.1%})."
    assert dialog.findChild(QTextEdit, "txtLog").toPlainText().strip().endswith(headline)

    message = plugin.interface.messageBar().currentItem().widget().text()
    assert headline.replace("<b>", "&lt;b&gt;") in message
    report = Path(QUrl(re.search('href="(.*?)"', message)[1]).toLocalFile())
    assert "2020" in report.name and "75.0%" in report.read_text()
    assert named("<b>2020 errors").renderer().classAttribute() == "status"
    assert shown_table(named("<b>2020 error matrix")) == [
        ["Map \\ reference", "1 Forest", "2 Water", "Total"],
        ["1 Forest", "2", "0", "2"],
        ["2 Water", "1", "1", "2"],
        ["Total", "3", "1", "4"],
    ]
    headings, forest, _ = shown_table(named("<b>2020 figures by class"))
    assert dict(zip(headings, forest))["Map: producer's (%)"] == "66.7"


@pytest.mark.parametrize("name", NAMES)
def test_a_dialog_fits_and_sets_no_option_by_itself(program, name):
    layers = [raster_layer().id(), raster_layer(name="other.tif").id()]
    needed = {"MAPS": layers, "REFERENCE": "." if "masks" in name else vector_layer().id()}
    dialog = dialog_of(name, **needed, INPUT="map.tif", PREDICTIONS=".", FIRST=".", SECOND=".")
    area = dialog.mainWidget().findChild(QScrollArea)
    settle()
    assert (area.horizontalScrollBar().maximum(), area.verticalScrollBar().maximum()) == (0, 0)
    group = dialog.findChild(QGroupBox, "grpAdvanced")
    group.setProperty("collapsed", False)
    settle()
    assert area.horizontalScrollBar().maximum() == 0 < area.verticalScrollBar().maximum()
    group.setProperty("collapsed", True)

    program(script("exit 1"))
    log = Log()
    with pytest.raises(QgsProcessingException, match="status 1"):
        process(name, log, **dialog.createProcessingParameters())
    options = set(re.findall(r" '?--([a-z-]+)", log.commands[0]))
    assert options <= set("progress output errors reference confidence specificity sensitivity pool".split())


@pytest.mark.parametrize("name", ["assess", "matrix"])
def test_the_grid_of_priors_lists_the_classes(name):
    raster_layer(names={1: "Forest", 2: "Water"})
    Path("counts.csv").write_text("map\\reference,Forest,Water\nForest,2,0\nWater,1,1\n")
    dialog = dialog_of(name, REFERENCE=vector_layer().id(), INPUT="counts.csv", DESIGN=4)
    grid = dialog.mainWidget().wrappers["PRIORS"].open_grid()
    wait_until(lambda: grid.table.item(1, 0))
    assert "Water" in [grid.table.item(1, column).text() for column in (0, 1)]
    activate(grid)
    press("90", "Down", "10", "Down")
    grid.accept()
    dialog.runAlgorithm()
    wait_until(dialog.results)
    assert dialog.results()["MAP_OVERALL_ACCURACY"] == pytest.approx(0.9 * 2 / 3 + 0.1)


def test_the_points_file_follows_the_map_until_it_is_chosen():
    first, second = raster_layer(), raster_layer(name="other.tif")
    Path("project").mkdir()
    QgsProject.instance().setFileName(str(Path("project/a.qgz").absolute()))
    dialog = dialog_of("sample", MAP=first.id())

    def file_after(**parameters):
        dialog.setParameters(parameters)
        return Path(dialog.createProcessingParameters()["POINTS"].sink.staticValue()).relative_to(Path.cwd())

    assert file_after() == Path("project/map_sample.gpkg")
    assert file_after(MAP=second.id()) == Path("project/other_sample.gpkg")
    assert (
        file_after(POINTS=str(Path("own.gpkg").absolute())) == file_after(MAP=first.id()) == Path("own.gpkg")
    )


def test_the_menu_and_the_help_have_every_algorithm(plugin):
    (entry,) = plugin.interface.rasterMenu().actions()
    titles = [action.text() for action in entry.menu().actions()]
    assert {one.name() for one in plugin.provider.algorithms()} == set(NAMES)
    for one in map(algorithm, NAMES):
        address = QUrl(one.helpUrl())
        assert f'id="{address.fragment()}">{one.displayName()}' in Path(address.toLocalFile()).read_text()
        assert f"{one.displayName()}…" in titles
    assert {"Label a sample", "Help"} <= set(titles)
