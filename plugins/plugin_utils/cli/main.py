"""The entry point and the subcommands."""

from __future__ import annotations

import json
import sys
from typing import Any

import click

from ..errors import InputError
from ..options import OPTIONS, Options, argument_spec, options_of_role


def _flag(name: str) -> click.Option:
    flag, kind = "release" if name == "version" else name.replace("_", "-"), argument_spec(name)["type"]
    if kind == "bool":
        return click.Option([f"--{flag}/--no-{flag}", name], default=None)
    return click.Option([f"--{flag}", name], multiple=kind == "list", type=int if kind == "int" else str)


def _command(job: str) -> click.Command:
    def run(paths: tuple[str, ...], form: str, **flags: Any) -> None:
        from ..jobs.runner import run_locally

        values = {name: list(each) if isinstance(each, tuple) else each for name, each in flags.items()}
        values |= {"logs": list(paths)} if job == "diagnose" else {"install_dir": paths[0] if paths else "."}
        try:
            outcome = run_locally(job, Options.of(values), lambda _, text: click.echo(text, err=form != "text"))
        except InputError as error:
            raise click.UsageError(str(error)) from None
        if form == "json":
            click.echo(json.dumps(outcome.report.as_data(), indent=2))
        sys.exit(bool(outcome.failure))

    flags = [_flag(name) for name in options_of_role(job) if OPTIONS[name].jobs]
    form = click.Option(["--format", "form"], type=click.Choice(["text", "json"]), default="text")
    return click.Command(job, params=[click.Argument(["paths"], nargs=-1), form, *flags], callback=run)


main = click.Group("shiftready", commands=[_command("preflight"), _command("diagnose")])
