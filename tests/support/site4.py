"""The example site for OpenShift 4 as data, and the steps by which tests change it."""

from dataclasses import dataclass, field

import yaml

from tests.support.ansible_run import ROOT
from tests.support.installer_output import ignition_files

EXAMPLE = ROOT / "examples/openshift-4"
CONFIG = "install/install-config.yaml"
HELPER = "192.0.2.5"
ADDRESSES = {"bootstrap": 20, "master0": 21, "master1": 22, "master2": 23, "worker0": 31, "worker1": 32}
NODES = [{"name": name, "role": name.rstrip("012"), "address": f"192.0.2.{last}"} for name, last in ADDRESSES.items()]
FILES = {
    str(path.relative_to(folder)): path.read_text()
    for folder in (EXAMPLE, ROOT / "tests/sites")
    for path in folder.rglob("*")
    if path.is_file() and "shiftready-report" not in path.parts
}
OPTIONS = {name.removeprefix("shiftready_"): value for name, value in yaml.safe_load(FILES["site.yml"]).items()}


@dataclass
class Plan:
    files: dict = field(default_factory=lambda: dict(FILES))
    options: dict = field(default_factory=lambda: dict(OPTIONS))
    network: dict = field(default_factory=dict)  # for a stand-in, or the lab

    def write(self, folder):
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
            if "bin/" in name:
                (folder / name).chmod(0o755)


def planned(*steps):
    plan = Plan()
    for step in steps:
        step(plan)
    return plan


def both(*steps):
    return lambda plan: [step(plan) for step in steps]


def edit(name, old, new, count=-1):
    def step(plan):
        assert old in plan.files[name], (name, old)
        plan.files[name] = plan.files[name].replace(old, new, count)

    return step


def append(name, *lines):
    return lambda plan: plan.files.update({name: plan.files.get(name, "") + "".join(f"{line}\n" for line in lines)})


def without(name, *words):
    """Takes out the lines that hold all the words."""

    def step(plan):
        lines = plan.files[name].splitlines(keepends=True)
        kept = [line for line in lines if not all(word in line for word in words)]
        assert kept != lines, (name, words)
        plan.files[name] = "".join(kept)

    return step


def put(name, text):
    return lambda plan: plan.files.update({name: text})


def remove(name):
    return lambda plan: plan.files.pop(name)


def given(**options):
    return lambda plan: plan.options.update(options)


def generated(*names, folder="install", **settings):
    """Ignition files, as after `create ignition-configs`. The install-config stays, as if copied back."""

    def step(plan):
        made = ignition_files(plan.files[CONFIG], **settings)
        plan.files.update({f"{folder}/{name}": made[name] for name in names or made})

    return step


def published(plan):
    """The web server's folder, with the images and the install directory's Ignition files."""
    plan.files |= {f"www/live-{name}": "image" for name in ("kernel", "initramfs.img", "rootfs.img")}
    plan.files |= {name.replace("install/", "www/"): text for name, text in plan.files.items() if name.endswith(".ign")}
