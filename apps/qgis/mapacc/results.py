"""Figures from the program's JSON, as numbers and in words."""

from dataclasses import dataclass
from typing import Any, Optional

Json = dict[str, Any]


def figure(result: Optional[Json], *keys: Any) -> Any:
    """What the keys lead to; None below a null, and for the limits of a figure that has none."""
    value: Any = result
    for key in keys:
        if value is None:
            break
        value = value.get(key) if key in ("se", "low", "high") else value[key]
    return value


@dataclass
class Number:
    name: str
    title: str
    keys: tuple[Any, ...]


def number_with_limits(name: str, title: str, *keys: Any) -> list[Number]:
    return [
        Number(name, title, (*keys, "value")),
        Number(f"{name}_LOW", f"{title}, lower limit", (*keys, "low")),
        Number(f"{name}_HIGH", f"{title}, upper limit", (*keys, "high")),
    ]


def sample_and_map(key: str, title: str) -> list[Number]:
    return [
        Number(f"SAMPLE_{key.upper()}", f"{title} of the sample", ("sample", key, "value")),
        *number_with_limits(f"MAP_{key.upper()}", f"{title} of the whole map", "map", key),
    ]


def class_title(entry: Json) -> str:
    return " ".join(dict.fromkeys(filter(None, [entry["label"], entry["name"]])))


def unit_title(unit: Optional[str]) -> str:
    """Empty where the unit is the user's own."""
    return {"km2": "km²", "m2": "m²", "acre": "acres", "pixel": "pixels", "ha": "ha"}.get(unit or "", "")


def amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def share(value: float) -> str:
    """Never rounded to all or nothing."""
    return f"{100 * value:.{1 if value in (0, 1) or 0.0005 <= abs(value) < 0.9995 else 4}f}%"


def in_words(result: Json, estimate: Optional[Json], unit: Optional[str] = None) -> str:
    """With its limits. Without a unit, it is a share."""
    if estimate is None or estimate["value"] is None:
        return "undefined"
    written = share if unit is None else amount
    words = f"{written(estimate['value'])} {unit or ''}".strip()
    if estimate.get("low") is None or estimate.get("high") is None:
        return words
    limits = f"{written(estimate['low'])} to {written(estimate['high'])}"
    return f"{words} ({100 * result['confidence']:g}% limits {limits})"


NO_DESIGN = "For the whole map, say “How the reference was chosen”."


def headline_of(result: Json, key: str, title: str, unit: Optional[str] = None) -> str:
    """One figure of the whole map, or else of the sample."""
    if result["map"]:
        return f"{title} {in_words(result, result['map'][key], unit)}."
    return f"{title} {in_words(result, result['sample'][key], unit)} in the sample only. {NO_DESIGN}"
