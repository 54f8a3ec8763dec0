"""Output files, streams and signals."""

import gzip
import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support import PACKAGE, SAMPLES, command, run, windows_lacks

JOB = ["matrix", SAMPLES / "matrix.csv"]


def test_one_run_writes_several_formats():
    process = run(*JOB, "-o", "résultat 1.json", "-o", "report.txt")
    assert process.stdout == ""
    assert sorted(os.listdir()) == ["report.txt", "résultat 1.json"]
    assert Path("report.txt").read_text() == run(*JOB).stdout
    assert Path("résultat 1.json").read_text() == run(*JOB, "--format", "json").stdout


def test_a_file_is_replaced_only_on_request():
    Path("old.json").write_text("precious")
    assert "--overwrite" in run(*JOB, "-o", "new.txt", "-o", "old.json", expect=1).stderr
    assert os.listdir() == ["old.json"]
    assert Path("old.json").read_text() == "precious"
    run(*JOB, "-o", "old.json", "--overwrite")
    assert json.loads(Path("old.json").read_text())["schema"] == 1


@pytest.mark.parametrize("target", ["matrix.csv", "./priors.csv", "link.csv"])
def test_an_input_is_never_replaced(target):
    for name in ["matrix.csv", "priors.csv"]:
        shutil.copy(SAMPLES / name, name)
    os.symlink("matrix.csv", "link.csv")
    before = Path(target).read_bytes()
    job = ["matrix", "matrix.csv", "--priors", "priors.csv", "--format", "text", "--overwrite"]
    assert "input" in run(*job, "-o", target, expect=1).stderr
    assert Path(target).read_bytes() == before


def test_outputs_are_checked_before_the_work():
    assert "nowhere" in run("areas", "absent.tif", "-o", "nowhere/a.txt", expect=1).stderr


def test_failed_work_leaves_the_old_file():
    Path("old.txt").write_text("precious")
    run("areas", "absent.tif", "-o", "old.txt", "-o", "new.txt", "--overwrite", expect=1)
    assert os.listdir() == ["old.txt"]
    assert Path("old.txt").read_text() == "precious"


def test_no_file_appears_unless_all_are_written():
    room = len(run(*JOB).stdout.encode())  # Enough for the text, but not for the JSON.
    process = run(
        *JOB,
        "-o",
        "a.txt",
        "-o",
        "b.json",
        expect=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "b.json" in process.stderr
    assert os.listdir() == []


def test_a_full_disk_on_stdout_is_an_error():
    with open("/dev/full", "w") as full:
        assert "standard output" in run(*JOB, "-o", "a.txt", "-o", "-", stdout=full, expect=1).stderr
    assert os.listdir() == []


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    process = run(
        *JOB, "-o", "a.txt", "-o", "-", stdout=writer, expect=1 if PACKAGE == "windows" else -signal.SIGPIPE
    )
    os.close(writer)
    assert process.stderr == ""
    assert os.listdir() == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@windows_lacks("POSIX signals")
def test_a_signal_ends_a_blocked_run_and_leaves_nothing(stop):
    """Nobody reads the long report from the pipe, so the run hangs with its file written but not in place."""
    classes = [str(code) for code in range(1, 201)]
    rows = [["", *classes]] + [[label] + ["1"] * len(classes) for label in classes]
    Path("wide.csv").write_text("\n".join(map(",".join, rows)))
    args = command("matrix", "wide.csv", "--format", "json", "-o", "a.json", "-o", "-")
    with subprocess.Popen(
        args, stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    ) as process:
        assert os.read(process.stdout.fileno(), 1) == b"{"
        assert len(os.listdir()) == 2
        process.send_signal(stop)
        assert process.wait(timeout=30) == -stop
    assert os.listdir() == ["wide.csv"]


def test_progress_lines_rise_from_0_to_100():
    lines = run("areas", SAMPLES / "map_a.tif", "--progress").stderr.splitlines()
    percents = [int(line.removeprefix("progress: ").removesuffix("%")) for line in lines]
    assert percents == sorted(set(percents))
    assert (percents[0], percents[-1]) == (0, 100)
    assert run("areas", SAMPLES / "map_a.tif").stderr == ""


def test_warnings_go_to_stderr_and_into_files():
    Path("few.csv").write_text(",a,b\na,2,1\nb,0,2\n")
    job = ["matrix", "few.csv", "--rows", "map", "--design", "random"]
    assert run(*job, "--quiet", "-o", "a.json", "-o", "a.txt").stderr == ""
    messages = [warning["message"] for warning in json.loads(Path("a.json").read_text())["warnings"]]
    assert messages
    assert run(*job).stderr.splitlines() == [f"mapacc: warning: {message}" for message in messages]
    assert messages[0] in " ".join(Path("a.txt").read_text().split())


def test_nothing_appears_beside_a_compressed_input():
    Path("map.tif.gz").write_bytes(gzip.compress((SAMPLES / "map_a.tif").read_bytes()))
    run("areas", "/vsigzip/map.tif.gz")
    assert os.listdir() == ["map.tif.gz"]
