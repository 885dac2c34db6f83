"""Which openshift-install the user's command would run. No other word of the command is ever run."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from posixpath import basename

from ...evidence.installer_program import InstallerCall
from ...knowledge.installer_program import NAME, SETTINGS

# These start the program on the same machine, with the same meaning of its path.
_TRANSPARENT = ("env", "sudo", "nice", "ionice", "nohup", "time", "timeout", "stdbuf", "setsid", "exec", "command")
_SHELLS = ("sh", "bash", "dash", "ksh", "zsh")
_CHANGES_FOLDER = r"-[CDR].*|--(?:chdir|chroot).*"
_OPTION_WITH_VALUE = r"-[ugnckso]|--(?:user|group|unset|signal)"


def installer_call(command: list[str], environment: Mapping[str, object]) -> InstallerCall:
    """A command that does not mention the installer, such as a script's name, leaves the choice to the PATH."""
    call = InstallerCall(environment={name: str(value) for name, value in environment.items()})
    _follow(command, call)
    if not re.search(rf"(?<![\w.-]){NAME}(?![\w./-])", " ".join(command)):
        call.wrapper = ""
    call.environment = {name: value for name, value in call.environment.items() if re.fullmatch(SETTINGS, name)}
    return call


def _follow(words: list[str], call: InstallerCall) -> None:
    previous = wrapper = ""
    for position, word in enumerate(words):
        name = basename(word)
        if assigned := re.fullmatch(r"(?s)(\w+)=(.*)", word):
            if "$" in word and re.fullmatch(SETTINGS, assigned[1]):
                break
            call.environment[assigned[1]] = assigned[2]
        elif re.fullmatch(NAME, name) and "$" not in word:
            call.program = word
            return
        elif name in _SHELLS and re.fullmatch(r"-[a-z]*c", "".join(words[position + 1 : position + 2])):
            with suppress(IndexError, ValueError):
                _follow(shlex.split(words[position + 2]), call)
                return
            break
        elif name in _TRANSPARENT:
            wrapper = name
        elif re.fullmatch(_CHANGES_FOLDER, word) or not (
            wrapper and (re.fullmatch(r"-.*|[\d.]+[smhd]?", word) or re.fullmatch(_OPTION_WITH_VALUE, previous))
        ):
            wrapper = name if re.fullmatch(r"[a-z][\w.-]{0,30}", name) and not re.fullmatch(NAME, name) else wrapper
            break
        previous = word
    call.wrapper = wrapper if wrapper not in ("", "cd", "set", "export") else "a shell"
