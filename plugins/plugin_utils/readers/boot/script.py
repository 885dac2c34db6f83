"""Reads the virt-install and coreos-installer commands of a shell script as boot entries.

An option of coreos-installer is kept as the kernel argument that means the same.
Sources: virtinst/virtinstall.py and cli.py of virt-manager, and docs/cmd/ and src/install.rs of coreos-installer.

Sample input::

    server=http://192.0.2.5:8080
    for number in 0 1 2; do
        virt-install --name master$number --location rhcos-live.iso --extra-args \\
            "coreos.inst.install_dev=/dev/vda coreos.inst.ignition_url=$server/master.ign"
    done
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterator
from posixpath import basename

from ... import limits
from ...decoding import without_bom
from ..includes import Include
from ..source import Line, Problem
from ..text import without_secrets
from .dhcp import parse_mac
from .menu import DISK_INSTALLER, IMAGE_EDITOR, VIRT_INSTALL, BootEntry
from .shell import Command, find_commands
from .shell_words import DOLLAR, UNKNOWN, UNKNOWN_VALUE, is_known, is_unknown

_INSTALLER_CALL = re.compile(r"\b(?:install|(?:iso|pxe) +customize|iso +(?:kargs +modify|ignition +embed))\b")
_COREOS = re.compile(r"coreos\.(?:inst|live)|ignition\.config|rhcos|fcos|scos")
_COMMENT = re.compile(r"(?m)^[ \t]*#.*")
# A fence of Markdown, a task of a playbook, and Jinja. Go templates, as in `podman ps --format`, have a dot.
_NOT_SHELL = re.compile(r"(?m)^[ \t]*(?:```|~~~)|^[ \t]*- (?:name|hosts):")
_TEMPLATE = re.compile(
    r"\{\{-? *[A-Za-z_][\w.]* *(?:\||\}\})(?<!end\}\})(?<!end \}\})(?<!else\}\})|\{%-? *(?:if|for|set)\b"
)
_SHEBANG = re.compile(r"#![^\n]*")
_PLACEHOLDER = re.compile(r"(?<![<\\])<[A-Za-z][\w.-]{0,60}>|@[A-Z_]{2,60}@|(?<![\w${])__[A-Z_]{2,60}__")
# Other arguments may be secrets.
_KEPT = re.compile(r"(?:ip|nameserver|rd\.neednet|bond|vlan|(?:coreos|ignition)\.[\w.-]+)(?:=.*)?", re.DOTALL)

# GRUB expands its own net_ variables in the kernel arguments.
_UNEXPANDED = re.compile(rf"{DOLLAR}(?!\{{?net_)(?:\{{?(\w{{1,60}})\}}?|\()")
_HASH = re.compile(r"sha256-[0-9a-fA-F]{64}|sha512-[0-9a-fA-F]{128}")
_ANY_HASH = re.compile(r"(?:\w+[-:=])?[0-9a-fA-F]+|sha\d+-")  # and not a placeholder

# The options that take no value, and the short forms of those that are read.
_VIRT_FLAGS = """
--pxe --import --livecd --nonsparse --nodisks --nonetworks --vnc --sdl --nographics --hvm -v --paravirt -p --container
--accelerate --noapic --noacpi --autostart --transient --destroy-on-exit --noreboot --noautoconsole --dry-run --force
--prompt --quiet -q --debug -d
"""
_VIRT_SHORT = {"-n": "--name", "-l": "--location", "-x": "--extra-args", "-w": "--network", "-m": "--mac"}
_INSTALL_FLAGS = [
    "--copy-network",
    "--offline",
    "--insecure",
    "--insecure-ignition",
    "--preserve-on-error",
    "--secure-ipl",
    "--help",
]
_INSTALL_SHORT = {
    "-c": "--config-file",
    "-u": "--image-url",
    "-i": "--ignition-file",
    "--ignition": "--ignition-file",
    "-I": "--ignition-url",
    "-p": "--platform",
    "-n": "--copy-network",
    "-h": "--help",
}
_IMAGE_SHORT = {
    "-a": "--append",
    "-r": "--replace",
    "-i": "--ignition-file",
    "-o": "--output",
    "-f": "--force",
    "-h": "--help",
}


def looks_like_boot_script(text: str) -> bool:
    """Whether it may be a shell script that installs CoreOS. Notes, playbooks and templates quote such commands."""
    if "virt-install" not in text and "coreos-installer" not in text:
        return False
    shebang, code = _SHEBANG.match(without_bom(text)), _COMMENT.sub("", text)
    if not re.search(r"sh\b", shebang[0]) if shebang else _NOT_SHELL.search(code):
        return False
    is_installer = "coreos-installer" in code and _INSTALLER_CALL.search(code)
    return bool(is_installer or ("virt-install" in code and _COREOS.search(code))) and not _TEMPLATE.search(code)


def read_boot_script(text: str, file: str, include: Include = lambda _: {}) -> tuple[list[BootEntry], list[Problem]]:
    """`include` finds the files that the script reads with `source`."""
    commands, is_whole = find_commands(_PLACEHOLDER.sub(UNKNOWN, text), (VIRT_INSTALL, IMAGE_EDITOR), include)
    entries: dict[str, BootEntry] = {}
    problems: list[Problem] = []
    for command in commands:
        problems += _cut_problems(command, file)
        if entry := _entry(command, Line("", file, command.line), problems):
            problems += _quoting_problems(entry, command)
            _take_out_variables(entry)
            entry.location = entry.location._replace(text=f"{command.words[0]} {entry.label}".strip())
            entry.is_conditional = command.is_conditional
            entries.setdefault(repr(entry), entry)
    if not is_whole:
        rest = Line(limits.SCRIPT_TEXT.exceeded_by("with its loops and variables expanded, the script"), file)
        entries[""] = BootEntry("", rest, DISK_INSTALLER, arguments=[UNKNOWN], is_conditional=True)
    return list(entries.values()), list(dict.fromkeys(problems))


def _cut_problems(command: Command, file: str) -> Iterator[Problem]:
    for line, has_backslash in command.cuts:
        if has_backslash:
            what, fix = "a space follows the backslash", "Delete everything after the backslash."
        else:
            what = "the next option is not joined to this line"
            fix = "End the line with a backslash, and leave no comment or empty line before the next option."
        reason = f"{what}, so the {command.words[0]} command ends here and loses any later arguments"
        yield Problem(file, line, reason, fix, fatal=not command.is_conditional, partial=False)


def _quoting_problems(entry: BootEntry, command: Command) -> Iterator[Problem]:
    """A password in a URL may well contain a $."""
    public = " ".join(map(without_secrets, [*entry.arguments, entry.ignition_file]))
    if names := dict.fromkeys(f"${name or '(...)'}" for name in _UNEXPANDED.findall(public)):
        entry.is_misquoted = True
        reason = (
            f"single quotes or a backslash keep the shell from expanding {', '.join(names)}, "
            f"so {command.words[0]} gets that text instead of a value"
        )
        fix = "Use double quotes, and no backslash before the $."
        yield Problem.at(entry.location, reason, fix, fatal=not command.is_conditional, partial=False)


def _take_out_variables(entry: BootEntry) -> None:
    """Their names could be mistaken for a role or a host."""

    def plain(text: str) -> str:
        if _UNEXPANDED.search(public := without_secrets(text)):
            text = _UNEXPANDED.sub(UNKNOWN, public)
        return UNKNOWN_VALUE.sub(UNKNOWN, text).replace(DOLLAR, "$")

    for word in [*entry.arguments, f"coreos.inst.ignition_url={entry.ignition_file}"]:
        argument = word.partition("=")[0] if is_known(word.partition("=")[0]) else ""
        if names := list(filter(None, UNKNOWN_VALUE.findall(without_secrets(word)))):
            entry.variables[argument] = list(dict.fromkeys([*entry.variables.get(argument, []), *names]))
    entry.label, entry.kernel, entry.ignition_file = map(plain, (entry.label, entry.kernel, entry.ignition_file))
    entry.live_ignition_file = plain(entry.live_ignition_file)
    entry.initrds, entry.arguments = list(map(plain, entry.initrds)), list(map(plain, entry.arguments))


class _Options:
    def __init__(self, words: list[str], flags: Collection[str], short: dict[str, str]) -> None:
        self._values: list[tuple[str, str]] = []
        self.operands: list[str] = []
        rest = words[::-1]
        while rest:
            word = rest.pop()
            if not word.startswith("-") or word == "-":
                self.operands += [word] if word.strip() else []
                continue
            name, equals, value = word.partition("=") if word.startswith("--") else (word[:2], word[2:], word[2:])
            name = short.get(name, name)
            if name in flags and equals and not word.startswith("--"):  # as in -nI URL
                rest.append(f"-{value}")
            elif name not in (*flags, "--") and not equals and rest and not rest[-1].startswith("-"):
                value = rest.pop()
            self._values.append((name, value if word.startswith("--") else value.removeprefix("=")))

    def all(self, *names: str) -> list[str]:
        return [value for name, value in self._values if name in names]

    def last(self, name: str) -> str:
        return ["", *self.all(name)][-1]

    def unknown(self, operands: int) -> list[str]:
        """The variables that may hold more options."""
        extra = self.operands if len(self.operands) > operands else []
        words = [word for word in (*extra, *(name for name, _ in self._values)) if not is_known(word)]
        return [word if is_unknown(word) else UNKNOWN for word in words]


def _entry(command: Command, location: Line, problems: list[Problem]) -> BootEntry | None:
    program, *words = command.words
    if program == VIRT_INSTALL:
        return _virtual_machine(_Options(words, _VIRT_FLAGS.split(), _VIRT_SHORT), location)
    if words[:1] == ["install"]:
        options = _Options(words[1:], _INSTALL_FLAGS, _INSTALL_SHORT)
        entry = None if options.all("--help") else _disk_install(options, command.host, location)
        is_certain = entry and not command.is_conditional and not any(map(is_unknown, entry.arguments))
        if is_certain and _refuses_url(options):
            reason = "coreos-installer refuses to fetch an Ignition file over HTTP without a hash"
            fix = "Add --ignition-hash=sha512-DIGEST, or --insecure-ignition."
            problems.append(Problem.at(location, reason, fix, partial=False))
        if entry and not entry.ignition_hash and _ANY_HASH.fullmatch(options.last("--ignition-hash")):
            reason = "coreos-installer rejects the form of this --ignition-hash"
            fix = "Write sha512- and the 128 digits that sha512sum prints, or sha256- and the 64 of sha256sum."
            problems.append(Problem.at(location, reason, fix, fatal=not command.is_conditional, partial=False))
        return entry
    for verb in (["iso", "customize"], ["pxe", "customize"], ["iso", "kargs", "modify"], ["iso", "ignition", "embed"]):
        if words[: len(verb)] == verb:
            return _image(_Options(words[len(verb) :], ("--force", "--help"), _IMAGE_SHORT), location)
    return None


def _refuses_url(options: _Options) -> bool:
    is_plain = options.last("--ignition-url").lower().startswith("http://")
    return is_plain and not options.all("--insecure-ignition", "--ignition-hash")


def kept_arguments(*lines: str) -> list[str]:
    """An argument whose name is unknown may be any."""
    kept = []
    for word in re.sub("[\"']", "", " ".join(lines)).split():
        name = word.partition("=")[0]
        if not is_known(name):
            kept.append(name if is_unknown(name) else UNKNOWN)
        elif DOLLAR in name:
            kept.append(name if _UNEXPANDED.fullmatch(name) else UNKNOWN)
        elif _KEPT.fullmatch(word):
            # A URL whose login or query is unknown must stay unknown when those are removed.
            public = without_secrets(word)
            kept.append(public + UNKNOWN if is_known(public) and not is_known(word) else word)
    return list(dict.fromkeys(kept[::-1]))[::-1]


def _name(path: str) -> str:
    return basename(path.partition("?")[0].rstrip("/")).rpartition("@")[2]


def _suboptions(texts: list[str]) -> dict[str, str]:
    """As in --install kernel=FILE,kernel_args="...". A value without a key has the key ""."""
    found: dict[str, str] = {}
    for text in texts:
        lexer = shlex.shlex(text, posix=True)
        lexer.commenters, lexer.whitespace, lexer.whitespace_split = "", ",", True
        try:
            parts = [part.partition("=") for part in lexer]
        except ValueError:
            return {"kernel_args": UNKNOWN}
        found |= {key if equals else "": value if equals else key for key, equals, value in parts}
    return found


def _virtual_machine(options: _Options, location: Line) -> BootEntry | None:
    install, boot, tree = (_suboptions(options.all(name)) for name in ("--install", "--boot", "--location"))
    direct = [boot[key] for key in ("kernel_args", "cmdline", "extra_args") if key in boot]
    # kernel_args replaces --extra-args, and --boot applies to the install only if nothing else does.
    lines = [install["kernel_args"]] if install.get("kernel_args") else options.all("--extra-args") or direct
    arguments = kept_arguments(*lines, *options.unknown(0), UNKNOWN * (not is_known(install.get("", ""))))
    entry = BootEntry(options.last("--name"), location, VIRT_INSTALL, arguments=arguments)
    images = {**boot, **tree, **install}
    # The hypervisor loads them, so only their names matter.
    entry.kernel = _name(images.get("kernel") or tree.get("") or tree.get("location", ""))
    entry.initrds = [_name(images["initrd"])] if images.get("initrd") else []
    macs = [*(_suboptions([each]) for each in options.all("--network")), {"mac": options.last("--mac")}]
    entry.mac = next(filter(None, (parse_mac(each.get("mac") or each.get("mac.address", "")) for each in macs)), "")
    has_arguments = any(word.startswith(("coreos.", "ignition.")) for word in entry.arguments)
    return entry if has_arguments or (lines and _COREOS.search(UNKNOWN_VALUE.sub("", entry.kernel))) else None


def _disk_install(options: _Options, host: str, location: Line) -> BootEntry:
    settings = {
        "install_dev": next((each for each in options.operands if not is_unknown(each)), "".join(options.operands[:1])),
        "ignition_url": options.last("--ignition-url"),
        "image_url": options.last("--image-url"),
    }
    # A file may hold any option, and another platform has its own way to pass an Ignition file.
    is_open = bool(options.all("--config-file")) or options.last("--platform") not in "metal"
    is_open |= is_unknown(" ".join(options.operands)) and not options.all("--ignition-url", "--ignition-file")
    arguments = kept_arguments(
        *options.all("--append-karg", "--firstboot-args"),
        *(f"coreos.inst.{name}={value}" for name, value in settings.items() if value),
        *options.unknown(1),
        UNKNOWN * is_open,
    )
    entry = BootEntry(host, location, DISK_INSTALLER, arguments=arguments)
    entry.ignition_file = _name(options.last("--ignition-file"))
    if _HASH.fullmatch(given := options.last("--ignition-hash")):
        entry.ignition_hash = given.lower()
    entry.embeds_network = bool(options.all("--copy-network"))
    return entry


def _image(options: _Options, location: Line) -> BootEntry | None:
    replaced = [re.sub(r"=[^=]*=", "=", each, count=1) for each in options.all("--replace", "--live-karg-replace")]
    arguments = kept_arguments(
        *options.all("--dest-karg-append"),
        *options.all("--append", "--live-karg-append"),
        *replaced,
        *(f"coreos.inst.install_dev={device}" for device in options.all("--dest-device")),
    )
    image = _name(options.last("--output") or "".join(options.operands[-1:]))
    entry = BootEntry(image.removesuffix(".iso").removesuffix(".img"), location, IMAGE_EDITOR, arguments=arguments)
    files = [_name(each) for each in options.all("--dest-ignition")]
    entry.ignition_file = files[0] if len(files) == 1 else UNKNOWN * bool(files)  # several are merged
    entry.embeds_network = bool(options.all("--network-keyfile", "--network-nmstate"))
    live = [_name(each) for each in options.all("--live-ignition", "--ignition-file")]
    entry.live_ignition_file = next((name for name in live if "in-place" in name), "".join(live[-1:]))
    return entry if arguments or files or live or entry.embeds_network else None
