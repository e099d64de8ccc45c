"""Requests and replies."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import types

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    """What came of a call on a game. A script's fault is among the events, with the type `diagnostic`."""

    value: T
    events: list[types.Event]

    @staticmethod
    def of(result: Mapping[str, Any]) -> Reply[Any]:
        return Reply(result["value"], result["events"])


class Error(Exception):
    """A call was refused, and has changed nothing."""

    def __init__(self, message: str, rpc_code: int = -32000, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.rpc_code = rpc_code
        """JSON-RPC's code. It is -32000 when the engine refused, and there is then a diagnostic."""
        self.diagnostic: types.Diagnostic | None = (data or {}).get("diagnostic")
        self.events: list[types.Event] = (data or {}).get("events", [])
        """What happened meanwhile, such as a buff that expired."""

    @property
    def code(self) -> str | None:
        """Why the engine refused, such as `unknown` or `cooldown`."""
        return self.diagnostic.get("code") if self.diagnostic else None


class Caller:
    def call(self, method: str, /, **params: object) -> Any:
        """Calls any method by name, and gives its result as it came. Write `from_` for the parameter `from`."""
        given = {name.removesuffix("_"): value for name, value in params.items() if value is not None}
        reply = json.loads(self._send({"jsonrpc": "2.0", "id": 1, "method": method, "params": given}))
        if error := reply.get("error"):
            raise Error(error["message"], error["code"], error.get("data"))
        return reply["result"]

    def _send(self, request: dict[str, Any]) -> str:
        raise NotImplementedError


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence):
        return list(value)
    raise TypeError(f"JSON cannot hold {value!r}")


_ENCODER = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=_plain)


def encode(value: object) -> bytes:
    return _ENCODER.encode(value).encode()
