"""Prints the folder below a prefix in which this Python looks for packages. `cmake --install` runs it."""

import site
import sys
import sysconfig
from pathlib import Path

prefix = Path(sys.argv[1]).resolve()
scheme = "nt" if sys.platform == "win32" else "posix_prefix"
usual = sysconfig.get_path("platlib", scheme, {"base": str(prefix), "platbase": str(prefix)})
# Debian's Python has folders of its own, below /usr and /usr/local.
for folder in [*site.getsitepackages(), usual]:
    path = Path(folder).resolve()
    if prefix in path.parents[1:3]:
        print(path.relative_to(prefix).as_posix(), end="")
        break
