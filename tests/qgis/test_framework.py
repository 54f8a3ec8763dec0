"""The algorithms in QGIS' dialogs, models and background tasks; and the program as a process."""

import os
import sys
import threading
import time
from pathlib import Path
from unittest.mock import Mock

import pytest
from qgis import core, gui
from qgis.core import QgsApplication, QgsProcessingException, QgsProject
from qgis.core import QgsProcessingModelChildParameterSource as Source
from qgis.PyQt.QtWidgets import QMainWindow
from scene import Log, process, raster_layer, vector_layer
from support import MAPACC, ROOT, run

pytestmark = pytest.mark.slow


def algorithm(name):
    return QgsApplication.processingRegistry().createAlgorithmById(f"mapacc:{name}")


@pytest.fixture
def window(monkeypatch):
    """Stands in for QGIS' main window, which Processing's dialogs look for."""
    tree = gui.QgsLayerTreeView()
    layers = core.QgsLayerTreeModel(QgsProject.instance().layerTreeRoot(), tree)
    tree.setModel(layers)
    interface = Mock(
        **{
            "mainWindow.return_value": QMainWindow(),
            "mapCanvas.return_value": gui.QgsMapCanvas(),
            "messageBar.return_value": gui.QgsMessageBar(),
            "activeLayer.return_value": None,
            "browserModel.return_value": None,
            "layerTreeView.return_value": tree,
        }
    )
    import processing.gui.AlgorithmDialog
    import processing.gui.BatchAlgorithmDialog  # noqa: F401

    for name, module in list(sys.modules.items()):
        if name.startswith("processing.") and hasattr(module, "iface"):
            monkeypatch.setattr(module, "iface", interface)


@pytest.fixture
def program():
    """Sets the provider's setting."""
    from processing.core.ProcessingConfig import ProcessingConfig

    setting = ProcessingConfig.settings["MAPACC_PROGRAM"]
    yield lambda path: setattr(setting, "value", str(path))
    setting.value = ""


def fill_in(widget_of, values):
    context = core.QgsProcessingContext()
    context.setProject(QgsProject.instance())
    for name, value in values.items():
        widget_of(name).setParameterValue(value, context)


def wait_until(done):
    deadline = time.monotonic() + 60
    while not done() and time.monotonic() < deadline:
        QgsApplication.processEvents()
        time.sleep(0.01)


def script(body):
    Path("program").write_text(f"#!/bin/bash\n{body}\n")
    Path("program").chmod(0o755)
    return Path("program").absolute()


def test_the_dialog_runs_in_the_background_and_loads_styled_errors(window):
    from processing.gui.AlgorithmDialog import AlgorithmDialog

    map_layer, reference = raster_layer(), vector_layer()
    reference.setSubsetString('"class" = 1')
    dialog = AlgorithmDialog(algorithm("assess"))
    fill_in(dialog.mainWidget().wrappers.get, {"MAP": map_layer.id(), "REFERENCE": reference.id()})
    dialog.runAlgorithm()
    wait_until(dialog.results)
    assert dialog.results()["SAMPLE_OVERALL_ACCURACY"] == pytest.approx(2 / 3)
    (errors,) = [layer for layer in QgsProject.instance().mapLayers().values() if "ERRORS" in layer.source()]
    assert errors.renderer().classAttribute() == "status"


@pytest.mark.parametrize("name", ["assess", "areas", "sample", "compare", "scores", "continuous"])
def test_an_untouched_dialog_sets_no_option(window, program, name):
    from processing.gui.AlgorithmDialog import AlgorithmDialog

    layers = [raster_layer().id(), raster_layer(name="other.tif").id()]
    reference = vector_layer()
    dialog = AlgorithmDialog(algorithm(name))
    fill_in(dialog.mainWidget().wrappers.get, {"MAPS": layers} if name == "compare" else {})
    parameters = {**dialog.createProcessingParameters(), "REFERENCE": reference.id()}
    program(script("exit 1"))
    log = Log()
    with pytest.raises(QgsProcessingException, match="status 1"):
        process(name, log, **parameters)
    options = {word.strip("'").split("=")[0] for word in log.commands[0].split() if "--" in word[:3]}
    assert options <= {
        "--",
        "--progress",
        "--output",
        "--errors",
        "--reference",
        "--confidence",
        "--specificity",
        "--sensitivity",
    }


