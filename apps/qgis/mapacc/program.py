"""Finds and runs the mapacc program."""

import re
import shlex
import shutil

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtCore import QProcess

SETTING = "MAPACC_PROGRAM"


def find() -> str:
    chosen = ProcessingConfig.getSetting(SETTING)
    program = shutil.which(chosen or "mapacc")
    if program is None:
        raise QgsProcessingException(
            f"The mapacc program was not found {f'at {chosen}' if chosen else 'on the PATH'}. Install its "
            "Debian package or build it, as docs/install.md in mapacc's source says. Then put it on the "
            "PATH, or choose it under Settings > Options > Processing > Providers > mapacc."
        )
    return str(program)


def run(arguments: list[str], feedback: QgsProcessingFeedback) -> None:
    """Logs what the program prints, and raises its error. It has ended on return, also when cancelled."""
    program = find()
    feedback.pushCommandInfo(shlex.join([program, *arguments]))
    process = QProcess()
    process.setStandardInputFile(QProcess.nullDevice())
    process.setReadChannel(QProcess.ProcessChannel.StandardError)
    process.start(program, arguments)
    if not process.waitForStarted(-1):
        raise QgsProcessingException(f"{program} did not start: {process.errorString()}")
    messages = _follow(process, feedback)
    if feedback.isCanceled():
        return
    if process.exitStatus() != QProcess.ExitStatus.NormalExit:
        raise QgsProcessingException(f"{program} crashed or was stopped. {messages}")
    if process.exitCode() != 0:
        messages = re.sub(r"^mapacc: error: |^See 'mapacc .*--help'\.$", "", messages, flags=re.M).strip()
        raise QgsProcessingException(messages or f"{program} ended with status {process.exitCode()}.")
    # The log is HTML, where runs of plain spaces would close up the columns.
    feedback.pushConsoleInfo(_text(process.readAllStandardOutput()).replace("  ", "\u00a0\u00a0"))
    for message in filter(None, re.split(r"^mapacc: ", messages, flags=re.M)):
        log = feedback.pushInfo if message.startswith("note: ") else feedback.pushWarning
        log(message.removeprefix("warning: ").strip())


def _text(data: bytes) -> str:
    return bytes(data).decode("utf-8", "replace").replace("\r\n", "\n")


def _follow(process: QProcess, feedback: QgsProcessingFeedback) -> str:
    """Shows the progress until the process ends, and gives the rest of its standard error."""
    messages = []
    while process.state() != QProcess.ProcessState.NotRunning or process.canReadLine():
        if feedback.isCanceled():
            process.terminate()  # Lets it remove its temporary files.
            if not process.waitForFinished(2000):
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
