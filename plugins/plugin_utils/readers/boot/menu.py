"""Reads the boot entries of PXELINUX, iPXE and GRUB.

Sample input::

    LABEL master
        KERNEL rhcos-kernel
        APPEND initrd=rhcos-initramfs.img coreos.inst.install_dev=/dev/sda
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Annotated

from ... import limits
from ...codec import Key
from ...decoding import BOM
from ..look_alikes import REMOVE_BOM, RETYPE, look_alike_in
from ..source import Line, Problem
from ..text import numbered_lines

VIRT_INSTALL, DISK_INSTALLER, IMAGE_EDITOR = "virt-install", "coreos-installer install", "coreos-installer"
TYPED_IN = "kernel arguments"  # at the boot prompt of an ISO image
_KEPT = ("ip", "nameserver", "initrd", "rd.neednet", "bond", "vlan", "coreos.", "ignition.")  # others may be secrets
_LOADING = ("kernel", "linux", "linuxefi", "linux16", "append", "imgargs", "initrd", "initrdefi", "initrd16")
_VARIABLE = re.compile(r"\$\{([\w-]+)\}|\$(\w+)")


@dataclass
class BootEntry:
    label: Annotated[str, Key("label")]
    location: Annotated[Line, Key("place")]
    loader: Annotated[str, Key("loader")]
    kernel: Annotated[str, Key("kernel")] = ""
    initrds: Annotated[list[str], Key("initrds")] = field(default_factory=list)
    arguments: Annotated[list[str], Key("arguments")] = field(default_factory=list)
    loaded_names: Annotated[list[str], Key("loaded_names")] = field(default_factory=list)  # what iPXE calls each initrd
    root: Annotated[str, Key("root")] = ""  # the device from which GRUB loads, if the menu sets one
    modules: Annotated[list[str], Key("modules")] = field(default_factory=list)  # PXELINUX needs them for the menu
    # Only for a command in a script, whose program is the `loader`.
    mac: Annotated[str, Key("mac")] = ""
    ignition_file: Annotated[str, Key("ignition_file")] = ""  # the name of a file that is embedded, not fetched
    live_ignition_file: Annotated[str, Key("live_ignition_file")] = ""  # the same, for the live system
    embeds_network: Annotated[bool, Key("embeds_network")] = False  # from NetworkManager's files
    is_conditional: Annotated[bool, Key("conditional")] = False  # the script does not show whether it runs
    ignition_hash: Annotated[str, Key("ignition_hash")] = ""  # as in sha512-DIGEST, if the script spells it out
    # The variables whose values are unknown, by kernel argument. Those under "" may hold any argument.
    variables: Annotated[dict[str, list[str]], Key("variables")] = field(default_factory=dict)
    is_misquoted: Annotated[bool, Key("misquoted")] = False  # a variable in it is never expanded

    @property
    def is_scripted(self) -> bool:
        return self.loader in (VIRT_INSTALL, DISK_INSTALLER, IMAGE_EDITOR, TYPED_IN)

    def values(self, name: str) -> list[str]:
        return [word.partition("=")[2] for word in self.arguments if word.partition("=")[0] == name]

    def value(self, name: str) -> str:
        """Of several, the last one counts."""
        return ["", *self.values(name)][-1]


def read_boot_menu(text: str, file: str) -> tuple[list[BootEntry], list[Problem]]:
    if re.search(r"(?m)^[^\w\n#]*(?:menuentry|linuxefi|linux16)\s", text):
        loader = "GRUB"
    elif re.search(r"(?mi)^[^\w\n#:]*(?:label|append)\s", text):
        loader = "PXELINUX"
    else:
        loader = "GRUB" if re.search(r"(?m)^[^\S\n]*linux\s", text) else "iPXE"
    reader = _Reader(file, loader)
    reader.problems += _start_problems(text, file, loader)
    pending, start = "", 0
    for number, line in numbered_lines(text):
        start = start if pending else number
        if line.endswith("\\") and loader != "PXELINUX":
            pending += line[:-1] + " "
            continue
        if not (pending or line).startswith("#"):
            reader.read(start, pending + line)
        pending = ""
    return reader.finish(), reader.problems


def _start_problems(text: str, file: str, loader: str) -> list[Problem]:
    """Not fatal, because the file may be a copy, or a script that is built into iPXE."""
    if loader == "iPXE" and re.search(r"(?m)^[^\w\n]*#!ipxe", text) and not text.startswith("#!ipxe"):
        what = "a byte order mark" if text.startswith(f"{BOM}#!ipxe") else "other text"
        reason, fix = f"{what} comes before #!ipxe, so iPXE does not run the file as a script", "Delete it."
    elif loader == "PXELINUX" and re.match(rf"{BOM}\w", text):
        reason, fix = "the file starts with a byte order mark, so PXELINUX skips its first line", REMOVE_BOM
    else:
        return []
    return [Problem(file, 1, reason, fix, fatal=False, partial=False)]


def _kept(words: list[str]) -> list[str]:
    words = [word.replace('"', "").replace("'", "") for word in words]
    return [word for word in words if word.startswith("$") or word.lower().startswith(_KEPT)]


class _Reader:
    def __init__(self, file: str, loader: str) -> None:
        self._file, self._loader = file, loader
        self.problems: list[Problem] = []
        self._entries = [BootEntry("", Line("", file, 1), loader)]  # for the lines before the first label
        self._variables: dict[str, str] = {}
        self._directives: dict[str, str] = {}

    def _open(self, label: str, number: int) -> None:
        self._entries.append(BootEntry(label, Line(f"entry {label}".strip(), self._file, number), self._loader))

    def _set_arguments(self, words: list[str], number: int) -> None:
        entry = self._entries[-1]
        entry.arguments, entry.location = _kept(words), Line(f"entry {entry.label}".strip(), self._file, number)

    def _with_variables(self, number: int, line: str) -> str:
        """Empty if it grows too long, as it does when a variable is doubled again and again."""

        def value(found: re.Match[str]) -> str:
            return self._variables.get(found[1] or found[2], found[0])

        growth = sum(len(value(found)) - len(found[0]) for found in _VARIABLE.finditer(line))
        if len(line) + growth <= limits.SERVER_LINE.maximum:
            return _VARIABLE.sub(value, line)
        reason = limits.SERVER_LINE.exceeded_by("with its variables expanded, the line")
        self.problems.append(Problem(self._file, number, reason, "Shorten it.", fatal=False))
        return ""

    def read(self, number: int, line: str) -> None:
        if self._loader != "PXELINUX":
            line = self._with_variables(number, line)
            line = re.split(r"\s(?:\|\||&&|#)(?:\s|$)", line)[0]
        keyword, *words = line.split() or [""]
        if keyword.lower() in _LOADING and (character := look_alike_in(line)):
            reason = f"the line contains {character}, which {self._loader} does not read as ASCII"
            self.problems.append(Problem(self._file, number, reason, RETYPE))
        if "=" in keyword and _kept([keyword]):
            reason = "kernel arguments are on a line of their own, so the boot loader ignores them"
            self.problems.append(Problem(self._file, number, reason, "Join them to the line above."))
        elif self._loader == "PXELINUX":
            self._read_pxelinux(keyword.lower(), words, number)
        elif self._loader == "GRUB":
            self._read_grub(keyword, words, number, line)
        else:
            self._read_ipxe(keyword, words, number)

    def _read_pxelinux(self, keyword: str, words: list[str], number: int) -> None:
        if keyword == "label":
            self._open(" ".join(words), number)
        elif keyword in ("kernel", "linux") and words:
            self._entries[-1].kernel = words[0]
        elif keyword in ("default", "ui", "path") and words:
            self._directives[keyword] = words[0]
        elif keyword == "initrd":
            self._entries[-1].initrds = "".join(words).split(",")
        elif keyword == "append":
            if self._entries[-1].arguments:
                reason = "a second APPEND line replaces the first"
                self.problems.append(Problem(self._file, number, reason, "Join them.", fatal=False, partial=False))
            self._set_arguments(words, number)

    def _read_grub(self, keyword: str, words: list[str], number: int, line: str) -> None:
        if keyword == "menuentry":
            title = re.match(r"""\S+\s+(?:'([^']*)'|"([^"]*)"|(\S+))""", line)
            self._open(title[title.lastindex or 0] if title else "", number)
        elif keyword == "set":
            name, _, value = " ".join(words).partition("=")
            self._variables[name] = value.strip("\"'")
        elif keyword in ("linux", "linuxefi", "linux16") and words:
            self._entries[-1].kernel = words[0]
            self._entries[-1].root = "" if (root := self._variables.get("root", "")) in ("tftp", "(tftp)") else root
            self._set_arguments(words[1:], number)
        elif keyword == "search":  # it sets the root to a disk
            self._variables["root"] = "$root"
        elif keyword in ("initrd", "initrdefi", "initrd16"):
            self._entries[-1].initrds = words

    def _read_ipxe(self, keyword: str, words: list[str], number: int) -> None:
        name = ""
        while words and words[0].startswith("-"):
            takes_value = words[0] in ("--name", "-n", "--timeout", "-t")
            name = "".join(words[1:2]) if words[0] in ("--name", "-n") else words[0].partition("--name=")[2] or name
            words = words[1 + takes_value :]
        if keyword.startswith(":"):
            self._open(keyword[1:], number)
        elif keyword == "set" and words:
            # Scripts set a variable under each label and then jump to a shared entry, which is not followed here.
            is_reset = words[0] in self._variables and len(self._entries) > 1
            self._variables[words[0]] = f"${{{words[0]}}}" if is_reset else " ".join(words[1:])
        elif keyword in ("kernel", "imgselect") and words:
            if self._entries[-1].kernel:
                self._open(self._entries[-1].label, number)
            self._entries[-1].kernel = words[0]
            self._set_arguments(words[1:], number)
        elif keyword == "imgargs":
            self._set_arguments(words[1:], number)
        elif keyword in ("initrd", "imgfetch", "module") and words:
            self._entries[-1].initrds.append(words[0])
            self._entries[-1].loaded_names.append(name or "".join(words[1:2]) or words[0].rpartition("/")[2])

    def finish(self) -> list[BootEntry]:
        entries = [entry for entry in self._entries if entry.kernel]
        for entry in entries if self._loader == "PXELINUX" else ():
            shown_by = self._directives.get("ui") or self._directives.get("default", "")
            entry.modules = [shown_by] if shown_by.endswith(".c32") and "path" not in self._directives else []
            entry.arguments = entry.arguments or self._entries[0].arguments
            entry.initrds = entry.initrds or [name for name in entry.value("initrd").split(",") if name]
        return entries