def test_the_batch_panel(window, monkeypatch):
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    maps = [raster_layer(), raster_layer([[1, 1, 2, 1]] * 2, "better.tif")]
    reference = vector_layer()
    # QGIS 3.22 can leave the task behind its progress bar waiting, and then never exits.
    module = sys.modules[BatchAlgorithmDialog.__module__]
    monkeypatch.setattr(module, "QgsScopedProxyProgressTask", Mock(), raising=False)
    dialog = BatchAlgorithmDialog(algorithm("assess"))
    panel = dialog.mainWidget()
    panel.addRow(len(maps) - panel.batchRowCount())
    for row, layer in enumerate(maps):
        values = {
            "MAP": layer.id(),
            "REFERENCE": reference.id(),
            "DESIGN": 4,
            "PRIORS": ["1", "90", "2", "10"],
        }
        fill_in(lambda name: panel.wrappers[row][panel.parameter_to_column[name]], values)
        panel.tblParameters.cellWidget(row + 1, panel.parameter_to_column["REPORT"]).setValue(
            str(Path(f"{row}.html").absolute())
        )
    rows = []
    dialog.createSummaryTable = lambda results, _errors: rows.extend(results)
    dialog.runAlgorithm()
    wait_until(lambda: rows)
    assert [row["results"]["MAP_OVERALL_ACCURACY"] for row in rows] == pytest.approx([0.7, 1])
    assert Path("1.html").exists()


def add_step(model, name, algorithm_id, **sources):
    step = core.QgsProcessingModelChildAlgorithm(algorithm_id)
    step.setChildId(name)
    step.setDescription(name)
    for parameter, source in sources.items():
        step.addParameterSources(parameter, [source])
    model.addChildAlgorithm(step)


@pytest.mark.parametrize("kept, passes", [("$id <= 3", True), ("true", False)])
def test_a_saved_model_feeds_a_layer_in_and_branches_on_a_number(kept, passes):
    import processing

    model = core.QgsProcessingModelAlgorithm("check", "tests")
    add_step(
        model,
        "pick",
        "native:extractbyexpression",
        INPUT=Source.fromStaticValue(vector_layer().id()),
        EXPRESSION=Source.fromStaticValue(kept),
    )
    add_step(
        model,
        "assess",
        "mapacc:assess",
        MAP=Source.fromStaticValue(raster_layer().id()),
        REFERENCE=Source.fromChildOutput("pick", "OUTPUT"),
    )
    add_step(
        model,
        "gate",
        "native:raiseexception",
        MESSAGE=Source.fromStaticValue("too poor"),
        CONDITION=Source.fromStaticValue("@assess_SAMPLE_OVERALL_ACCURACY < 0.8"),
    )
    model.childAlgorithm("gate").setDependencies([core.QgsProcessingModelChildDependency("assess")])
    assert model.toFile("check.model3")
    saved = core.QgsProcessingModelAlgorithm()
    assert saved.fromFile("check.model3")
    if passes:
        assert (
            processing.run(saved, {}, feedback=Log())["CHILD_RESULTS"]["assess"]["SAMPLE_OVERALL_ACCURACY"]
            == 1
        )
    else:
        log = Log()
        with pytest.raises(QgsProcessingException) as refusal:
            processing.run(saved, {}, feedback=log)
        assert "too poor" in log.textLog() + str(refusal.value)  # Which has it depends on the version.


@pytest.mark.parametrize("trap", ["", "trap '' TERM"])
def test_cancelling_ends_the_process(program, trap):
    program(script(f"{trap}\necho $$ > pid\necho 'progress: 7%' >&2\nexec sleep 600"))
    log = Log()
    log.progressChanged.connect(lambda _: threading.Timer(0, log.cancel).start())
    assert process("areas", log, MAP=raster_layer()) == {}
    assert log.shares == [7]
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_a_killed_program_is_an_error(program):
    program(script("kill -KILL $$"))
    with pytest.raises(QgsProcessingException, match="crashed or was stopped"):
        process("areas", MAP=raster_layer())


def test_the_program_is_found_by_its_setting_or_else_explained(program, monkeypatch):
    layer = raster_layer()
    monkeypatch.setenv("PATH", str(Path.cwd()))
    with pytest.raises(QgsProcessingException, match="not found on the PATH. Install"):
        process("areas", MAP=layer)
    program(MAPACC)
    assert process("areas", MAP=layer)["TABLE"].featureCount() == 2


def test_the_plugin_has_the_programs_version():
    assert (
        f"version={run('--version').stdout.split()[1]}\n"
        in (ROOT / "apps/qgis/mapacc/metadata.txt").read_text()
    )
