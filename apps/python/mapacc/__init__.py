"""How accurate a remote-sensing map really is.

Each command of mapacc is a function here, and its options are keywords. Maps and references are paths,
arrays or data frames:

>>> import mapacc
>>> result = mapacc.assess("map_a.tif", "reference.gpkg", field="class", priors="priors.csv")
>>> f"{result.map.overall_accuracy:.1%}"
'72.0% (69.2% to 74.6%)'
"""

from . import _core
from ._accumulator import Accumulator
from ._commands import (
    areas,
    assess,
    batch,
    change,
    compare,
    continuous,
    labels,
    matrix,
    merge,
    sample,
    scores,
)
from ._errors import Doubt, Error, GateMissed, MapsFailed, Note, ResultWarning, UsageError
from ._rasters import Raster
from ._record import Figure, Record
from ._result import Result, Sample

__version__ = _core.version
__all__ = [
    "Accumulator",
    "Doubt",
    "Error",
    "Figure",
    "GateMissed",
    "MapsFailed",
    "Note",
    "Raster",
    "Record",
    "Result",
    "ResultWarning",
    "Sample",
    "UsageError",
    "areas",
    "assess",
    "batch",
    "change",
    "compare",
    "continuous",
    "labels",
    "matrix",
    "merge",
    "sample",
    "scores",
]

for _name in __all__:
    globals()[_name].__module__ = __name__  # As tracebacks and pickles are to name it.
