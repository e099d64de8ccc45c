"""A small typed client for `skillforge rpc`. It needs Python 3.11, and only its standard library."""

from __future__ import annotations

import json
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, cast

Event = dict[str, Any]


class Diagnostic(TypedDict):
    severity: Literal["note", "warning", "error"]
    message: str
    file: str | None
    line: int | None
    hint: str | None


class Reload(TypedDict):
    applied: bool
    diagnostics: list[Diagnostic]


class Fighter(TypedDict, total=False):
    """A unit given inline. It has exactly one of `id`, `character` and `entity`."""

    id: str
    character: str
    entity: str
    name: str
    stats: dict[str, float]
    skills: list[str]
    abilities: list[str]


class TeamReport(TypedDict):
    total: float
    units: list[dict[str, Any]]


class BattleReport(TypedDict):
    seed: int
    outcome: Literal["WIN", "DRAW", "LOSS"]
    attacker: TeamReport
    defender: TeamReport
    events: list[Event]
    diagnostics: list[Diagnostic]


class Progress(TypedDict, total=False):
    """Where a scenario has stopped. The other keys are those of an `action`."""

    type: Literal["ended", "choice", "fight", "action"]
    number: int
    name: str
    arguments: dict[str, Any]


class RpcError(Exception):
    """The server refused a call. `data` has the engine's diagnostic when `code` is -32000."""

    def __init__(self, code: int, message: str, data: Any = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data


class Skillforge:
    """A running `skillforge rpc`. Threads may share it; their calls take turns."""

    def __init__(self, mods: Sequence[Path] = (), program: str = "skillforge", actions: Path | None = None) -> None:
        command = [program, "rpc", *(f"--mods={folder}" for folder in mods)]
        if actions:
            command.append(f"--actions={actions}")
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._turn = threading.Lock()
        self._last_id = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the server's stdin, which ends it. Sessions that were not saved are lost."""
        self._process.communicate()

    def call(self, method: str, **params: object) -> Any:
        """Calls any method of docs/rpc.md, and gives its result."""
        assert self._process.stdin and self._process.stdout
        with self._turn:
            self._last_id += 1
            request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            line = self._process.stdout.readline()
        if not line:
            raise ConnectionError("skillforge rpc has ended; its stderr says why")
        reply = json.loads(line)
        if "error" in reply:
            raise RpcError(**reply["error"])
        return reply["result"]

    def new_session(self, seed: int | None = None, language: str | None = None) -> Session:
        return Session(self, self.call("new_session", seed=seed, language=language)["session"])

    def load_session(self, save: str) -> Session:
        return Session(self, self.call("load_session", save=save)["session"])

    def declare_actions(self, actions: Mapping[str, Mapping[str, object]]) -> list[Diagnostic]:
        """Gives the parameters of each action that this program carries out, and gets the scenarios' mistakes."""
        return cast("list[Diagnostic]", self.call("declare_actions", actions=actions))

    def poll(self, timeout_ms: int = 0) -> Reload | None:
        """Takes in the mods' changes on disk, if there are any."""
        return cast("Reload | None", self.call("poll", timeout_ms=timeout_ms))


@dataclass(frozen=True)
class Session:
    """One player's game."""

    server: Skillforge
    name: str

    def call(self, method: str, **params: object) -> tuple[Any, list[Event]]:
        """Calls a method that plays this session, and gives its value and its events."""
        result = self.server.call(method, session=self.name, **params)
        return result["value"], result["events"]

    def grant_skill(self, skill: str) -> list[Event]:
        """Adds a card to the collection. A card that was there already causes no `skill_granted`."""
        return self.call("grant_skill", skill=skill)[1]

    def battle(self, attacker: Sequence[str | Fighter], defender: Sequence[str | Fighter]) -> BattleReport:
        """Fights a whole battle. A string is a character's id, and the first attacker carries the collection."""
        return cast(BattleReport, self.call("battle", attacker=attacker, defender=defender)[0])

    def narrate(self, events: Sequence[Event]) -> list[str]:
        """Events as lines, in this session's language."""
        return cast("list[str]", self.call("narrate", events=events)[0])

    def start_scenario(self, name: str) -> tuple[Progress, list[Event]]:
        return self.call("start_scenario", name=name)

    def answer_action(self, number: int, result: bool | float | str | None = None) -> tuple[Progress, list[Event]]:
        """Lets a scenario go on once its action is carried out. It reads `result` as `action.result`."""
        return self.call("answer_action", number=number, result=result)

    def save(self) -> str:
        return cast(str, self.server.call("save_session", session=self.name))

    def close(self) -> None:
        self.server.call("close_session", session=self.name)
