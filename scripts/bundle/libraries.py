"""Builds the libraries of libraries.toml from Debian's source packages, and keeps them in a cache."""

import fcntl
import hashlib
import os
import re
import shutil
import string
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SUITE = "trixie"
JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))


def run(*command: object, log: Path | None = None, cwd: Path | None = None) -> None:
    """Stops the build where the command fails. With a log, it is silent until then."""
    words = [str(word) for word in command]
    if log is None:
        if subprocess.run(words, cwd=cwd).returncode != 0:
            sys.exit(f"package: {words[0]} failed.")
        return
    with log.open("a") as file:
        if subprocess.run(words, cwd=cwd, stdout=file, stderr=file).returncode != 0:
            ending = log.read_text(errors="replace")[-3000:]
            sys.exit(f"{ending}\npackage: {words[0]} failed. All of its output is in {log}.")


def expand(text: str) -> list[str]:
    """The words of a text, with a{b,c} as ab and ac."""
    words = []
    for word in text.split():
        braces = re.fullmatch(r"(.*?)\{(.*?)\}(.*)", word)
        if braces is None:
            words.append(word)
        else:
            words += expand(" ".join(braces[1] + part + braces[3] for part in braces[2].split(",")))
    return words


@dataclass
class Source:
    """An unpacked source package, beside the files that it came in."""

    folder: Path

    @property
    def tree(self) -> Path:
        return self.folder / "tree"

    @property
    def version(self) -> str:
        return next(self.folder.glob("*.dsc")).stem.partition("_")[2]


class Libraries:
    def __init__(self, cache: Path, system: str) -> None:
        self.cache = cache
        self.system = system
        self.folder = cache / system
        self.prefix = self.folder / "prefix"
        # Builds name this copy, so that every checkout can share them.
        self.recipe = cache / "recipe"
        tables = tomllib.loads((HERE / "libraries.toml").read_text())
        self.tables = {name: table for name, table in tables.items() if table.get("only", system) == system}

    def cmake_options(self) -> list[str]:
        """Those of every build against these libraries."""
        return [
            "-GNinja",
            f"--toolchain={self.recipe}/toolchain.cmake",
            f"-DBUNDLE_SYSTEM={self.system}",
            f"-DBUNDLE_PREFIX={self.prefix}",
            "-DCMAKE_BUILD_TYPE=Release",
            "-DCMAKE_INSTALL_LIBDIR:PATH=lib",
            "-DBUILD_SHARED_LIBS=OFF",
            "-DBUILD_TESTING=OFF",
        ]

    def source(self, name: str) -> Source:
        return Source(self.cache / "sources" / name)

    def keys(self) -> Iterator[tuple[str, str]]:
        """For each library, a digest of how it and those before it are built."""
        digest = hashlib.sha256(str(self.cmake_options()).encode())
        for file in "toolchain.cmake", "tune.cmake", "plain/CMakeLists.txt":
            digest.update((HERE / "cmake" / file).read_bytes())
        for name, table in self.tables.items():
            digest.update(f"{self.source(name).version}{table | {'licence': ''}}".encode())
            yield name, digest.hexdigest()

    def build(self) -> None:
        """Does what the cache lacks."""
        (self.prefix / "include").mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Another checkout may be at it.
            shutil.copytree(HERE / "cmake", self.recipe, dirs_exist_ok=True, copy_function=copy_if_changed)
            self.fetch([name for name in self.tables if not self.source(name).tree.exists()])
            for name, key in self.keys():
                stamp = self.folder / "build" / name / "built"
                if stamp.exists() and stamp.read_text() == key:
                    continue
                print(f"Building {name} {self.source(name).version} for {self.system}", flush=True)
                stamp.unlink(missing_ok=True)
                self.build_one(name, self.tables[name], stamp.parent)
                stamp.write_text(key)

    def fetch(self, names: list[str]) -> None:
        """Asks the system's mirror of Debian, with lists of our own, so that apt's settings stay."""
        if not names:
            return
        query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
        mirrors = subprocess.check_output(query, text=True).split()
        if not mirrors:
            sys.exit("package: apt knows no mirror of Debian. Run apt-get update, on Debian 12 or later.")
        state = self.cache / "apt"
        (state / "lists/partial").mkdir(parents=True, exist_ok=True)
        keys = "/usr/share/keyrings/debian-archive-keyring.gpg"
        (state / "sources.list").write_text(f"deb-src [signed-by={keys}] {mirrors[0]} {SUITE} main\n")
        apt = ["apt-get", "-qq", f"-oDir::Cache={state}", f"-oDir::State::lists={state}/lists"]
        apt += [f"-oDir::Etc::sourcelist={state}/sources.list", "-oDir::Etc::sourceparts=-"]
        log = state / "log"
        run(*apt, "update", log=log)
        for name in names:
            print(f"Fetching {name}", flush=True)
            source = self.source(name)
            shutil.rmtree(source.folder, ignore_errors=True)
            source.folder.mkdir(parents=True)
            run(*apt, "source", "--download-only", "--only-source", name, cwd=source.folder, log=log)
            # apt has checked the files against the signed lists.
            part = source.folder / "part"
            run("dpkg-source", "--no-check", "--extract", *source.folder.glob("*.dsc"), part, log=log)
            part.rename(source.tree)

    def build_one(self, name: str, table: dict[str, Any], build: Path) -> None:
        tree = self.source(name).tree
        folders = {"SOURCE": tree, "BUILD": build, "PREFIX": self.prefix, "RECIPE": self.recipe}
        flags = f"-{table.get('level', 'O2')} -DNDEBUG -w -ffile-prefix-map={tree}={name}"
        variables = {
            "CMAKE_INSTALL_PREFIX": str(self.prefix),
            "CMAKE_PROJECT_INCLUDE": f"{self.recipe}/tune.cmake",
            "CMAKE_C_FLAGS_RELEASE": flags,
            "CMAKE_CXX_FLAGS_RELEASE": flags,
        }
        for part in table, table.get(self.system, {}):
            variables |= dict.fromkeys(expand(part.get("on", "")), "ON")
            variables |= dict.fromkeys(expand(part.get("off", "")), "OFF")
            variables |= {each: value for key, value in part.get("set", {}).items() for each in expand(key)}
        for kind, lead in ("plain", "PLAIN_"), ("tune", "BUNDLE_"):
            variables |= {lead + key: ";".join(expand(words)) for key, words in table.get(kind, {}).items()}
        options = [
            string.Template(f"-D{key}={value}").substitute(folders) for key, value in variables.items()
        ]

        build.mkdir(parents=True, exist_ok=True)
        log = build / "log"
        for stale in log, build / "CMakeCache.txt":
            stale.unlink(missing_ok=True)
        if "prepare" in table:
            settings = [f"{key}={folder}" for key, folder in folders.items()]
            run("env", *settings, "sh", "-c", table["prepare"], cwd=build, log=log)
        project = self.recipe / "plain" if "plain" in table else tree / table.get("folder", "")
        run("cmake", "-S", project, "-B", build, *self.cmake_options(), *options, log=log)
        run("cmake", "--build", build, "--target", "install", "--parallel", JOBS, log=log)


def copy_if_changed(source: str, target: str) -> None:
    """A new time alone would have CMake start again."""
    if not Path(target).exists() or Path(source).read_bytes() != Path(target).read_bytes():
        shutil.copyfile(source, target)
