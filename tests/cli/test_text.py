"""The layout of the text report, on an example whose estimates can be checked by hand.

A covers 90% of the ground and half of it is mapped as B; B is always mapped right. So the map is 55% right,
a pixel mapped as B is right 10 times in 55, and kappa is 1/6.
"""

from pathlib import Path

import pytest
from support import run

GOLDEN = Path(__file__).parent / "golden"


@pytest.mark.parametrize("name, options", [("sample_only", []), ("priors", ["--priors", "A=90,B=10"])])
def test_report_reads_as_approved(name, options):
    Path("two.csv").write_text(",A,B\nA,50,0\nB,50,100\n")
    process = run("matrix", "two.csv", "--rows", "map", *options)
    assert process.stdout == (GOLDEN / f"{name}.txt").read_text()
    assert process.stderr == ""
