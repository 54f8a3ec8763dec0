"""Puts what the program says in the words of the dialog."""

import os
import re
from typing import Any

from qgis.core import QgsApplication

from .job import Job
from .parameters import is_advanced

# An option with the word after it, or a command. What starts with a quote is the user's own text.
_MENTION = r"""(?<![\w"/\\=-])--(?P<option>[a-z][a-z-]*[a-z])(?![\w"])(?P<value>[ =][\w:-]+)?"""
_COMMAND = r"(?P<quote>'?)\bmapacc\s(?P<command>[a-z]+)(?P=quote)"


class Wording:
    def __init__(self, job: Job) -> None:
        self._job = job
        # Reports call a file by its last part.
        self._names = {os.path.basename(path): name for path, name in job.names.items()}
        if len(self._names) < len(job.names):
            self._names.clear()
        self._names.update(job.names)
        paths = "|".join(map(re.escape, sorted(filter(None, self._names), key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(
            rf"""(?<![\w/\\.-])(?P<marks>["']?)(?P<path>{paths})(?![\w/\\-]|\.\w)(?P=marks)"""
            rf"|{_MENTION}|{_COMMAND}|(?P<stop>\.\s)"
        )

    def of(self, text: str) -> str:
        return self._translate(text)[0]

    def of_error(self, text: str) -> str:
        """Also tells where the dialog hides a remedy."""
        text, hidden = self._translate(text)
        return text + (f"\nUnder Advanced Parameters: {', '.join(hidden)}." if hidden else "")

    def _translate(self, text: str) -> tuple[str, list[str]]:
        own = algorithm = self._job.algorithm
        hidden: dict[str, None] = {}

        def replace(found: "re.Match[str]") -> str:
            nonlocal algorithm
            if found["path"]:
                return self._names[found["path"]]
            if found["stop"]:
                algorithm = own
                return found[0]
            if found["command"]:
                # The rest of the sentence speaks of that command's options.
                other = QgsApplication.processingRegistry().algorithmById(f"mapacc:{found['command']}")
                algorithm = other or algorithm
                return f"“{other.displayName()}”" if other else found[0]
            definition, spelt = _spell(algorithm, found["option"], found["value"] or "")
            if algorithm is own and is_advanced(definition):
                hidden[f"“{definition.description()}”"] = None
            return spelt

        return self._pattern.sub(replace, text), list(hidden)


def _spell(algorithm: Any, option: str, value: str) -> tuple[Any, str]:
    """The parameter that gives an option, and the words for both the option and what follows it."""
    for parameter in algorithm.parameters:
        if (choice := parameter.choices.get((option, value[1:]))) is not None:
            title = parameter.definition.description()
            return parameter.definition, f"“{title}: {choice}”" if choice else f"“{title}”"
    for parameter in algorithm.parameters:
        if parameter.option() == option:
            return parameter.definition, f"“{parameter.definition.description()}”{value.replace('=', ' ', 1)}"
    extra = algorithm.parameterDefinition("EXTRA")
    return extra, f"“{extra.description()}” --{option}{value}"
