"""The algorithms in QGIS' batch dialog and models, and as they were released."""

import re
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from desktop import wait_until
from qgis import core
from qgis.core import QgsProcessingException, QgsProject
from qgis.core import QgsProcessingModelChildParameterSource as Source
from scene import Log, algorithm, raster_layer, vector_layer
from support import ROOT

pytestmark = pytest.mark.slow


def fill_in(widget_of, values):
    context = core.QgsProcessingContext()
    context.setProject(QgsProject.instance())
    for name, value in values.items():
        widget_of(name).setParameterValue(value, context)


def test_the_batch_panel(monkeypatch):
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


def test_released_names_remain():
    for line in Path(__file__).with_name("released_names.txt").read_text().splitlines():
        name, *released = line.split()
        own = algorithm(name)
        assert set(released) <= {one.name() for one in own.parameterDefinitions() + own.outputDefinitions()}


def test_the_code_suits_qt_6_and_any_name_of_its_folder():
    folder = ROOT / "apps/qgis/mapacc"
    assert "qgisMaximumVersion=4.99\nsupportsQt6=True" in (folder / "metadata.txt").read_text()
    code = "".join(path.read_text() for path in folder.rglob("*.py"))
    assert not re.findall(r"^\s*(?:from|import) (?:PyQt|sip|mapacc)|\.exec_\(", code, re.M)
    # PyQt 6 has the members of an enum only within that enum.
    from qgis import gui
    from qgis.PyQt import QtCore, QtGui, QtWidgets

    names = {**vars(core), **vars(gui), **vars(QtCore), **vars(QtGui), **vars(QtWidgets)}
    used = set(re.findall(r"\b(Q\w+)\.([A-Z]\w+)", code))
    loose = {f"{a}.{b}" for a, b in used if type(getattr(names.get(a), b, None)).__base__ is int}
    assert len(used) > 20 and loose == {
        "QVariant.String",
        "QVariant.Double",
        "QVariant.LongLong",
    }  # Before 3.38.
