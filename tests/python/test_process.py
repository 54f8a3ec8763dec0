"""What the package does, and leaves alone, in the process that imports it."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import dask.array
import mapacc
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")


def python(script):
    process = subprocess.run(
        [sys.executable, "-Wignore::DeprecationWarning", "-c", textwrap.dedent(script)],
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert process.returncode == 0, process.stderr
    return process


def endless():
    """10^12 pixels in one byte."""
    return np.broadcast_to(np.uint8(1), (1_000_000, 1_000_000))


def test_numpy_is_all_that_it_needs():
    script = """
        import sys
        sys.modules.update(dict.fromkeys(["pandas", "xarray", "rasterio", "dask", "osgeo", "geopandas"]))
        import mapacc
        result = mapacc.labels(map=["a", "b", "b"], reference=["a", "b", "a"], output="report.html")
        print(result.of_class("b").users_accuracy.value, len(mapacc.assess([[1, 2]], [[1, 2]]).render()) > 0)
    """
    assert python(script).stdout == "0.5 True\n"


@pytest.mark.parametrize("imports", ["mapacc, osgeo.gdal, rasterio", "rasterio, osgeo.gdal, mapacc"])
def test_the_hosts_gdal_stays_as_it_was(imports):
    script = f"""
        import os
        environment = dict(os.environ)
        import {imports}
        from osgeo import gdal
        gdal.UseExceptions()
        gdal.SetConfigOption("GDAL_HTTP_MAX_RETRY", "7")
        def state():
            names = ["GDAL_HTTP_MAX_RETRY", "GDAL_HTTP_CONNECTTIMEOUT", "GDAL_ERROR_ON_LIBJPEG_WARNING"]
            return [gdal.GetConfigOption(name) for name in names], gdal.GetCacheMax(), gdal.GetDriverCount()
        assert state()[0] == ["7", None, None]
        before = state()
        with rasterio.Env(), rasterio.open("map_a.tif") as file:
            assert mapacc.assess(file, "points.csv", quiet=True).reference.used > 0
            mapacc.Accumulator().update([[1]], [[1]])
            assert file.read(1).max() == 6
        assert state() == before
        try:
            gdal.Open("missing.tif")
        except RuntimeError:
            print("still raises")
    """
    process = python(script)
    assert (process.stdout, process.stderr) == ("still raises\n", "")


def test_importing_does_not_start_gdal():
    script = """
        import ctypes, mapacc
        print(ctypes.CDLL(mapacc._core.__file__).GDALGetDriverCount())
    """
    assert python(script).stdout == "0\n"


def test_ctrl_c_stops_the_work_and_leaves_no_file():
    before = set(Path().iterdir())
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has its background jobs ignore it.

    def interrupt_once(done, sent=[]):
        if done > 0 and not sent:
            sent.append(threading.Timer(0, os.kill, (os.getpid(), signal.SIGINT)).start())

    with pytest.raises(KeyboardInterrupt):
        mapacc.assess(
            endless(), endless(), output="result.json", errors="errors.tif", progress=interrupt_once
        )
    deadline = time.monotonic() + 60
    while set(Path().iterdir()) != before:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert mapacc.areas([[1, 1]]).per_class.pixels[1] == 2


def test_progress_rises_on_the_callers_thread(capsys):
    def slowly(block):
        time.sleep(0.03)
        return block

    lazy = dask.array.ones((8 * 1024, 8), chunks=1024, dtype="u1").map_blocks(slowly)
    seen = []
    mapacc.areas(lazy, threads=1, progress=lambda done: seen.append((done, threading.get_ident())))
    shares, threads = zip(*seen)
    assert list(shares) == sorted(shares) and shares[-1] == 1 and any(0 < share < 1 for share in shares)
    assert set(threads) == {threading.get_ident()} and capsys.readouterr().err == ""
    mapacc.areas(lazy, progress=True)
    assert "100%" in capsys.readouterr().err


def test_a_thread_may_outlive_the_main_one():
    script = """
        import threading, mapacc
        def work():
            threading.main_thread().join()
            print(mapacc.areas([[1, 1]]).of_class(1).pixels)
        threading.Thread(target=work).start()
    """
    assert python(script).stdout == "2\n"


def test_a_forked_process_can_work_too():
    script = """
        import multiprocessing, mapacc
        def accuracy(_):
            return mapacc.assess("map_a.tif", "truth.tif").map.overall_accuracy.value
        first = accuracy(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(accuracy, range(4)) == [first] * 4, round(first, 6))
    """
    assert python(script).stdout == "True 0.743528\n"
