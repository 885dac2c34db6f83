"""Makes one archive that installs on a bastion with no internet. The defaults fit RHEL 9, and RHEL 8 with python39."""

from __future__ import annotations

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

CHECKOUT = Path(__file__).resolve().parents[2]
OLDEST_PYTHON, OLDEST_GLIBC = "3.9", "2.17"
_OLD_PLATFORM_NAMES = {5: "manylinux1", 12: "manylinux2010", 17: "manylinux2014"}
_LATEST_PATCH = 99  # pip takes 3.9 for 3.9.0, which current releases of cryptography exclude


class BundleError(Exception):
    pass


@dataclass(frozen=True)
class Bastion:
    python: str
    architecture: str
    glibc: str

    def pip_options(self) -> list[str]:
        """pip does not infer that a wheel for an older glibc fits too."""
        minors = range(_minor(self.glibc), 4, -1)
        platforms = [name for minor in minors for name in (f"manylinux_2_{minor}", _OLD_PLATFORM_NAMES.get(minor))]
        return [
            "--only-binary=:all:",
            "--implementation=cp",
            f"--python-version={self.python}.{_LATEST_PATCH}",
            *(f"--platform={name}_{self.architecture}" for name in platforms if name),
        ]

    def needs(self, requirement: Requirement) -> bool:
        environment = {
            "extra": "",
            "implementation_name": "cpython",
            "os_name": "posix",
            "platform_machine": self.architecture,
            "platform_python_implementation": "CPython",
            "platform_system": "Linux",
            "python_version": self.python,
            "sys_platform": "linux",
        }
        return not requirement.marker or any(
            requirement.marker.evaluate({**environment, "python_full_version": f"{self.python}.{patch}"})
            for patch in (0, _LATEST_PATCH)
        )


def _minor(version: str) -> int:
    return int(version.partition(".")[2])


def _pip(failure: str, *arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=False).returncode:
        raise BundleError(failure)


def _requirements(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        name = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name))
        return [
            Requirement(line)
            for line in BytesHeaderParser().parsebytes(archive.read(name)).get_all("Requires-Dist", [])
        ]


def _unmet(wheels: list[Path], bastion: Bastion) -> set[str]:
    versions = dict(parse_wheel_filename(wheel.name)[:2] for wheel in wheels)
    return {
        f"{needed.name}{needed.specifier}"
        for wheel in wheels
        for needed in filter(bastion.needs, _requirements(wheel))
        if (name := canonicalize_name(needed.name)) not in versions
        or not needed.specifier.contains(versions[name], prereleases=True)
    }


def download_wheels(collection: Path, bastion: Bastion, folder: Path) -> None:
    """pip evaluates markers for the Python that runs it, so what only the bastion needs is asked for by name."""
    failure = (
        f"pip could not get every wheel for Python {bastion.python}, {bastion.architecture}, glibc {bastion.glibc}"
    )
    wanted = {str(collection), "pip"}  # the bastion's own pip may be too old to know these wheels
    while True:
        _pip(failure, "download", "--dest", folder, *bastion.pip_options(), *sorted(wanted))
        if not (unmet := _unmet(list(folder.iterdir()), bastion)):
            return
        if unmet <= wanted:
            raise BundleError(f"{failure}: {', '.join(sorted(unmet))}")
        wanted |= unmet
        shutil.rmtree(folder)  # the next round may choose other versions


def _furnish(folder: Path, bastion: Bastion) -> None:
    for path in ("scripts/offline/install", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / path, folder)
    shutil.copytree(CHECKOUT / "docs", folder / "docs")
    (folder / "made-for").write_text(f"{bastion.python} {bastion.architecture} {bastion.glibc}\n")
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    sums = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder)}\n" for path in files)
    (folder / "SHA256SUMS").write_text("".join(sums))


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Unpacked by root, the files would keep the builder's user id and umask."""
    member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
    member.mode = 0o755 if member.isdir() or member.name.endswith("/install") else 0o644
    return member


def build(bastion: Bastion, output: Path) -> Path:
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        _pip("pip could not build the collection", "wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT)
        collection, folder = next(Path(scratch).glob("*.whl")), Path(scratch, "bundle")
        download_wheels(collection, bastion, folder / "wheels")
        _furnish(folder, bastion)
        name = f"shiftready-{parse_wheel_filename(collection.name)[1]}-python{bastion.python}-{bastion.architecture}"
        with tarfile.open(Path(scratch, "packed"), "w:gz") as archive:
            archive.add(folder, name, filter=_for_anyone)
        return Path(shutil.move(Path(scratch, "packed"), output / f"{name}.tar.gz"))


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripts/bundle", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--python", default=OLDEST_PYTHON, metavar="3.N", help="the bastion's Python")
    parser.add_argument("--arch", default="x86_64", help="what `uname -m` prints there")
    parser.add_argument("--glibc", default="2.28", metavar="2.N", help="its glibc, or an older one")
    parser.add_argument("--output", default=CHECKOUT / "dist", type=Path, metavar="DIR", help="where the archive goes")
    options = parser.parse_args()
    for name, oldest in (("python", OLDEST_PYTHON), ("glibc", OLDEST_GLIBC)):
        version = getattr(options, name)
        if not re.fullmatch(rf"{oldest[0]}\.[1-9][0-9]?", version) or _minor(version) < _minor(oldest):
            parser.error(f"--{name} takes two numbers, {oldest} or newer")
    architecture = {"amd64": "x86_64", "arm64": "aarch64"}.get(options.arch, options.arch)
    try:
        archive = build(Bastion(options.python, architecture, options.glibc), options.output)
    except (BundleError, OSError) as error:
        sys.exit(f"scripts/bundle: {error}")
    print(f"{archive}\nOn the bastion: tar xf {archive.name} && {archive.name.removesuffix('.tar.gz')}/install")


if __name__ == "__main__":
    main()
