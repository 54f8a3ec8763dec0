"""A write that fails, at any byte of any file, ends the run and leaves the old files as they were."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

import gis
from support import command, run, windows_lacks

SAMPLES = ["s.gpkg", "s.shp", "s.geojson", "s.kml", "s.csv"]
ERRORS = ["e.gpkg", "e.shp", "e.geojson", "e.tif"]


def job_for(name, size):
    """A command that writes `name` in the folder out, which then holds its files."""
    os.mkdir("out")
    gis.raster("map.tif", gis.patchy(1, 300, 300, patch=2))
    if name in SAMPLES:
        job = ["sample", "map.tif", "--size", size, "--seed", 1, "-o"]
    else:
        points = [(gis.point(i % 300, i * 7 % 299), i % 4 + 1) for i in range(size)]
        job = ["assess", "map.tif", gis.vector(Path("points.gpkg"), points), "--design", "random"]
        job.append("--errors" if name in ERRORS else "-o")
    job += [f"out/{name}", "--overwrite", "--threads", 1]
    run(*job)
    return job


def age_the_files():
    """Gives them a content that no new run would."""
    for file in Path("out").iterdir():
        file.write_text("old")
    return sorted(os.listdir("out"))


def assert_refused(process, name, old):
    assert process.returncode == 1, process.stderr
    assert f"out/{Path(name).stem}." in process.stderr and "cannot be written" in process.stderr
    assert sorted(os.listdir("out")) == old
    assert all(file.read_bytes() == b"old" for file in Path("out").iterdir())


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("size", [20, 900])
@pytest.mark.parametrize("name", SAMPLES + ERRORS + ["r.json"])
def test_a_cut_anywhere_keeps_the_old_files(name, size):
    job = job_for(name, size)
    sizes = [file.stat().st_size for file in Path("out").iterdir()]
    old = age_the_files()
    for room in {0, max(sizes) // 2, max(sizes) - 1, min(sizes) - 1}:
        assert_refused(run(*job, expect=1, preexec_fn=room_for(room)), name, old)


@windows_lacks("/dev/fd")
def test_a_cut_in_the_copy_to_a_stream_is_an_error():
    job = job_for("s.csv", 900)[:6] + ["-o", "stream.csv"]
    size = os.path.getsize("out/s.csv")
    Path("log").write_bytes(b"x" * size)
    with open("log", "ab") as log:
        os.symlink(f"/dev/fd/{log.fileno()}", "stream.csv")
        process = run(*job, expect=1, pass_fds=[log.fileno()], preexec_fn=room_for(size + size // 3))
    assert "stream.csv: cannot be written" in process.stderr


def traced(job, call, *options):
    strace = ["strace", "-f", "-y", "-o", "trace", "-e", f"trace={call}", *options]
    return subprocess.run(strace + command(*job), capture_output=True, text=True)


def calls_on(name, job, call, flag=""):
    """Which calls of this kind, counted from 1, a good run makes on the temporary file."""
    if not shutil.which("strace") or traced(job, call).returncode != 0:
        pytest.skip("strace cannot run here")
    calls = [line for line in Path("trace").read_text().splitlines() if f" {call}(" in line]
    return [
        n for n, line in enumerate(calls, 1) if "/.mapacc-" in line and f"/{name}>" in line and flag in line
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, sidecar", [("s.shp", "s.cpg"), ("s.shp", "s.prj"), ("e.tif", "e.tif.aux.xml")]
)
@windows_lacks("strace")
def test_a_sidecar_that_cannot_be_made_keeps_the_old_files(name, sidecar):
    job = job_for(name, 20)
    n = calls_on(sidecar, job, "openat", "O_CREAT")[0]
    old = age_the_files()
    assert_refused(traced(job, "openat", "-e", f"inject=openat:error=ENOSPC:when={n}"), name, old)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES + ERRORS + ["r.json"])
@windows_lacks("strace")
def test_one_failed_call_among_good_ones_keeps_the_old_files(name):
    """As when room runs out and comes back, or a server tells of a failure only at the end."""
    job = job_for(name, 300)
    for call in ["writev" if name == "r.json" else "write", "close", "fsync"]:
        ours = calls_on(name, job, call)
        old = age_the_files()
        # The last close follows the fsync, and has nothing to tell.
        for n in {ours[0], ours[len(ours) // 2], ours[-1]} if call != "close" else {ours[-2]}:
            assert_refused(traced(job, call, "-e", f"inject={call}:error=ENOSPC:when={n}"), name, old)
