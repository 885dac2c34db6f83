"""Reading an inventory's files. Ansible's parsers decide what is accepted; our readers say where and why not."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ansible.errors import AnsibleError, AnsibleFileNotFound
from ansible.inventory.data import InventoryData
from ansible.inventory.manager import IGNORED, InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.utils.addresses import parse_address
from ansible.plugins.inventory import expand_hostname_range
from ansible.plugins.loader import inventory_loader

from .. import limits
from ..decoding import decode
from ..errors import InputError
from ..evidence.inputs import Input
from ..files import read_up_to
from ..readers.inventory.host_ranges import Expand, RangeCount
from ..readers.inventory.ini_inventory import ini_host_patterns, read_ini_inventory
from ..readers.inventory.outline import DYNAMIC, Fault, Outline
from ..readers.inventory.yaml_inventory import is_yaml_mapping, read_vars_file, read_yaml_inventory, yaml_host_patterns

_YAML_SUFFIXES = (".yml", ".yaml", ".json")
# Also in upper case, and with the .txt that Windows adds and hides.
_NEAR_YAML_SUFFIX = re.compile(r"\.(?:ya?ml|json)(?:\.txt)?$", re.IGNORECASE)
_RENAME = "Rename the file so that it ends in .yml, in lower case."
_SKIPPED_NAME = "Ansible skips files with such a name"
_UNDECODED = re.compile("[\udc80-\udcff]")


def shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _expander(path: Path) -> Expand:
    count = RangeCount(shown(path))

    def expand(pattern: str) -> tuple[str, ...] | None:
        count.add(pattern)
        with suppress(AnsibleError, ValueError):  # Ansible takes what is not host[:port] as it is
            pattern = parse_address(pattern, allow_ranges=True)[0]
        with suppress(AnsibleError, IndexError, OverflowError, RecursionError, ValueError):
            return tuple(expand_hostname_range(pattern)) if "[" in pattern else (pattern,)
        return None

    return expand


def _is_program(path: Path) -> bool:
    if not (os.access(path, os.R_OK | os.X_OK) and path.is_file()):
        return False
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF"))


def _wrong_extension(path: Path) -> str:
    if path.suffix.lower() in _YAML_SUFFIXES:
        return f"its extension {path.suffix} has uppercase letters"
    return f"its extension is {path.suffix} and not .yml, .yaml or .json"


def _encoding_faults(data: bytes, path: Path, *, is_yaml: bool) -> list[Fault]:
    """Ansible's INI parser accepts other encodings in comments that start in the first column."""
    for number, line in enumerate(data.splitlines(), 1):
        if _UNDECODED.search(decode(line, "surrogateescape")) and (is_yaml or line[:1] not in b"#;"):
            reason = "a character on this line is not UTF-8"
            reason += "" if is_yaml else ", so Ansible on Python 2 rejects the file"
            return [Fault("syntax" if is_yaml else "ignored", shown(path), number, reason, "Save the file as UTF-8.")]
    return []


