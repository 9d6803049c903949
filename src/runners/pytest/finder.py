"""Lets pytest import the plugin, which needs pytest itself, and so cannot be loaded sooner."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# sitecustomize gives it.
FOLDER: str = globals()["FOLDER"]


class Finder:
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader) if name == "mcp_qa_pytest" else None

    def create_module(self, _: ModuleSpec) -> None:
        """Python's usual one will do."""

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["FOLDER"] = FOLDER
        with open(os.path.join(FOLDER, "plugin.py"), encoding="utf-8") as file:
            exec(compile(file.read(), "<mcp-qa>", "exec"), vars(module))


sys.meta_path.append(Finder())
