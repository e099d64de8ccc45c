"""Puts the C library and the command into the wheel.

They are taken from the folder that SKILLFORGE_BUILT names, and are for the platform tag in SKILLFORGE_PLATFORM.
Without these, Cargo builds them for this machine.
"""

import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROJECT = Path(__file__).resolve().parents[2]


class NativeFiles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        built = Path(os.environ.get("SKILLFORGE_BUILT") or build())
        platform = os.environ.get("SKILLFORGE_PLATFORM") or sysconfig.get_platform().replace("-", "_").replace(".", "_")
        if platform.startswith("win"):
            library, command = "skillforge_c.dll", "skillforge.exe"
        else:
            library, command = f"libskillforge_c.{'dylib' if platform.startswith('macosx') else 'so'}", "skillforge"

        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        build_data["force_include"][str(built / library)] = f"skillforge/{library}"
        build_data["shared_scripts"][str(built / command)] = command
        for notice in [PROJECT / "LICENSE", *built.glob("NOTICES*")]:
            build_data["extra_metadata"][str(notice)] = notice.name


def build() -> Path:
    target = PROJECT / "target"
    command = ["cargo", "build", "--locked", "--release", "--workspace", f"--target-dir={target}"]
    subprocess.run(command, cwd=PROJECT, check=True)
    return target / "release"
