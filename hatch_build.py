"""Builds the website into `actionblocks_server/site` whenever a wheel is built."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NO_NODE = (
    "Action Blocks builds its website with Node.js, but `npm` is not on the PATH. "
    "Install Node.js 20.19 or newer from https://nodejs.org, then try again."
)


class WebsiteBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if npm := shutil.which("npm"):  # The full path, because on Windows the program is npm.cmd.
            build_website(npm, root / "actionblocks_website")
        elif (root / "actionblocks_server/site/index.html").exists():
            self.app.display_warning("`npm` is not on the PATH, so the website is used as it was last built.")
        else:
            self.app.abort(NO_NODE)


def build_website(npm: str, source: Path) -> None:
    installed = source / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (source / "package-lock.json").stat().st_mtime:
        subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=source, check=True)
    subprocess.run([npm, "run", "build"], cwd=source, check=True)
