"""Usage: package.py windows|portable. Makes that self-contained package in its build folder."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

from libraries import JOBS, Libraries, run
from licences import write_licences, write_sources

ROOT = Path(__file__).resolve().parents[2]
LLVM = Path("/usr/lib/llvm-19/bin")
# All that the program may ask of the system that it runs on.
SYSTEM_LIBRARIES = re.compile(
    r"(lib[cm]|ld-linux-x86-64)\.so\.\d"
    r"|(advapi32|bcrypt|crypt32|iphlpapi|kernel32|msvcrt|ole32|oleaut32|psapi|secur32|shell32|shlwapi|user32"
    r"|ws2_32)\.dll",
    re.I,
)
NEWEST_GLIBC = 35
# What the drivers in libraries.toml read.
GDAL_DATA = "gml_registry.xml *.gfs tms_*.json stateplane.csv *.wkt"


def cache_folder() -> Path:
    users = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("MAPACC_CACHE") or users / "mapacc").resolve()


def own_files() -> list[str]:
    """Those that git does not ignore. With a repository of its own, this works in unpacked sources too."""
    with tempfile.TemporaryDirectory() as empty:
        run("git", "init", "--quiet", "--bare", empty)
        listing = ["git", f"--git-dir={empty}", "--work-tree=.", "ls-files", "--others", "--exclude-standard"]
        return subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()


def build_program(libraries: Libraries, build: Path) -> Path:
    program = build / ("mapacc.exe" if libraries.system == "windows" else "mapacc")
    options = ["-DCMAKE_UNITY_BUILD_BATCH_SIZE=32", "-DMAPACC_PYTHON=OFF"]
    options += [f"-D{name}_DIR={libraries.recipe / name}" for name in ("Boost", "GDAL")]
    options += ["--log-level=WARNING", "--no-warn-unused-cli"]
    run("cmake", "-S", ROOT, "-B", build, *libraries.cmake_options(), *options)
    # The archives are only flags to CMake, so it would not notice a new one.
    program.unlink(missing_ok=True)
    run("cmake", "--build", build, "--target", "mapacc_cli", "--parallel", JOBS)
    return program


def check_needs(program: Path) -> None:
    headers = subprocess.check_output([LLVM / "llvm-objdump", "-p", program], text=True)
    needed = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)
    foreign = [name for name in needed if not SYSTEM_LIBRARIES.fullmatch(name)]
    foreign += [f"glibc 2.{n}" for n in re.findall(r"GLIBC_2\.(\d+)", headers) if int(n) > NEWEST_GLIBC]
    if foreign or not needed:
        sys.exit(f"package: {program} is not self-contained. It needs {', '.join(foreign)}.")


def drop_triggers(path: Path) -> None:
    """They only check new rows, but SQLite would parse them at every start."""
    database = sqlite3.connect(path, isolation_level=None)
    for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
        database.execute(f'DROP TRIGGER "{name}"')
    database.execute("VACUUM")
    database.close()


def stage(libraries: Libraries, program: Path, files: list[str], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    share = libraries.prefix / "share"
    copies = {ROOT / name: name for name in files if re.match("docs/|sample_|README|CHANGELOG|LICENSE", name)}
    data = [
        *share.glob("proj/*"),
        *(file for each in GDAL_DATA.split() for file in share.glob(f"gdal/{each}")),
    ]
    copies |= {file: f"share/mapacc/{file.relative_to(share)}" for file in data}
    copies[program] = f"bin/{program.name}"
    for source, name in copies.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / name)
    run(LLVM / "llvm-strip", folder / "bin" / program.name)
    drop_triggers(folder / "share/mapacc/proj/proj.db")


def try_out(archive: str) -> None:
    """Runs the main job away from the checkout, with nothing in the environment."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder)
        job = ["../bin/mapacc", "assess", "map_a.tif", "reference.gpkg", "--priors", "priors.csv", "--quiet"]
        run("env", "-i", *job, "-o", "result.txt", cwd=next(Path(folder).glob("*/sample_rasters")))


def main(system: str) -> None:
    version = subprocess.check_output(ROOT / "scripts/version", text=True).strip()
    build = ROOT / f"build-{system}"
    libraries = Libraries(cache_folder(), system)
    libraries.build()
    program = build_program(libraries, build)
    check_needs(program)

    files = own_files()
    folder = build / "package/mapacc"
    sources = build / f"mapacc-{version}-sources.tar.gz"
    stage(libraries, program, files, folder)
    write_licences(libraries, folder / "licences", sources)
    write_sources(libraries, ROOT, files, sources)
    name, kind = ("windows", "zip") if system == "windows" else ("linux", "gztar")
    archive = shutil.make_archive(f"{build}/mapacc-{version}-{name}-x86_64", kind, folder.parent, folder.name)
    if system == "portable":
        try_out(archive)
    print(archive, sources, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
