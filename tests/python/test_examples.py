"""The examples in the docstrings and in the manual."""

import doctest

import mapacc
import mapacc.dask
import numpy as np
import pytest
from support import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::mapacc.ResultWarning")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def passes(text, name, names):
    example = doctest.DocTestParser().get_doctest(text, dict(names), name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=FLAGS).run(example)
    return tried > 0 and not failed


@pytest.mark.parametrize(
    "name", ["mapacc", "dask.assess", "Accumulator", "Figure", "Raster", "Result", *mapacc._core.commands]
)
def test_docstring(name):
    value = {"mapacc": mapacc, "dask.assess": mapacc.dask.assess}.get(name) or getattr(mapacc, name)
    assert passes(value.__doc__, name, {"mapacc": mapacc, "np": np})


def test_the_manual():
    assert passes((ROOT / "docs/python.md").read_text().replace("```", ""), "python.md", {})
