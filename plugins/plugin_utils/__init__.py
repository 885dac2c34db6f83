"""The collection's logic. All of it is private: other collections must not import it, and any release may change it."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from types import ModuleType


class _CachingFinder:
    """Ansible's loader compiles a collection anew in every run, which is half a second here. Python's own does not."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if path and name.startswith(f"{__name__}."):
            return FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)
        return None


sys.meta_path.insert(0, _CachingFinder())
