"""Lists the commands that a shell script would run, with their arguments. Nothing is run.

Sample input::

    server=192.0.2.5
    install() { ssh "core@$1" sudo coreos-installer install /dev/sda -I "https://$server/master.ign"; }
    for number in 0 1 2; do install "master$number"; done
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from glob import escape
from posixpath import basename, normpath
from typing import NamedTuple

from ... import limits
from ..includes import Include
from ..text import split_lines
from .shell_syntax import Cut, Document, Node, parse_shell, words_of
from .shell_words import DOLLAR, UNKNOWN, Expander, Variables, is_known, is_unknown, numbers

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[([^\]]*)\])?(\+?)=(.*)", re.DOTALL)
_SECRET_NAME = re.compile(r"(?i)pass|pwd|secret|token|credential|auth|key$")
_COUNTING = re.compile(r"\(\((\w+)=([^;]+);\1<(=?)([^;]+);(?:\1\+\+|\+\+\1|\1\+=1)\)\)")
_DECLARING = ("export", "declare", "typeset", "readonly", "local")
_OVERWRITING = ("read", "readarray", "mapfile", "unset", "let", "getopts")
_WRAPPERS = ("sudo", "env", "nohup", "time", "timeout", "exec", "command", "sshpass", "!")
_SHELLS = ("ssh", "bash", "sh", "eval", "su")
_SSH_WITH_VALUE = re.compile(r"-[A-Za-z]*[BbcDEeFIiJLlmOoPpQRSWw]")
_SUDO_SHELL = re.compile(r"-[A-Za-z]*[is]|--login|--shell")
_READ = re.compile(r"read(?P<options>(?: -r| -r?u ?\d| -r?a)*)(?P<names>(?: [A-Za-z_]\w*)+)")
_COMPARISONS = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


class Command(NamedTuple):
    words: list[str]  # the first is the program's name
    line: int
    host: str  # if it is run through ssh
    is_conditional: bool  # the script does not show whether it runs
    cuts: tuple[Cut, ...]  # its words are those that it is meant to have


class _OverLimit(Exception):
    pass


class _Leave(Exception):
    """The argument is exit, return, break or continue."""


def find_commands(text: str, programs: tuple[str, ...], include: Include) -> tuple[list[Command], bool]:
    """The calls of those programs, and whether the script was followed to its end."""
    shell = _Shell(programs, include)
    with suppress(_OverLimit):
        shell.run_script("\n".join(split_lines(text)))
        return shell.commands, True
    return shell.commands, False


class _Shell:
    def __init__(self, programs: tuple[str, ...], include: Include) -> None:
        self.commands: list[Command] = []
        self._programs, self._include = programs, include
        self._words, self._spent, self._depth = Expander(self._spend), 0, 0
        self._functions: dict[str, Node] = {}
        self._called: set[str] = set()
        self._locals: list[str] = []
        self._host = ""
        self._cuts: tuple[Cut, ...] = ()  # of the current command, and of those that started it
        self._doubts = 0  # the branches that the current command is in
        self._may_have_left: set[str] = set()  # as for _Leave

    def _spend(self, characters: int) -> None:
        self._spent += characters + 10
        if self._spent > limits.SCRIPT_TEXT.maximum:
            raise _OverLimit

    def run_script(self, text: str) -> None:
        with suppress(_Leave):
            self._run(parse_shell(text))
        for name in [name for name in self._functions if name not in self._called]:  # another script may call it
            if name not in self._called:
                with self._branch():
                    self._call(name, None)

    def _snapshot(self) -> Variables:
        self._spend(len(self._words.variables))
        return dict(self._words.variables)

    def _forget_changes(self, before: Variables) -> None:
        self._words.variables = {
            name: value for name, value in self._words.variables.items() if before.get(name) == value
        }

    @contextmanager
    def _branch(self) -> Iterator[None]:
        """What may or may not run. A branch that exits is an error path, and leaves no trace."""
        before = self._snapshot()
        self._doubts += 1
        try:
            yield
        except _Leave as leave:
            if leave.args[0] == "exit":
                self._words.variables = before
            else:
                self._may_have_left.add(leave.args[0])
        finally:
            self._doubts -= 1
        self._forget_changes(before)

    @contextmanager
    def _until(self, *ways: str) -> Iterator[None]:
        """A block that can be left in those ways."""
        before, outer = self._snapshot(), self._may_have_left.intersection(ways)
        try:
            yield
        except _Leave as leave:
            if leave.args[0] not in ways:
                raise
        finally:
            if self._may_have_left.intersection(ways):
                self._forget_changes(before)
            self._may_have_left = self._may_have_left.difference(ways) | outer

    @contextmanager
    def _subshell(self, variables: Variables, host: str = "") -> Iterator[None]:
        outer = self._words.variables, self._host
        self._words.variables, self._host = variables, host or self._host
        with suppress(_Leave):
            yield
        self._words.variables, self._host = outer

    def _run(self, node: Node) -> bool | None:
        """Whether it succeeds, if that is known."""
        self._spend(0)
        if self._depth > 2 * limits.BLOCK_DEPTH.maximum:
            raise _OverLimit
        self._depth += 1
        try:
            run: Callable[[Node], bool | None] = getattr(self, f"_run_{node.kind}")
            return run(node)
        finally:
            self._depth -= 1

    def _run_list(self, node: Node) -> bool | None:
        outcome, follows_test = None, False
        for part in self._joined(node.parts):
            is_plain = part.kind == "command" and not any(map(_ASSIGNMENT.match, part.words[:2]))
            if part.after not in ("&&", "||"):
                outcome, follows_test = self._run(part), False
            elif outcome is not None:
                outcome = self._run(part) if outcome == (part.after == "&&") else outcome
            elif part.after == "&&" and not follows_test and is_plain and self._is_wanted(part):
                self._run(part)  # the step before it is meant to succeed
            else:
                with self._branch():
                    self._run(part)
            follows_test |= part.after == "||" or not {"[", "[[", "test", "grep", "!"}.isdisjoint(part.words[:1])
        return outcome

    def _joined(self, parts: list[Node]) -> list[Node]:
        """A command that is cut short gets its other lines, and a loop gets the text that is piped into it."""
        joined: list[Node] = []
        for part in parts:
            last = joined[-1] if joined and joined[-1].kind == "command" else Node("command")
            if part.kind == "command" and not part.after and self._goes_on(last, part):
                is_marked = last.cuts and last.cuts[-1].line == last.last_line
                cuts = (*last.cuts, *[Cut(last.last_line, has_backslash=False)] * (not is_marked), *part.cuts)
                self._spend(len(last.words) + len(cuts))
                words, documents = last.words + part.words, last.documents + part.documents
                joined[-1] = replace(last, words=words, documents=documents, last_line=part.last_line, cuts=cuts)
            elif part.kind == "while" and part.after == "|" and not part.documents and (piped := _printed(last)):
                joined.append(Node("subshell", part.line, parts=[replace(part, documents=piped)], after="|"))
            else:
                joined.append(part)
        return joined

    def _goes_on(self, command: Node, following: Node) -> bool:
        if not command.words or not following.words or following.line == command.last_line:
            return False
        if re.match(r"--?[A-Za-z]", following.words[0]):
            return True
        if Cut(following.line - 1, has_backslash=True) not in command.cuts:
            return False
        if self._is_wanted(command):
            return following.words[0].startswith(('"', "'", "/dev/", "install")) and not self._is_wanted(following)
        return command.words[0] in (*_WRAPPERS, *_SHELLS, "podman", "docker") and self._is_wanted(following)

    def _is_wanted(self, node: Node) -> bool:
        return any(program in word for word in node.words for program in self._programs)

    def _run_subshell(self, node: Node) -> None:
        with self._subshell(self._snapshot()):
            self._run(node.parts[0])

    def _run_function(self, node: Node) -> None:
        self._functions[node.words[0]] = node.parts[0]

    def _choose(self, arms: Iterator[tuple[bool | None, Node]]) -> None:
        """Runs the first arm that applies, or as branches all that may."""
        is_sure = True
        for applies, body in arms:
            is_sure &= applies is not None
            if applies and is_sure:
                self._run(body)
            elif applies is not False:
                with self._branch():
                    self._run(body)
            if applies:
                return

    def _run_if(self, node: Node) -> None:
        def arms() -> Iterator[tuple[bool | None, Node]]:
            for condition, body in zip(node.parts[::2], node.parts[1::2]):
                yield self._run(condition), body
            if len(node.parts) % 2:
                yield True, node.parts[-1]

        self._choose(arms())

    def _run_case(self, node: Node) -> None:
        subject = self._words.text(node.words[0])

        def matches(arm: Node) -> bool | None:
            patterns = [self._words.text(word) for word in arm.words]
            return any(fnmatchcase(subject, each) for each in patterns) if is_known(subject, *patterns) else None

        self._choose((matches(arm), arm) for arm in node.parts)

    def _input(self, document: Document) -> str:
        if not document.delimiter:
            return self._words.text(document.text) + "\n"
        if re.search(r"""['"\\]""", document.delimiter):
            return re.sub(r"\$(?!\{unknown)", DOLLAR, document.text)
        return self._words.document(document.text)

    def _read(self, command: Node, line: str) -> Variables | None:
        """What the command sets from a line of its input. None unless it is a `read` that can be followed."""
        own = [each[4:] for each in command.words[:1] if each.startswith("IFS=")]
        found = _READ.fullmatch(" ".join(command.words[len(own) :])) if command.kind == "command" else None
        separators = self._words.text(own[0]) if own else self._words.variables.get("IFS", {}).get("0", " \t")
        if not found or not is_known(separators) or is_unknown(line.strip()) or "\\" in line:
            return None
        self._spend(len(line) + len(found[0]))
        names, is_array = found["names"].split(), "a" in found["options"]
        fields = _split(line, separators, 0 if is_array else len(names))
        if not is_known(line) and (is_array or len(fields) != len(names)):  # a value may be several fields
            return None
        if is_array:
            values = {names[0]: {str(at): each for at, each in enumerate(fields)}}
        else:
            values = {name: {"0": each} for name, each in zip(names, fields + [""] * len(names))}
        return {name: {"0": UNKNOWN} if _SECRET_NAME.search(name) else each for name, each in values.items()}

    def _rounds(self, loop: Node) -> list[Variables] | None:
        """Of a `while read` loop whose input the script shows."""
        condition, body = loop.parts
        is_plain = condition.parts and all(each.after == "||" for each in condition.parts[1:])
        if len(loop.documents) != 1 or not is_plain or self._reads_input(body):
            return None
        lines = self._input(loop.documents[0]).split("\n")[:-1]
        if len(lines) > limits.SCRIPT_LOOP.maximum:
            return None
        rounds = [each for line in lines if (each := self._read(condition.parts[0], line))]
        return rounds if len(rounds) == len(lines) else None

    def _reads_input(self, node: Node) -> bool:
        self._spend(0)
        return ("read" in node.words[:2] and not node.documents) or any(map(self._reads_input, node.parts))

    def _run_while(self, node: Node) -> None:
        if (rounds := self._rounds(node)) is None:
            self._run_unknown_rounds(node)
            return
        self._run_rounds(rounds, node.parts[1])
        for name in rounds[0] if rounds else ():
            self._words.variables.pop(name, None)

    def _run_rounds(self, rounds: list[Variables], body: Node) -> None:
        with self._until("break"):
            for variables in rounds:
                self._words.variables |= variables
                with self._until("continue"):
                    self._run(body)

    def _run_unknown_rounds(self, node: Node) -> None:
        """The first round only finds the variables that change from round to round."""
        found = len(self.commands)
        for _ in range(2):
            del self.commands[found:]
            with self._branch(), self._until("break", "continue"):
                for part in node.parts:
                    self._run(part)

    def _run_for(self, node: Node) -> None:
        name, values = self._loop_values(node.words)
        if not is_known(*values):
            self._words.variables.pop(name, None)
            self._run_unknown_rounds(node)
        else:
            self._run_rounds([{name: {"0": value}} for value in values], node.parts[0])

    def _loop_values(self, words: list[str]) -> tuple[str, list[str]]:
        if words[1:2] == ["in"]:
            values = [field for word in words[2:] for field in self._words.fields(word)]
            is_plain = len(values) <= limits.SCRIPT_LOOP.maximum and not re.search(r"[*?[{]", "".join(values))
            return words[0], values if is_plain else [UNKNOWN]
        if counting := _COUNTING.fullmatch("".join("".join(words).split())):
            first, last = map(self._words.arithmetic, counting.group(2, 4))
            return counting[1], numbers(int(first), int(last) - (not counting[3])) if is_known(first, last) else [
                UNKNOWN
            ]
        return "".join(re.findall(r"\w+", "".join(words))[:1]), [UNKNOWN]

    def _assign(self, word: str) -> None:
        variables = self._words.variables
        if not (found := _ASSIGNMENT.fullmatch(word)):
            return
        name, key, adds, value = found.groups()
        values = dict(variables.get(name, {}))
        self._spend(len(values))
        if _SECRET_NAME.search(name) or (adds and name not in variables):
            values = {"0": UNKNOWN}
        elif value.startswith("("):
            values = values if adds else {}
            for item in words_of(value[1:-1]):
                if keyed := re.fullmatch(r"\[([^\]]*)\]=(.*)", item, re.DOTALL):
                    values[self._words.text(keyed[1])] = self._words.text(keyed[2])
                else:
                    fields = self._words.fields(item)
                    values |= {str(number): field for number, field in enumerate(fields, len(values))}
                    if not is_known(*fields) and '"' not in item:  # it may be any number of items
                        break
        else:
            index = self._words.text(key or "0")
            values[index] = values.get(index, "") * bool(adds) + self._words.text(value)
        variables[name] = values if is_known(*values) else {"0": UNKNOWN}

    def _run_command(self, node: Node) -> bool | None:
        outer, self._cuts = self._cuts, self._cuts + node.cuts
        try:
            return self._execute(node)
        finally:
            self._cuts = outer

    def _execute(self, node: Node) -> bool | None:
        written = node.words
        start = next((at for at, word in enumerate(written) if not _ASSIGNMENT.match(word)), len(written))
        name = "".join(written[start : start + 1])
        if not name or name in _DECLARING:
            for word in written:
                if name == "local" and word != name:
                    self._locals.append(word.partition("=")[0])
                self._assign(word)
            return None
        has_input = name == "read" and len(node.documents) == 1
        if has_input and (variables := self._read(node, self._input(node.documents[0]).partition("\n")[0])):
            self._words.variables |= variables
            return True
        if name in _OVERWRITING or name.startswith("((") or written[start : start + 2] == ["printf", "-v"]:
            for each in re.findall(r"\w+", " ".join(written)):
                self._words.variables.pop(each, None)
            return None
        if name in ("[", "[[", "test"):
            return _test([self._words.text(word) for word in written[start + 1 : None if name == "test" else -1]], name)
        words = [field for word in written[start:] for field in self._words.fields(word)]
        if name in ("exit", "return", "break", "continue"):
            raise _Leave(name)
        if name in self._functions and name not in self._programs:
            for word in written[:start]:
                self._words.variables.pop(re.split(r"\W", word)[0], None)
            self._call(name, words[1:])
        elif name == "shift":
            self._shift("".join(words[1:]) or "1")
        elif name in ("source", "."):
            self._source("".join(words[1:2]), node.line)
        elif words:
            self._start(words, node)
        return {"true": True, "false": False}.get("".join(words))

    def _shift(self, count: str) -> None:
        arguments = self._words.variables.pop("@", None)
        if arguments is not None and re.fullmatch(r"[0-9]{1,3}", count):
            self._words.variables["@"] = {
                str(at): each for at, each in enumerate([*arguments.values()][int(count) :], 1)
            }

    def _call(self, name: str, arguments: list[str] | None) -> None:
        before, outer, self._locals = self._snapshot(), self._locals, ["@"]
        self._called.add(name)
        self._words.variables.pop("@", None)
        if arguments is not None:
            self._words.variables["@"] = {str(at): each for at, each in enumerate(arguments, 1)}
        try:
            with self._until("return"):
                self._run(self._functions[name])
        finally:
            for each in self._locals:
                self._words.variables.pop(each, None)
            self._words.variables |= {each: before[each] for each in self._locals if each in before}
            self._locals = outer

    def _source(self, path: str, line: int) -> None:
        """Only a file beside or below the script is read. Any other may set every variable."""
        path = normpath(path)
        found = self._include(escape(path)) if is_known(path) and not re.match(r"[/~]|\.\.?(?:/|$)", path) else {}
        if len(found) != 1:
            self._words.variables = {}
            return
        (text,) = found.values()
        self._spend(len(text) + 10_000)  # reading a file is slow
        script, functions = parse_shell("\n".join(split_lines(text))), set(self._functions)
        _move_to_line(script, line)
        with self._until("return"):
            self._run(script)
        self._called |= set(self._functions) - functions

    def _start(self, words: list[str], node: Node) -> None:
        """Looks through sudo, containers and other shells for the program."""
        names = [re.split(r"[:@]", basename(word))[0] for word in words]  # an image is named after its program
        if names[0] in (*_WRAPPERS, "podman", "docker") and (names[0] in _WRAPPERS or "run" in words):
            starts = [
                at for at, name in enumerate(names) if name in (*self._programs, *_SHELLS) and "=" not in words[at]
            ]
            starts = [at for at in starts if words[at - 1] not in ("--name", "--entrypoint", "-v", "-w")]
            if not starts or not {"echo", "dnf", "yum", "apt", "apt-get"}.isdisjoint(names[: starts[0]]):
                return
            if names[0] == "sudo" and any(map(_SUDO_SHELL.fullmatch, words[: starts[0]])):
                words = [word.replace(DOLLAR, "$") for word in words]
            words, names = words[starts[0] :], names[starts[0] :]
        if names[0] in self._programs:
            is_conditional = bool(self._doubts or self._may_have_left)
            self.commands.append(Command([names[0], *words[1:]], node.line, self._host, is_conditional, self._cuts))
        elif names[0] == "eval":
            self._run(parse_shell(" ".join(words[1:]).replace(DOLLAR, "$"), node.line))
        elif names[0] in _SHELLS:
            self._other_shell(names[0], words[1:], node)

    def _other_shell(self, program: str, words: list[str], node: Node) -> None:
        host = ""
        if program == "ssh":
            while words and (words[0].startswith("-") or (is_unknown(words[0]) and "@" in "".join(words[1:2]))):
                words = words[2 if _SSH_WITH_VALUE.fullmatch(words[0]) else 1 :]
            host, script = "".join(words[:1]).rpartition("@")[2], " ".join(words[1:]).removeprefix("-- ")
        else:
            script = next((after for word, after in zip(words, words[1:]) if re.fullmatch(r"-[a-z]*c", word)), "")
        scripts = [(script, node.line)]
        if re.fullmatch(r"(?:sudo ?)?(?:-\w+ ?)*(?:(?:\S*/)?(?:ba)?sh(?: -\w*)*)?", script):  # it reads its input
            scripts += [(self._input(each), each.line) for each in node.documents]
        for text, line in scripts:
            self._spend(len(text))
            with self._subshell({}, host):
                self._run(parse_shell(text.replace(DOLLAR, "$"), line))


def _move_to_line(node: Node, line: int) -> None:
    """What another file runs is shown at the line that reads that file."""
    node.line, node.last_line = line, line
    node.cuts = tuple(each._replace(line=line) for each in node.cuts)
    for part in node.parts:
        _move_to_line(part, line)


def _printed(command: Node) -> list[Document]:
    """The output of `cat <<END` or `echo "$list"`."""
    if command.words[:1] == ["echo"] and len(command.words) == 2 and command.words[1][0] in "\"'":
        return [Document("", command.line, command.words[1])]
    return command.documents if command.words == ["cat"] else []


def _split(line: str, separators: str, most: int) -> list[str]:
    """As `read` does. The last of `most` fields takes the rest of the line; 0 is no limit."""
    blanks = "".join(each for each in separators if each in " \t")
    others = re.escape("".join(each for each in separators if each not in blanks))
    gap = f"[{blanks}]*" * bool(blanks)
    between = "|".join([f"{gap}[{others}]{gap}"] * bool(others) + [f"[{blanks}]+"] * bool(blanks))
    line = line.strip(blanks)
    fields = re.split(between, line) if between else [line]
    fields = fields if fields[-1] else fields[:-1]
    if not most or len(fields) <= most:
        return fields
    return re.split(between, line, maxsplit=most - 1) if most > 1 else [line]


def _test(words: list[str], program: str) -> bool | None:
    """None unless it compares known values."""
    if not is_known(*words):
        return None
    if len(words) == 2 and words[0] in ("-z", "-n"):
        return bool(words[1]) == (words[0] == "-n")
    if len(words) != 3:
        return None
    left, how, right = words
    if how in ("=", "==", "!="):
        return (fnmatchcase(left, right) if program == "[[" else left == right) == (how != "!=")
    is_numeric = how in _COMPARISONS and re.fullmatch(r"[0-9]{1,18} [0-9]{1,18}", f"{left} {right}")
    return bool(_COMPARISONS[how](int(left), int(right))) if is_numeric else None
