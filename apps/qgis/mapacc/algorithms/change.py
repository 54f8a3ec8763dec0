from .. import inputs, options
from ..algorithm import Algorithm
from ..parameters import Parameter, advanced, flag
from ..results import NO_DESIGN, Json, class_title, figure, in_words, number_with_limits, unit_title
from ..tables import Column, Kind, Table, class_columns, column, in_unit, unit_column, with_limits

# The last period runs from the first date to the last, and its second class is change.
_CHANGE = ("periods", -1, "change", "map", "per_class", 1)


def _rows(result: Json, key: str) -> tuple[list[Column], list[Json]]:
    """The first columns, and the entries under `key` of each period and of its zones."""
    rows = [
        {**entry, "period": period, "zone": zone, "index": i}
        for period in result["periods"]
        for place, zone in [(period, None), *((zone, zone["name"]) for zone in period.get("zones") or [])]
        for i, entry in enumerate(place[key] or [])
    ]
    return [
        column("start", "Earlier map", rows, "period", "from", kind=Kind.TEXT),
        column("end", "Later map", rows, "period", "to", kind=Kind.TEXT),
        column("zone", "Zone", rows, "zone", kind=Kind.TEXT),
        unit_column(result["periods"][-1]["area_unit"], rows),
    ], rows


def _by_class(result: Json) -> list[Column]:
    (first, rows), unit = _rows(result, "per_class"), result["periods"][-1]["area_unit"]
    return [
        *first,
        *class_columns([row["period"]["classes"][row["index"]] for row in rows]),
        column("trend", "Trend", rows, "trend", kind=Kind.TEXT),
        column("mapped_net", in_unit("Mapped net change", unit), rows, "mapped_net_change"),
        *with_limits("net", in_unit("Net change", unit), rows, "net_change"),
        *with_limits("gain", in_unit("Gain", unit), rows, "gain"),
        *with_limits("loss", in_unit("Loss", unit), rows, "loss"),
    ]


def _transitions(result: Json) -> list[Column]:
    (first, rows), unit = _rows(result, "transitions"), result["periods"][-1]["area_unit"]
    titles = {one["label"]: class_title(one) for period in result["periods"] for one in period["classes"]}
    return [
        *first,
        Column("from_class", "From", [titles[row["from"]] for row in rows], Kind.TEXT),
        Column("to_class", "To", [titles[row["to"]] for row in rows], Kind.TEXT),
        column("mapped_area", in_unit("Mapped area", unit), rows, "mapped_area"),
        *with_limits("area", in_unit("Adjusted area", unit), rows, "area"),
    ]


class Change(Algorithm):
    """Estimates what really changed between maps of several dates: which classes grew or shrank, and how
    much of the mapped change is real. Two maps that are each 90% right can show change that is mostly error.

    Drag the maps into the order of time, or give one raster with a band for each date. The reference needs a
    label for each date.

    A sample that mapacc drew on both maps needs nothing more. For any other, say <b>how the reference was
    chosen</b>.
    """

    title = "Assess change between dates"
    tables = [Table("TABLE", "Change by class", _by_class), Table("TRANSITIONS", "Transitions", _transitions)]
    numbers = [
        *number_with_limits("CHANGED_AREA", "Area that changed", *_CHANGE, "area"),
        *number_with_limits("REAL_CHANGE", "Share of mapped change that is real", *_CHANGE, "users_accuracy"),
    ]

    def inputs(self) -> list[Parameter]:
        return [
            inputs.classified_maps("Maps, from the earliest on", dates=True),
            *inputs.reference(as_option=True, dates=True),
            *inputs.design(with_priors=False),
            *advanced(flag("TRANSITION_STRATA", "The strata are the transitions", ("strata", "transitions"))),
            *options.rare(options.ZONES, "BY", options.ASSESSMENT, "REQUIRE"),
        ]

    def headline(self, result: Json) -> str:
        period = result["periods"][-1]
        whole, change = period["change"], figure(result, *_CHANGE)
        if change is None:
            real = in_words(whole, whole["sample"]["per_class"][1]["users_accuracy"])
            return f"{real} of the mapped change is real, in the sample only. {NO_DESIGN}"
        words = f"{in_words(whole, change['users_accuracy'])} of the mapped change is real."
        if figure(change, "area", "value") is not None:
            words = f"{in_words(whole, change['area'], unit_title(period['area_unit']))} changed, and {words}"
        for trend in ("grew", "shrank"):
            found = [one for one, own in zip(period["classes"], period["per_class"]) if own["trend"] == trend]
            if found:
                words += f" {', '.join(one['name'] or 'Class ' + one['label'] for one in found)} {trend}."
        return words
