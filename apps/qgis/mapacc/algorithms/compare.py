from .. import inputs, options
from ..algorithm import Algorithm
from ..parameters import Parameter
from ..results import Json, Number, in_words
from ..tables import Column, Kind, Table, column, with_limits


def difference_table(key: str) -> Table:
    def columns(result: Json) -> list[Column]:
        pairs = result["pairs"]
        return [
            column("first", "First", pairs, "first", kind=Kind.TEXT),
            column("second", "Second", pairs, "second", kind=Kind.TEXT),
            column("verdict", "Verdict", pairs, "verdict", kind=Kind.TEXT),
            *with_limits("difference", "First minus second", pairs, key, kind=Kind.SHARE),
            column("p_holm", "Adjusted p", pairs, "p_holm"),
        ]

    return Table("TABLE", "Differences by pair", columns)


def difference_numbers(key: str, title: str) -> list[Number]:
    return [
        Number("DIFFERENCE", f"Difference in {title} of the first two maps", ("pairs", 0, key, "value")),
        Number("P_VALUE", "Its p-value, adjusted for the number of pairs", ("pairs", 0, "p_holm")),
    ]


def difference_headline(result: Json, key: str, title: str) -> str:
    pairs, first = result["pairs"], result["results"][0]
    if len(pairs) > 1:
        decided = sum(pair["verdict"].endswith("_better") for pair in pairs)
        return f"one map is really the better in {decided} of {len(pairs)} pairs."
    whose = "" if first["map"] else " in the sample"
    return f"{title}{whose} differs by {in_words(first, pairs[0][key])}. {pairs[0]['verdict_text']}"


class Compare(Algorithm):
    """Tells whether one map is really more accurate than another, or whether the difference could be
    chance.

    All maps are assessed on the reference data that they all cover. They need the same class codes, and may
    be on any grids. Class names come from the first map's style.

    Say <b>how the reference was chosen</b> to compare the whole maps. If it was drawn within the classes of
    one map, choose that map as the strata.
    """

    title = "Compare classified maps"
    tables = [difference_table("overall_accuracy_difference")]
    numbers = difference_numbers("overall_accuracy_difference", "overall accuracy")

    def inputs(self) -> list[Parameter]:
        return [
            inputs.classified_maps("Classified maps"),
            *inputs.reference(as_option=True),
            *inputs.design(),
            *options.rare(options.ASSESSMENT, "SHARES ALTERNATE_FIELD"),
        ]

    def headline(self, result: Json) -> str:
        return difference_headline(result, "overall_accuracy_difference", "overall accuracy")
