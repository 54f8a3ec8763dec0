"""The driver on a real cluster: a scheduler and two workers, all on the loopback interface."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import distributed
import geopandas
import mapacc.dask
import pytest
import rioxarray
import tiled
from support import MAPACC, result

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")

# Stands in for mapacc. The first count of tile2 notes its worker and hangs, so that it is killed midway.
STALLING = """#!/bin/sh
case "$*" in *tile2.tif*)
  if mkdir stalled 2>/dev/null; then echo $PPID > pid && mv pid stalled/worker; exec sleep 120; fi
esac
exec "$REAL_MAPACC" "$@"
"""


def wait_for(path):
    deadline = time.monotonic() + 120
    while not (path.exists() and path.read_text().strip()):
        assert time.monotonic() < deadline, f"{path} did not appear"
        time.sleep(0.05)
    return path.read_text()


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.environment = {**os.environ, "REAL_MAPACC": MAPACC, "DASK_TEMPORARY_DIRECTORY": str(folder)}

    def start(self, *words):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", *words, *local]
        self.processes.append(
            subprocess.Popen(command, env=self.environment, cwd=self.folder, start_new_session=True)
        )
        return self.processes[-1]

    def open(self):
        file = self.folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file)
        self.address = json.loads(wait_for(file))["address"]
        assert self.address.startswith("tcp://127.0.0.1:")
        self.workers = [self.start("worker", self.address, "--nthreads", "1", "--no-nanny") for _ in range(2)]

    def drive(self, *words):
        command = [sys.executable, "-m", "mapacc.dask", "--scheduler", self.address, *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.processes.append(
            subprocess.Popen(command, env=self.environment, start_new_session=True, **pipes)
        )
        return self.processes[-1]

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    made = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        made.open()
        yield made
    finally:
        made.close()


@pytest.fixture
def tiles(tmp_path):
    return [tile.name for tile in tiled.cut(tmp_path, tiled.landscape(tmp_path), tiled.WINDOWS)]


def finish(driver, status):
    output, messages = driver.communicate(timeout=200)
    assert driver.returncode == status, messages
    return output, messages


def test_a_worker_killed_midway_changes_nothing(cluster, tiles):
    program = Path("stalling").resolve()
    program.write_text(STALLING)
    program.chmod(0o755)
    design = ("--design", "stratified")
    driver = cluster.drive(
        *tiles, "--reference=polygons.gpkg", "--mapacc", program, "-o", "r.json", "--", *design
    )
    busy = int(wait_for(Path("stalled/worker")))
    assert busy in [worker.pid for worker in cluster.workers] and driver.poll() is None
    os.killpg(busy, signal.SIGKILL)
    finish(driver, 0)
    whole = result("assess", "whole.tif", "polygons.gpkg", *design)
    tiled.assert_same_result(json.loads(Path("r.json").read_text()), whole)


@pytest.mark.parametrize(
    "words", ["polygons.gpkg --priors estimate", "points.gpkg --design random", "truth.tif"]
)
def test_other_designs_and_a_missed_gate(cluster, tiles, words):
    reference, *design = words.split()
    options = ("--format=json", "--require=overall_accuracy>0.99")
    output, _ = finish(cluster.drive(*tiles, "--reference", reference, *options, "--", *design), 3)
    whole = result("assess", "whole.tif", reference, *design, options[-1], expect=3)
    tiled.assert_same_result(json.loads(output), whole)


def test_errors_name_their_cause_and_write_nothing(cluster, tiles):
    def failure(status, *words):
        return finish(cluster.drive("--reference=points.gpkg", *words), status)[1]

    assert "gone.tif: no such file" in failure(1, *tiles, "gone.tif", "-o", "r.json")
    assert not Path("r.json").exists()
    assert "Did you mean kappa" in failure(2, "gone.tif", "--require", "kapa>0")
    assert "never replaced" in failure(1, *tiles, "-o", "points.gpkg", "--format=json", "--overwrite")
    assert "--design takes one of" in failure(2, *tiles, "--", "--design", "odd")
    assert "gone.tif: no such file" in failure(1, "gone.tif", "--mapacc", MAPACC)


def test_the_function_takes_tiles_and_a_reference_in_memory(cluster, tiles):
    held = [rioxarray.open_rasterio(tile).load() if number % 2 else tile for number, tile in enumerate(tiles)]
    plots = geopandas.read_file("polygons.gpkg")
    with distributed.Client(cluster.address):
        found = mapacc.dask.assess(held, plots, design="stratified", legend=tiled.NAMES, output="r.html")
    whole = result("assess", "whole.tif", "polygons.gpkg", "--design", "stratified")
    tiled.assert_same_result({"map": found.to_dict()["map"]}, {"map": whole["map"]})
    assert Path("r.html").exists()
