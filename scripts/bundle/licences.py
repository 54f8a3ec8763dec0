"""What the licences of a package's libraries ask for: their texts in it, and some sources beside it."""

import re
import shutil
import tarfile
from pathlib import Path

from libraries import Libraries

# Debian's packages of the compilers' run-time libraries, which are linked in too.
RUNTIMES = {"windows": "gcc-mingw-w64-base mingw-w64-common", "portable": "libgcc-s1"}

NOTICE = """\
# The libraries in this package

mapacc itself is under the MIT licence, in ../LICENSE. The program also holds these libraries, built from
Debian's source packages as scripts/bundle/libraries.toml in mapacc's source tells. The folder of each has its
copyright notices and terms, and `common` has the licences to which those refer.

| Source package | Version | Licence of the main part |
|---|---|---|
{rows}

The run-time libraries of the compiler are under the terms in {runtimes}.
This software is based in part on the work of the Independent JPEG Group.
PROJ's database holds the EPSG dataset, which IOGP owns.

## Your rights under the LGPL and the MPL

You may change {copyleft}, link the program with your version, and reverse engineer it to debug that.
Their source, and all of mapacc's, is in {sources}. Whoever offers this package
must offer that file in the same place. docs/install.md tells how to build the package again.
"""


def copyleft(libraries: Libraries) -> list[str]:
    return [name for name, table in libraries.tables.items() if re.search("GPL|MPL", table["licence"])]


def write_licences(libraries: Libraries, folder: Path, sources: Path) -> None:
    runtimes = RUNTIMES[libraries.system].split()
    texts = {name: [Path("/usr/share/doc", name, "copyright")] for name in runtimes}
    rows = []
    for name, table in libraries.tables.items():
        source = libraries.source(name)
        own = [file for file in source.tree.iterdir() if file.is_file()]
        texts[name] = [file for file in own if re.match("copying|licen[cs]e|notice", file.name, re.I)]
        texts[name].append(source.tree / "debian/copyright")
        rows.append(f"| {name} | {source.version} | {table['licence']} |")
    everything = "".join(file.read_text(errors="replace") for files in texts.values() for file in files)
    texts["common"] = [
        file for file in Path("/usr/share/common-licenses").iterdir() if str(file) in everything
    ]
    for name, files in texts.items():
        (folder / name).mkdir(parents=True)
        for file in files:
            shutil.copyfile(file, folder / name / file.name)
    notice = NOTICE.format(
        rows="\n".join(rows),
        runtimes=" and ".join(runtimes),
        copyleft=", ".join(copyleft(libraries)),
        sources=sources.name,
    )
    (folder / "README.md").write_text(notice)


def write_sources(libraries: Libraries, root: Path, own_files: list[str], path: Path) -> None:
    top = path.name.removesuffix(".tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name in own_files:
            archive.add(root / name, f"{top}/mapacc/{name}")
        for name in copyleft(libraries):
            for file in libraries.source(name).folder.iterdir():
                if file.is_file():
                    archive.add(file, f"{top}/{name}/{file.name}")
