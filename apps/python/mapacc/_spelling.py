"""The library's messages, with options spelt as keywords."""

import re

from . import _core

_OPTIONS = [option for command in _core.commands.values() for option in command.options()]
_FLAGS = {option.name for option in _OPTIONS if not option.value_name}
_WORDS = {word for option in _OPTIONS for word in [*option.choices, *option.value_name.split("|")[1:]]}
_WORDS |= {*_core.doubt_codes, "systematic", "transitions"}
_NAMES = "|".join(sorted({option.name for option in _OPTIONS}, key=len, reverse=True))
_VALUE = r"""(?: (?P<value>'[^'\n]*'|"[^"\n]*"|(?!--)[^\s<]*[^\s<.,;:)'](?:,\.\.\.)?))?"""
_MARKED = re.compile(rf"<<(?P<name>{_NAMES})>>{_VALUE}")
_DASHED = re.compile(rf"(?<![^\s(])--(?P<name>{_NAMES})(?![\w-]){_VALUE}")
_COMMAND = re.compile(rf"\bmapacc (?=(?:{'|'.join(_core.commands)})\b)")


def keyword_of(name: str) -> str:
    return name.replace("-", "_")


def _literal(word: str) -> str | None:
    """The word after an option as Python would have it; none where the sentence just goes on."""
    if word[0] in "'\"" or re.fullmatch(r"-?\d+(\.\d+)?(e[+-]?\d+)?", word):
        return word
    is_value = re.search(r"[\d=:]", word) or word.isupper() or _WORDS.issuperset(word.split(","))
    return f'"{word}"' if is_value and word[0] != "(" else None


def _as_keyword(found: re.Match[str]) -> str:
    keyword, word = keyword_of(found["name"]), found["value"]
    rest = f" {word}" if word else ""
    if found["name"] in _FLAGS:
        return f"{keyword}=True{rest}"
    return f"{keyword}={word and _literal(word) or rest}"


def spelt(text: str) -> str:
    """For a message that marks its options, as in "give <<map-nodata>> 0"."""
    return _COMMAND.sub("mapacc.", _MARKED.sub(_as_keyword, text))


def respelt(text: str) -> str:
    """For text that was written for the command line."""
    return _COMMAND.sub("mapacc.", _DASHED.sub(_as_keyword, text))