class InventoryFiles:
    """Parses the static files among the sources into `manager`, printing none of their lines. Runs no script."""

    def __init__(self, loader: DataLoader, sources: list[Path], loaded_groups: Iterable[str] = ()) -> None:
        self._loader, self._loaded_groups = loader, list(loaded_groups)
        self._data = InventoryData()
        self.outline = Outline()
        self.dynamic: list[str] = []
        self.inputs: list[Input] = []
        for source in sources:
            for path in self._files_of(source):
                self._add(path, *self._read_source(path))
        self._data.reconcile_inventory()
        self.manager = InventoryManager(loader, [str(source) for source in sources], parse=False)
        # VariableManager needs a manager, which has no public way to take over an InventoryData.
        self.manager.groups.update(self._data.groups)
        self.manager.hosts.update(self._data.hosts)
        for folder in dict.fromkeys(source if source.is_dir() else source.parent for source in sources):
            self._read_vars_folder(folder / "group_vars")
            self._read_vars_folder(folder / "host_vars")

    @property
    def complete(self) -> bool:
        """An undefined group is noticed only after the last line, so everything has been read by then."""
        return not any(fault.kind == "syntax" for fault in self.outline.faults)

    def _note_unused(self, path: Path, reason: str) -> None:
        self.inputs.append(Input(shown(path), unused=reason))

    def _add(self, path: Path, kind: str, outline: Outline) -> None:
        self.outline.extend(outline)
        if fault := next((fault for fault in outline.faults if fault.kind == "syntax"), None):
            self._note_unused(path, f"line {fault.line}: {fault.reason}" if fault.line else fault.reason)
        else:
            self.inputs.append(Input(shown(path), kind=kind))

    def _files_of(self, source: Path) -> Iterator[Path]:
        if not source.is_dir():
            yield source
            return
        for path in sorted(source.iterdir()):
            if path.suffix == ".ini":
                reason = "in an inventory directory, the installer's Ansible skips .ini files"
                fix = "Rename the file without its extension."
                self.outline.faults.append(Fault("ignored", shown(path), None, reason, fix))
            if not IGNORED.search(os.fsencode(path.name)):
                yield from self._files_of(path)
            elif path.name not in ("group_vars", "host_vars"):
                self._note_unused(path, _SKIPPED_NAME)

    def _content(self, path: Path, outline: Outline) -> bytes | None:
        try:
            if read_up_to(path, limits.FILE_SIZE) is None:
                reason = limits.FILE_SIZE.exceeded_by(shown(path))
                raise InputError(f"{reason}. Split it, or move it out of the inventory.")
            plain = self._loader.get_real_file(str(path))  # decrypts a vault
        except OSError as error:
            reason, fix = f"the file cannot be read: {error.strerror}", "Check the path and its permissions."
        except AnsibleFileNotFound:
            reason, fix = "Ansible cannot find the file", "Use a path without a comma."
        except AnsibleError:
            reason, fix = "the file is encrypted", "Give its password (--ask-vault-pass or --vault-password-file)."
        else:
            try:
                return Path(plain).read_bytes()
            finally:
                self._loader.cleanup_tmp_file(plain)
        outline.faults.append(Fault("syntax", shown(path), None, reason, fix))
        return None

    def _read_source(self, path: Path) -> tuple[str, Outline]:
        """The kind of the file, and its outline."""
        is_dynamic, unread = _is_program(path), Outline()  # a program may be of any size
        data = b"" if is_dynamic else self._content(path, unread)
        if data is None:
            return "inventory", unread
        text = decode(data)
        is_yaml = path.suffix in _YAML_SUFFIXES or (not path.suffix and is_yaml_mapping(text))
        if path.suffix == ".toml" or is_dynamic:
            outline = None
        elif is_yaml:
            outline = read_yaml_inventory(text, shown(path), _expander(path))
        else:
            outline = read_ini_inventory(text, shown(path), _expander(path), self._data.groups)
        if outline is None:
            self.dynamic.append(shown(path))
            for group in self._loaded_groups:  # later files may refer to its groups
                self._data.add_group(group)
            return DYNAMIC, unread
        accepted = self._parses(path, "yaml" if is_yaml else "ini", text)
        if is_yaml and not accepted and (as_ini := self._as_ini(path, text)):
            return "inventory", as_ini
        if not (is_yaml or accepted or outline.groups) and is_yaml_mapping(text):
            reason = f"the file is YAML, but Ansible reads it as INI, because {_wrong_extension(path)}"
            return "inventory", Outline(faults=[Fault("syntax", shown(path), None, reason, _RENAME)])
        if "\0" not in text:
            outline.faults += _encoding_faults(data, path, is_yaml=is_yaml)
        is_explained = any(fault.kind != "ignored" for fault in outline.faults)
        if accepted:
            kept = (fault for fault in outline.faults if fault.kind in ("syntax", "ignored"))
            outline.faults = [replace(fault, kind="ignored") for fault in kept]
        elif text.strip() and not is_explained and (outline.groups or not is_yaml):
            fix = f"See why with: ansible-inventory -i {shown(path)} --graph"
            outline.faults.append(Fault("syntax", shown(path), None, "Ansible rejects the file", fix))
        return "inventory", outline

    def _as_ini(self, path: Path, text: str) -> Outline | None:
        """Ansible falls back to its INI parser whatever the file name is."""
        outline = read_ini_inventory(text, shown(path), _expander(path), self._data.groups)
        if not outline.groups:
            return None
        self._parses(path, "ini", text)
        return outline

    def _parses(self, path: Path, plugin: str, text: str) -> bool:
        """Calls one inventory plugin. InventoryManager would try all, run scripts, and print the lines that fail."""
        self._data.current_source = str(path)
        try:
            if plugin == "ini":
                patterns = ini_host_patterns(text)
            else:
                patterns = yaml_host_patterns(self._loader.load(text, str(path)))
            count = RangeCount(shown(path))
            for pattern in patterns:  # Ansible also expands lines that our readers skip as faulty
                count.add(pattern)
            inventory_loader.get(f"ansible.builtin.{plugin}").parse(self._data, self._loader, str(path))
        except InputError:
            raise
        except Exception:  # the parsers raise many types, and their messages quote the line
            return False
        return True

    def _read_vars_folder(self, folder: Path) -> None:
        is_for_groups = folder.name == "group_vars"
        names = self.manager.groups if is_for_groups else self.manager.hosts
        for entry in sorted(folder.iterdir()) if folder.is_dir() else ():
            name = entry.name if entry.name in names else _NEAR_YAML_SUFFIX.sub("", entry.name)
            opened = [Path(os.fsdecode(found)) for found in self._loader.find_vars_files(str(folder), name)]
            for path in sorted(filter(Path.is_file, entry.rglob("*") if entry.is_dir() else [entry])):
                is_hidden = any(part.startswith(".") or part.endswith("~") for part in path.relative_to(folder).parts)
                if path in opened and name in names:
                    self._add(path, folder.name, self._variables_in(path, folder.name, name))
                elif is_hidden or (entry.is_dir() and not _NEAR_YAML_SUFFIX.search(path.name) and path.suffix):
                    self._note_unused(path, _SKIPPED_NAME)
                elif name in names:
                    self._report_skipped(path, opened)
                    self._read_unused_vars_file(path, folder.name, path.name)
                else:
                    self._note_unused(path, f"the inventory has no {'group' if is_for_groups else 'host'} {name}")
                    self._read_unused_vars_file(path, folder.name, name)

    def _report_skipped(self, path: Path, opened: list[Path]) -> None:
        """A file that was meant for a group or host of the inventory."""
        if path.suffix in ("", *_YAML_SUFFIXES) and opened:
            reason = f"Ansible skips the file, because it finds {shown(opened[0])} first"
            fix = "Merge the files of one group or host, or put them into one directory of that name."
        else:
            reason, fix = f"Ansible skips the file, because {_wrong_extension(path)}", _RENAME
        self.outline.faults.append(Fault("ignored", shown(path), None, reason, fix))
        self._note_unused(path, reason)

    def _read_unused_vars_file(self, path: Path, kind: str, name: str) -> None:
        """Its lines may show why a variable is missing. Its errors are harmless, as Ansible never opens it."""
        with suppress(InputError):
            self.outline.assignments += self._variables_in(path, kind, name).assignments

    def _variables_in(self, path: Path, kind: str, name: str) -> Outline:
        group, hosts = (name, ()) if kind == "group_vars" else (None, (name,))
        outline = Outline()
        if (data := self._content(path, outline)) is not None:
            outline = read_vars_file(decode(data), shown(path), group, hosts)
            outline.faults += [] if b"\0" in data else _encoding_faults(data, path, is_yaml=True)
        return outline
