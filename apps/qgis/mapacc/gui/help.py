"""The help page, made from the texts that the dialogs and the panel show."""

import html
from collections.abc import Iterable
from typing import Any

from ..job import scratch
from ..labelling.panel import Panel

_START = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>mapacc in QGIS</title>
<style>body {font: 1rem/1.5 sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem}
td {padding: 0.2rem 1rem 0.2rem 0; vertical-align: top}</style>
<h1>mapacc in QGIS</h1>
<p>To learn how accurate a map is, open it with imagery that is better than the map's. Then, from the menu
Raster &gt; mapacc, <a href="#sample">draw a sample</a>, <a href="#label">label it</a>, and press Assess.
If you have reference data already, go straight to <a href="#assess">the assessment</a>.</p>
"""


def _section(name: str, title: str, text: str, rows: Iterable[Iterable[str]] = ()) -> str:
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n"))
    table = "".join("<tr>" + "".join(f"<td>{html.escape(cell)}" for cell in row) for row in rows)
    return f'<h2 id="{name}">{html.escape(title)}</h2>{paragraphs}<table>{table}</table>\n'


def write_help(algorithms: Iterable[Any]) -> str:
    """Gives its path."""
    page = _START + _section("label", Panel.TITLE, str(Panel.__doc__))
    for algorithm in algorithms:
        rows = [(one.description(), one.name(), one.help()) for one in algorithm.parameterDefinitions()]
        page += _section(algorithm.name(), algorithm.displayName(), algorithm.__doc__, rows)
    path = scratch("mapacc", ".html")
    with open(path, "w", encoding="utf-8") as file:
        file.write(page)
    return path
