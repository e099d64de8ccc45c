"""notices.py TARGET: prints the licences of all that is linked into the command and the library for that target."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")
# To Cargo this is a tool of the build, but its C++ is linked in.
LUAU = "luau0-src"
MINGW_COPYRIGHT = Path("/usr/share/doc/mingw-w64-common/copyright")
HEADING = """Skillforge contains the following software of others.

Rust's standard library has its notices in NOTICES-rust.html. GCC's runtime libraries are under version 3 of the GNU
General Public License with the GCC Runtime Library Exception, which sets no terms for a program that links them."""


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_packages(target: str) -> list[dict[str, Any]]:
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    others = [package for package in metadata["packages"] if package["source"]]
    return [each for each in others if each["name"] == LUAU or (each["name"], f"v{each['version']}") in linked]


def licence_texts(package: dict[str, Any]) -> list[str]:
    found = [path for path in Path(package["manifest_path"]).parent.iterdir() if is_licence(path)]
    files = [file for path in found for file in (path.iterdir() if path.is_dir() else [path])]
    if files:
        return [file.read_text(encoding="utf-8", errors="replace").strip() for file in sorted(files)]
    if "MIT" not in (package["license"] or ""):
        sys.exit(f"{package['name']} has no text of its licence, which is {package['license']}")
    own = Path("LICENSE").read_text(encoding="utf-8")
    authors = ", ".join(package["authors"]) or "its authors"
    return [f"Copyright (c) {authors}\n\n{own[own.index('Permission') :].strip()}"]


def is_licence(path: Path) -> bool:
    return path.name.lower().startswith(LICENCE_NAMES)


def main(target: str) -> None:
    # Many packages share a text, which is printed once.
    holders: dict[str, list[str]] = defaultdict(list)
    for package in linked_packages(target):
        for text in licence_texts(package):
            holders[text].append(f"{package['name']} {package['version']} ({package['license']})")
    if "windows" in target:
        holders[MINGW_COPYRIGHT.read_text(encoding="utf-8")].append("The MinGW-w64 runtime, with winpthreads")
    print(HEADING)
    for text, names in holders.items():
        print("", "=" * 80, *names, "-" * 80, text, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
