"""The labelling panel, driven by keys."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import gis
import numpy as np
import pytest
from desktop import activate, press, settle, wait_until
from osgeo import gdal
from qgis.core import QgsCoordinateReferenceSystem, QgsCoordinateTransform, QgsProject, QgsVectorLayer
from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, Qt
from qgis.PyQt.QtGui import QKeyEvent, QWheelEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QDockWidget, QLabel
from scene import column, in_project, named, process, raster_layer, set_palette, vector_layer
from support import run

pytestmark = pytest.mark.slow

# Three quarters are forest.
PIXELS = [[1] * 15 + [2] * 5] * 10
NAMES = {1: "Forest", 2: "Water"}


def is_ticked(layer):
    return QgsProject.instance().layerTreeRoot().findLayer(layer).itemVisibilityChecked()


def ready(panel):
    wait_until(panel.legend.is_complete)
    settle()
    activate(panel.window())
    return panel


def panel_on(window, *maps, name="sample.gpkg", size=6, options=()):
    """For a sample from the command line, whose maps are then chosen."""
    run("sample", *(layer.source() for layer in maps), "--size", size, "--seed", 1, "-o", name, *options)
    in_project(QgsVectorLayer(str(Path(name).absolute()), "sample"))
    settle()
    window.label(None)
    for date, layer in enumerate(maps):
        window.panel.setup.choose_map(date, layer)
    return ready(window.panel)


def saved(field="reference", name="sample.gpkg"):
    """In the order of plotid, from a copy of the files as a crash would leave them."""
    shutil.rmtree("crash", ignore_errors=True)
    Path("crash").mkdir()
    for path in Path().glob(Path(name).stem + ".*"):
        shutil.copy(path, "crash")
    dataset = gdal.OpenEx(f"crash/{name}", gdal.OF_UPDATE)
    return [value for _, value in sorted((row["plotid"], row[field]) for row in dataset.GetLayer(0))]


def outline(panel):
    return panel.view.outline.asGeometry()


def finished(window):
    wait_until(lambda: window.dialogs() and window.dialogs()[-1].results())
    results = window.dialogs()[-1].results()
    window.dialogs()[-1].close()
    return results


def test_from_a_map_to_its_accuracy_by_keys(window, plugin):
    map_layer = raster_layer(PIXELS)
    set_palette(map_layer, NAMES)
    activate(plugin.interface.mainWindow())
    window.label(None)
    press("Space")  # Draw…
    dialog = window.dialogs()[-1]
    activate(dialog)
    dialog.mainWidget().wrappers["SIZE"].wrappedWidget().setFocus()
    dialog.setParameters({"ALLOCATION": 1})
    press("Ctrl+A", "20")
    dialog.runButton().setFocus()
    press("Space")
    assert finished(window)["POINTS"] == str(Path("map_sample.gpkg").absolute())

    panel, canvas = ready(window.panel), plugin.interface.mapCanvas()
    assert [button.text().split() for button in panel.pad.classes.buttons.values()] == [
        ["1", "Forest"],
        ["2", "Water"],
    ]
    assert "#102030" in panel.pad.classes.buttons["1"].styleSheet()
    assert not is_ticked(map_layer) and not is_ticked(named("map sample"))
    scales, wrong = set(), 0
    for number in range(1, 21):
        assert (panel.pad.heading.text(), panel.pad.progress.text()) == (
            f"Point {number}",
            f"{number - 1} of 20 done",
        )
        box = outline(panel).boundingBox()
        assert (box.xMinimum() % 10, box.yMinimum() % 10, box.width(), box.height()) == (0, 0, 10, 10)
        assert canvas.center().distance(box.center()) < 1e-3
        assert not any(
            name in label.text() for name in NAMES.values() for label in panel.findChildren(QLabel)
        )
        scales.add(round(canvas.scale()))
        # Four of the ten points on mapped water are forest.
        is_water = box.xMinimum() >= gis.GRID[0] + 150
        wrong += is_water
        press("2" if is_water and wrong > 4 else "1")
    assert len(scales) == 1 and panel.pad.progress.text() == "20 of 20 done"
    assert None not in saved(name="map_sample.gpkg")
    press("Ctrl+Return")
    assert finished(window)["MAP_OVERALL_ACCURACY"] == pytest.approx(0.75 + 0.25 * 0.6)
    assert "overall accuracy 90.0%" in plugin.interface.messageBar().currentItem().widget().text()
    assert column(named("map errors"), "status").count("wrong") == 4
    panel.close()
    assert is_ticked(named("map sample")) and outline(panel).isEmpty()


@pytest.mark.parametrize("name", ["sample.gpkg", "sample.shp"])
def test_each_key_is_saved_at_once(window, name):
    panel = panel_on(window, raster_layer(PIXELS, names=NAMES), name=name, size=8)
    press("1", "x", "s", "1", "2", "n", "1 cloud, x", "Return")
    assert saved(name=name)[:4] == ["1", None, "2", None]
    assert [saved(field, name)[at] for at, field in enumerate(["unclear", "second", "note"], 1)] == [
        "yes",
        "1",
        "1 cloud, x",
    ]
    assert (panel.pad.heading.text(), panel.pad.progress.text()) == ("Point 4", "3 of 8 done, 1 unclear")
    press("Backspace")
    assert panel.pad.labels.text() == "Label: Water, or else Forest"
    press("Left", "2")
    assert (saved(name=name)[1], saved("unclear", name)[1], panel.pad.heading.text()) == (
        "2",
        None,
        "Point 4",
    )
    press("Ctrl+Z")
    assert (saved(name=name)[1], saved("unclear", name)[1], panel.pad.heading.text()) == (
        None,
        "yes",
        "Point 2",
    )
    press("Return", "t", "water", "Return", "t", "7", "Return")
    assert saved(name=name)[3:5] == ["2", None] and "no class yet" in panel.pad.notice.label.text()
    press("Return", "7", "1", "1", "Ctrl+Return")
    assert saved(name=name)[4:6] == ["7", "7"]
    assert '"lenient"' in Path(finished(window)["JSON"]).read_text()


def test_random_keys_leave_what_a_list_would(window):
    panel = panel_on(window, raster_layer(PIXELS), size=7)
    generator, labels, steps, at = random.Random(1), [None] * 7, [], 0
    for key in generator.choices(["1", "2", "x", "Backspace", "Right", "Return", "Ctrl+Z", "Ctrl+Z"], k=120):
        press(key)
        if key in "12x" and labels[at] != key:
            steps.append((at, labels[at]))
            labels[at] = key
        if key in "12x" or key == "Return":
            at = next((i for i in [*range(at + 1, 7), *range(7)] if labels[i] is None), at)
        elif key == "Ctrl+Z" and steps:
            at, labels[at] = steps.pop()
        elif key != "Ctrl+Z":
            at = min(6, max(0, at + (1 if key == "Right" else -1)))
        assert (panel.position, panel.pad.progress.value()) == (at, 7 - labels.count(None))
    assert saved() == [None if label == "x" else label for label in labels]


def test_it_takes_up_the_work_in_the_order_of_plotid(window):
    rows = [{"plotid": plot, "reference": label} for plot, label in [("10", None), ("9", None), ("1", "3")]]
    vector_layer([(gis.point(i, 0), row) for i, row in enumerate(rows)])
    settle()
    window.label(None)
    panel = ready(window.panel)
    assert panel.pad.heading.text() == "Point 9" and "Choose the map" in panel.pad.notice.label.text()
    panel.setup.size_box.setValue(30)
    assert outline(panel).area() == 900 and not panel.pad.assess.isEnabled()
    press("3")
    assert panel.pad.heading.text() == "Point 10"


def test_a_visible_map_is_pointed_out(window):
    map_layer = raster_layer(PIXELS)
    panel = panel_on(window, map_layer)
    assert not panel.pad.notice.isVisible()
    twin = in_project(map_layer.clone())
    twin.setName("twin")
    wait_until(panel.pad.notice.isVisible)
    assert "“twin” is visible" in panel.pad.notice.label.text()
    press("h")
    assert not is_ticked(twin) and not panel.pad.notice.isVisible()


def test_a_map_that_is_not_chosen_yet_is_switched_off_too(window):
    map_layer, imagery = raster_layer(PIXELS), raster_layer(np.ones((3, 10, 20), np.uint8), "imagery.tif")
    run("sample", map_layer.source(), "--size", 6, "-o", "sample.gpkg")
    window.label(str(Path("sample.gpkg").absolute()))
    assert not is_ticked(map_layer) and is_ticked(imagery)
    assert "Choose the map" in ready(window.panel).pad.notice.label.text()


def test_an_assessment_on_the_way_gives_nothing_away(window):
    panel_on(window, raster_layer(PIXELS), size=20, options=["--design", "random"])
    press("1" * 10, "Ctrl+Return")
    results = finished(window)
    assert "ERRORS" not in results and "10 of" in results["WARNINGS"]


def test_two_dates(window):
    later = [[1] * 10 + [2] * 10] * 10
    panel = panel_on(window, raster_layer(PIXELS, names=NAMES), raster_layer(later, "later.tif"), size=12)
    press("1")
    assert panel.pad.heading.text() == "Point 1" and panel.pad.labels.text().split() == [
        *["Label", "for", "map:", "Forest"],
        *["▶", "Label", "for", "later:", "not", "labelled"],
    ]
    press("Up", "2", "Ctrl+Z", "Ctrl+Z")
    for _ in range(12):
        at = int((outline(panel).centroid().asPoint().x() - gis.GRID[0]) // 10)
        press(str(PIXELS[0][at]), str(later[0][at]))
    press("Ctrl+Return")
    assert finished(window)["CHANGED_AREA"] == pytest.approx(50 * 0.01)


def test_a_correction_of_two_dates_stays_on_its_point(window):
    panel_on(window, raster_layer(PIXELS), raster_layer(PIXELS[::-1], "later.tif"))
    press("11", "Backspace", "22")
    assert (saved("reference1")[:2], saved("reference2")[:2]) == (["2", None], ["2", None])


def test_a_continuous_map(window):
    heights = raster_layer(np.full((4, 4), 2.5, np.float32))
    panel = panel_on(window, heights, size=3, options=["--design", "random"])
    press("3.5", "Return", "1,5", "Return")
    assert "not a number" in panel.pad.notice.label.text()
    press("Ctrl+A", "1.50", "Return", "-.5", "Return")
    assert saved() == [3.5, 1.5, -0.5]
    press("Ctrl+Return")
    assert finished(window)["MAP_MAE"] == pytest.approx(5 / 3)


def test_the_outline_on_a_rotated_grid_in_another_crs(window, plugin):
    grid, degrees = (500000, 8, 6, 5000000, 6, -8), QgsCoordinateReferenceSystem("EPSG:4326")
    map_layer = raster_layer(PIXELS, grid=grid)
    panel = panel_on(window, map_layer)
    plugin.interface.mapCanvas().setDestinationCrs(degrees)
    press("Right")
    shape = outline(panel)
    shape.transform(QgsCoordinateTransform(degrees, map_layer.crs(), QgsProject.instance()))
    corners = np.array(
        [gdal.ApplyGeoTransform(gdal.InvGeoTransform(grid), p.x(), p.y()) for p in shape.vertices()]
    )
    assert shape.area() == pytest.approx(100, rel=1e-3) and corners == pytest.approx(
        corners.round(), abs=1e-3
    )


def test_keys_work_on_the_canvas_but_not_when_held(window, plugin):
    panel = panel_on(window, raster_layer(PIXELS))
    plugin.interface.mapCanvas().setFocus()
    press("2")
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier, "1", True)
    QApplication.sendEvent(panel.pad, held)
    panel.close()
    plugin.interface.mapCanvas().setFocus()
    press("1")
    assert saved()[:2] == ["2", None]


def test_keys_that_are_meant_for_something_else_change_nothing(window, plugin):
    map_layer, main = raster_layer(PIXELS), plugin.interface.mainWindow()
    raster_layer(PIXELS, "2020.tif")
    panel = panel_on(window, map_layer)
    press("1")
    QTest.keyClick(
        panel.pad, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    )
    box, plain = panel.setup.map_boxes[0], (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    up = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, 120), *plain, Qt.ScrollPhase(0), False)
    QApplication.sendEvent(box, up)
    box.setFocus()
    press("2", "Up")
    assert panel.setup.maps() == [map_layer]

    other = QDockWidget()
    main.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, other)
    main.tabifyDockWidget(panel, other)
    settle()
    other.raise_()
    settle()
    plugin.interface.mapCanvas().setFocus()
    press("2")
    main.removeDockWidget(other)
    assert saved()[:2] == ["1", None]


def test_a_text_file_is_labelled_in_a_copy(window):
    panel = panel_on(window, raster_layer(PIXELS), name="sample.geojson")
    before = Path("sample.geojson").read_bytes()
    press("1")
    panel.pad.notice.button.click()
    ready(panel)
    press("2")
    assert (
        saved(name="sample_labelled.gpkg")[:2] == ["2", None]
        and Path("sample.geojson").read_bytes() == before
    )


def test_a_label_that_cannot_be_saved_stops_the_work(window):
    panel = panel_on(window, raster_layer(PIXELS))
    with closing(sqlite3.connect("sample.gpkg")) as file:
        file.execute("CREATE TRIGGER fails BEFORE UPDATE ON sample BEGIN SELECT RAISE(ABORT, 'full'); END")
    press("1")
    assert "Not saved" in panel.pad.notice.label.text()
    assert (panel.pad.heading.text(), panel.pad.progress.value(), saved()[0]) == ("Point 1", 0, None)


def test_a_note_that_does_not_fit_stays_to_be_shortened(window):
    panel = panel_on(window, raster_layer(PIXELS), name="sample.shp")
    panel.pad.note.setText("é" * 150)
    press("1", "Right")
    assert "“note” cannot hold" in panel.pad.notice.label.text() and panel.pad.note.text() == "é" * 150
    assert (panel.position, saved("note", "sample.shp")[0]) == (0, None)
    panel.pad.note.setText("é")
    press("1")
    assert (panel.position, saved("note", "sample.shp")[0]) == (1, "é")


def test_no_label_goes_to_a_point_that_took_anothers_row(window):
    panel = panel_on(window, raster_layer(PIXELS), name="sample.shp")
    twin = QgsVectorLayer(named("sample").source())
    twin.dataProvider().deleteFeatures([0])
    named("sample").reload()
    press("1")
    assert saved(name="sample.shp") == [None] * 5 and "changed elsewhere" in panel.pad.notice.label.text()


@pytest.mark.parametrize("name", ["sample.gpkg", "sample.shp"])
def test_a_filter_that_a_label_leaves(window, name):
    panel = panel_on(window, raster_layer(PIXELS), name=name)
    named("sample").setSubsetString("reference IS NULL")
    ready(panel)
    press("12", "Ctrl+Z")
    assert saved(name=name)[:3] == ["1", None, None] and not panel.pad.notice.isVisible()


def test_the_assessment_takes_the_fields_that_the_panel_filled(window):
    map_layer = raster_layer(PIXELS)
    vector_layer([(gis.point(i, 0), {"plotid": i, "class": 2, "reference": "1"}) for i in range(3)])
    settle()
    window.label(None)
    window.panel.setup.choose_map(0, map_layer)
    ready(window.panel)
    press("s2", "Ctrl+Z", "Ctrl+Return")  # The field of second choices stays, empty.
    assert finished(window)["SAMPLE_OVERALL_ACCURACY"] == 1


def test_a_filtered_twin_of_a_vector_map_is_pointed_out(window):
    segments = vector_layer([(gis.box(4 * i, 0, 4 * i + 4, 4), i + 1) for i in range(2)], "segments.gpkg")
    window.label(process("sample", MAP=segments, SIZE=4, PIXEL_SIZE=10, POINTS="TEMPORARY_OUTPUT")["POINTS"])
    panel = ready(window.panel)
    in_project(QgsVectorLayer(f"{segments.source()}|subset=class > 0", "twin"))
    wait_until(lambda: "“twin” is visible" in panel.pad.notice.label.text())


def test_the_draw_is_remembered_without_a_project_and_in_a_second_round(window):
    settings = {"MAP": raster_layer(PIXELS).source(), "POINTS": "TEMPORARY_OUTPUT"}
    aoi = vector_layer([(gis.box(10, 0, 20, 10), 1)], "aoi.gpkg")
    first = process("sample", **settings, SIZE=6, AOI=aoi)["POINTS"]
    QgsProject.instance().clear()
    second = process("sample", **settings, SIZE=10, EXTEND=first)["POINTS"]
    window.label(shutil.move(second, Path("moved.gpkg").absolute()).as_posix())
    ready(window.panel)
    press("1" * 10, "Ctrl+Return")
    assert "part of the ground" not in finished(window)["WARNINGS"]
    assert column(named("map figures by class"), "mapped_area") == pytest.approx([0.5, 0.5])


def test_it_follows_edits_filters_and_removals(window):
    map_layer = raster_layer(PIXELS)
    panel, sample = panel_on(window, map_layer), named("sample")
    sample.startEditing()
    press("2")
    first = next(sample.getFeatures("plotid = 1"))
    sample.changeAttributeValue(first.id(), sample.fields().indexOf("reference"), "1")
    sample.commitChanges()
    assert (ready(panel).pad.heading.text(), saved()[:2]) == ("Point 2", ["1", None])
    sample.setSubsetString("plotid > 4")
    assert (ready(panel).pad.heading.text(), panel.pad.progress.text()) == ("Point 5", "0 of 2 done")
    QgsProject.instance().removeMapLayer(map_layer)
    press("1")
    assert "Choose the map" in panel.pad.notice.label.text()
    QgsProject.instance().removeMapLayer(sample)
    press("1")
    assert saved()[4:] == ["1", None] and "Draw a sample" in panel.pad.notice.label.text()


def test_the_draws_settings_come_back_for_the_assessment(window):
    shapes = [(gis.box(4 * i, 0, 4 * i + 4, 4), {"cover": i + 1}) for i in range(4)]
    segments = vector_layer(shapes, "segments.gpkg")
    aoi = vector_layer([(gis.box(0, 0, 12, 4), {"part": "All three"})], "aoi.gpkg").id()
    settings = {"MAP_FIELD": "cover", "PIXEL_SIZE": 20, "AOI": aoi, "ZONES": aoi, "ZONE_FIELD": "part"}
    window.open("sample", {"MAP": segments.id(), "SIZE": 6, "RECODE_MAP": ["2", "1"], **settings}, run=True)
    path = finished(window)["POINTS"]
    QgsProject.instance().removeMapLayer(segments)
    window.label(path)
    panel = ready(window.panel)
    assert list(panel.pad.classes.buttons) == ["1", "3", "4"] and outline(panel).area() == 400
    press("1" * 6, "Ctrl+Return")
    assert finished(window)["MAP_OVERALL_ACCURACY"] == pytest.approx(2 / 3)
    table = named("segments figures by class")
    assert column(table, "zone")[-1] == "All three"
    assert column(table, "mapped_area")[:2] == pytest.approx([0.32, 0.16])
