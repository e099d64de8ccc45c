"""The cost of a call through the C library, the Python package and `skillforge rpc`.

It takes the library and the command from the folder in SKILLFORGE_BUILT, and without that builds a release.
"""

import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
# The best of these counts, so that other work on the machine matters little.
LEAST_REPEATS = 3
LEAST_SECONDS = 0.5

Call = tuple[str, dict[str, Any]]


def cases() -> list[tuple[str, list[Call], list[Call]]]:
    """Each has a title, the calls that prepare it on the session `s`, and the calls that are timed."""
    clash = {"attacker": ["mira"], "defender": ["old_knight"], "seed": 1}
    found: list[tuple[str, list[Call], list[Call]]] = [
        ("`has_skill`", [], [("has_skill", {"skill": "surge"})]),
        ("`battle`, a clash of one against one", [], [("battle", clash)]),
    ]
    for units in 10, 100:
        team = ["pit_rat"] * (units // 2)
        start: Call = ("start_fight", {"attacker": team, "defender": team, "real_time": True})
        places = [{"side": side, "slot": slot + 1} for side in ("attacker", "defender") for slot in range(len(team))]
        moves = [{"unit": place, "to": {"x": number / 3, "y": 1.5}} for number, place in enumerate(places)]
        # So short a step keeps the fight from reaching its last round, however often it is taken.
        advance: Call = ("advance_fight", {"seconds": 0.001, "field": False})
        singly: list[Call] = [("move_unit", {**move, "field": False}) for move in moves]
        together: Call = ("move_units", {"moves": moves, "field": False})
        found.append((f"A frame of {units} units, with `move_unit` for each", [start], [*singly, advance]))
        found.append((f"A frame of {units} units, with `move_units`", [start], [together, advance]))
    return found


def request(call: Call) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": 1, "method": call[0], "params": {"session": "s", **call[1]}}


def time_in_c(loop: Path, setup: list[Call], timed: list[Call]) -> float:
    texts = [json.dumps([request(call) for call in setup]), *(json.dumps(request(call)) for call in timed)]
    return float(subprocess.run([loop, *texts], check=True, capture_output=True).stdout)


def time_in_python(open_engine: Callable[[], Any], setup: list[Call], timed: list[Call]) -> float:
    with open_engine() as engine:
        for method, params in setup + timed:
            engine.call(method, session="s", **params)
        times: list[float] = []
        end = time.perf_counter() + LEAST_SECONDS
        while (start := time.perf_counter()) < end or len(times) < LEAST_REPEATS:
            for method, params in timed:
                engine.call(method, session="s", **params)
            times.append(time.perf_counter() - start)
    return min(times) * 1e6


def build() -> Path:
    subprocess.run(["cargo", "build", "--quiet", "--release", "--workspace"], cwd=PROJECT, check=True)
    return PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"


def main(work: Path) -> None:
    built = Path(os.environ.get("SKILLFORGE_BUILT") or build()).resolve()
    loop = work / "loop"
    flags = ["-O2", "-Wall", "-Werror", f"-I{PROJECT}/bindings/c/include", f"-L{built}", f"-Wl,-rpath,{built}"]
    subprocess.run(["cc", Path(__file__).with_name("loop.c"), *flags, "-lskillforge_c", "-o", loop], check=True)
    shutil.copytree(PROJECT / "bindings/python/src/skillforge", work / "skillforge")
    shutil.copy(built / "libskillforge_c.so", work / "skillforge")
    sys.path += [str(work), str(PROJECT / "examples/python")]
    package, client = importlib.import_module("skillforge"), importlib.import_module("skillforge_client")
    os.chdir(work)

    print("| Microseconds for | C | Python, in process | Python, over stdio |\n|---|---|---|---|")
    for title, setup, timed in cases():
        setup = [("new_session", {"seed": 1}), *setup]
        figures = (
            time_in_c(loop, setup, timed),
            time_in_python(package.Engine, setup, timed),
            time_in_python(lambda: client.Skillforge(program=built / "skillforge"), setup, timed),
        )
        print("|", title, "|", " | ".join(f"{figure:,.1f}" for figure in figures), "|")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
