"""Builds the web app into the wheel, so that an install from a git URL is complete."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WebApp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # In a checkout, the Makefile builds it.
            return
        if not (npm := shutil.which("npm")):
            raise RuntimeError("Building Tickmark needs Node.js 20.19 or later: npm is not on the PATH.")
        for arguments in (["ci"], ["run", "build"]):
            subprocess.run([npm, *arguments], cwd=Path(self.root, "web"), check=True)
