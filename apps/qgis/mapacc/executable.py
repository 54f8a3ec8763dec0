"""Finds and runs the mapacc program."""

import functools
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsApplication, QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtCore import QProcess, QProcessEnvironment

SETTING = "MAPACC_PROGRAM"
WINDOWS = os.name == "nt"
BUNDLE = Path(__file__).parent / "program" / "bin"
OTHER_VERSION = "The plugin and the mapacc program differ in version. Update the older."


def find() -> str:
    """That of the setting, or else the plugin's own, or else one on the PATH."""
    chosen = ProcessingConfig.getSetting(SETTING)
    own = BUNDLE / ("mapacc.exe" if WINDOWS else "mapacc")
    if not chosen and own.is_file():
        if not os.access(own, os.X_OK):  # Unzipping loses the bit.
            try:
                own.chmod(own.stat().st_mode | 0o111)
            except OSError as error:
                raise QgsProcessingException(f"{own} must be made executable: {error.strerror}.") from None
        return str(own)
    program = shutil.which(chosen or "mapacc")
    if program is None:
        raise QgsProcessingException(
            f"The mapacc program was not found {f'at {chosen}' if chosen else 'on the PATH'}. Install the "
            "plugin from the ZIP for your system, which has the program inside. Or install the program, and "
            "choose it under Settings > Options > Processing > Providers > mapacc."
        )
    return str(program)


def can_read(path: str, driver: str) -> bool:
    """Whether the program has that GDAL driver, and can reach the file."""
    program = find()
    formats = _formats(program, os.path.getmtime(program))
    is_remote = re.search(r"://|/vsi(?!zip|gzip|tar)\w+[/?]", path)
    return driver in formats and "/vsimem/" not in path and (not is_remote or "HTTP" in formats)


@functools.lru_cache
def _formats(program: str, _modified: float) -> set[str]:
    process = _start(program, ["--formats"])
    process.waitForFinished(-1)
    if process.exitStatus() != QProcess.ExitStatus.NormalExit or process.exitCode() != 0:
        complaint = _text(process.readAllStandardError())
        raise QgsProcessingException(
            OTHER_VERSION if process.exitCode() == 2 else f"{program} does not run. {complaint}"
        )
    return set(_text(process.readAllStandardOutput()).splitlines())


@dataclass
class Printed:
    report: str
    notes: list[str]
    warnings: list[str]


def run(arguments: list[str], outputs: Iterable[str], feedback: QgsProcessingFeedback) -> Optional[Printed]:
    """Raises the program's error. It has ended on return, also when cancelled, which gives None."""
    program = find()
    feedback.pushCommandInfo(" ".join(map(shell_word, [program, *arguments])))
    process = _start(program, arguments)
    messages = _follow(process, feedback)
    if feedback.isCanceled() or process.exitStatus() != QProcess.ExitStatus.NormalExit:
        _remove_drafts(outputs)
        if feedback.isCanceled():
            return None
        raise QgsProcessingException(f"{program} crashed or was stopped. {messages}")
    if process.exitCode() != 0:
        messages = re.sub(r"^mapacc: (error: )?|^See 'mapacc .*'\.$", "", messages, flags=re.M).strip()
        raise QgsProcessingException(messages or f"{program} ended with status {process.exitCode()}.")
    printed = Printed(_text(process.readAllStandardOutput()), [], [])
    for message in filter(None, map(str.strip, re.split(r"^mapacc: ", messages, flags=re.M))):
        kind = printed.notes if message.startswith("note: ") else printed.warnings
        kind.append(re.sub("^(note|warning): ", "", message))
    return printed


def shell_word(word: str) -> str:
    """For a POSIX shell, or for cmd.exe."""
    if not WINDOWS:
        return shlex.quote(word)
    if re.fullmatch(r"[\w+=.,:/\\@-]+", word):
        return word
    # A space in front has it quoted in any case. Quotes do not keep cmd.exe from % and from inner quotes.
    quoted = '"' + subprocess.list2cmdline([" " + word])[2:]
    return re.sub(r'["%^&|<>()]', r"^\g<0>", quoted) if re.search('["%]', word) else quoted


def _start(program: str, arguments: list[str]) -> QProcess:
    """Unlike subprocess, QProcess opens no console window on Windows."""
    process = QProcess()
    process.setProcessEnvironment(_environment(program))
    process.setStandardInputFile(QProcess.nullDevice())
    process.start(program, arguments)
    if not process.waitForStarted(-1):
        raise QgsProcessingException(f"{program} did not start: {process.errorString()}")
    return process


def _environment(program: str) -> QProcessEnvironment:
    """Without the data of QGIS' own PROJ and GDAL, with which other versions pick other datum shifts.

    The plugin's own program sees to that itself, and uses QGIS' datum grids.
    """
    environment = QProcessEnvironment.systemEnvironment()
    installation = os.path.commonprefix([QgsApplication.prefixPath(), QgsApplication.pkgDataPath()])
    if Path(program).parent == BUNDLE or installation == "/usr":  # There, QGIS has no data of its own.
        return environment
    for name in ("PROJ_DATA", "PROJ_LIB", "GDAL_DATA", "GDAL_DRIVER_PATH"):
        folders = environment.value(name).split(os.pathsep)
        others = [folder for folder in folders if folder and not Path(folder).is_relative_to(installation)]
        environment.insert(name, os.pathsep.join(others)) if others else environment.remove(name)
    return environment


def _text(data: bytes) -> str:
    return bytes(data).decode("utf-8", "replace").replace("\r\n", "\n")


def _follow(process: QProcess, feedback: QgsProcessingFeedback) -> str:
    """Shows the progress until the process ends, and gives the rest of its standard error."""
    process.setReadChannel(QProcess.ProcessChannel.StandardError)
    messages = []
    while process.state() != QProcess.ProcessState.NotRunning or process.canReadLine():
        if feedback.isCanceled():
            process.terminate()  # A console program on Windows never hears of it.
            if not process.waitForFinished(300 if WINDOWS else 2000):
                process.kill()
                process.waitForFinished(-1)
            break
        process.waitForFinished(50)
        while process.canReadLine():
            line = _text(process.readLine())
            if progress := re.fullmatch(r"progress: (\d+)%\n", line):
                feedback.setProgress(int(progress[1]))
            else:
                messages.append(line)
    return "".join(messages) + _text(process.readAllStandardError())


def _remove_drafts(outputs: Iterable[str]) -> None:
    """The program writes each output in a hidden folder beside it, which stays if it is killed.

    One that holds anything else is another run's, or has the old file that was about to be replaced.
    """
    for output in (Path(path).resolve() for path in outputs):
        for folder in output.parent.glob(".mapacc-????????"):
            if all(file.name.startswith(output.stem + ".") for file in folder.glob("*")):
                shutil.rmtree(folder, ignore_errors=True)
