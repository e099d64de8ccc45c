"""The engine, its sessions, and the game's own actions and functions."""

from __future__ import annotations

import itertools
import json
import os
import threading
import traceback
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from ctypes import byref, c_void_p
from typing import Any, Self, TypeAlias, TypedDict

from . import _library, types
from ._caller import Error, encode
from ._methods import ContextMethods, EngineMethods, SessionMethods

Path: TypeAlias = str | os.PathLike[str]


class OptionalMods(TypedDict):
    """A folder of mods that need not exist yet."""

    optional: Path


class MemoryMod(TypedDict):
    """One mod from memory: each file's path in the mod, and its content."""

    name: str
    files: Mapping[str, str | bytes]


class Context(ContextMethods):
    """The game while it waits for an action or a function. It is good only until that returns."""

    def __init__(self, handle: int) -> None:
        self._handle = handle

    def _send(self, request: dict[str, Any]) -> str:
        return _library.take(_library.sf_context_call(self._handle, encode(request)))


Action: TypeAlias = Callable[..., object]
"""A scenario action. It gets a `Context`, and then its arguments by name."""
Function: TypeAlias = Callable[..., bool | float | str | None]
"""A function for formulas and conditions. It gets a `Context`, and then its arguments. Any thread may call it."""


class Engine(EngineMethods):
    """A set of loaded mods. Any thread may use it, and calls on different sessions run side by side."""

    def __init__(
        self,
        mods: Sequence[Path | OptionalMods | MemoryMod] | None = None,
        *,
        shipped_mods: bool | None = None,
        scenarios: Sequence[Path | Mapping[str, str]] | None = None,
        behaviors_dir: Path | None = None,
        actions_file: Path | None = None,
        language: str | None = None,
        rules: str | None = None,
        load_order: Sequence[str] | None = None,
        disable: Sequence[str] | None = None,
        ignore_dependencies: bool | None = None,
        limits: Mapping[str, int] | None = None,
        watch: bool | None = None,
        poll_ms: int | None = None,
        max_message_bytes: int | None = None,
        actions: Mapping[str, Action] | None = None,
        functions: Mapping[str, Function] | None = None,
    ) -> None:
        """Loads `mods`, or without them those that are built in. docs/c.md describes the options.

        A broken mod is left out, and `diagnostics` says why. Wrong options raise `ValueError`.
        """
        self._actions = dict(actions or {})
        self._functions = dict(functions or {})
        options = {
            "mods": [mods] if isinstance(mods, str | os.PathLike) else mods,
            "shipped_mods": shipped_mods,
            "scenarios": scenarios,
            "behaviors_dir": behaviors_dir,
            "actions_file": actions_file,
            "language": language,
            "rules": rules,
            "load_order": load_order,
            "disable": disable,
            "ignore_dependencies": ignore_dependencies,
            "limits": limits,
            "watch": watch,
            "poll_ms": poll_ms,
            "max_message_bytes": max_message_bytes,
            "callbacks": {"actions": [*self._actions], "functions": [*self._functions]},
        }
        given = encode({name: value for name, value in options.items() if value is not None})
        key = next(_keys)
        _engines[key] = self
        error = c_void_p()
        self._handle: int | None = _library.sf_open_with_callback(given, _callback, key, byref(error))
        if self._handle is None:
            raise ValueError(_library.take(error))
        # This also runs at exit, so that no simulation calls a function while Python shuts down.
        weakref.finalize(self, _library.sf_close, self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Waits for the calls under way, and frees the mods and all sessions."""
        if _thread.callbacks:
            raise RuntimeError("an action or a function cannot close an engine")
        _library.sf_close(self._handle)

    def _send(self, request: dict[str, Any]) -> str:
        reply = _library.take(_library.sf_call(self._handle, encode(request)))
        if interruption := _thread.interruption:
            _thread.interruption = None
            raise interruption
        return reply

    def _session(self, info: types.SessionInfo) -> Session:
        return Session(self, info["session"], info["seed"])

    def _run(self, context: Context, kind: str, name: str, arguments: Any) -> object:
        if kind == "function":
            return self._functions[name](context, *arguments)
        self._actions[name](context, **arguments)
        return None


class Session(SessionMethods):
    """One player's game. The engine keeps it until it is closed."""

    def __init__(self, engine: Engine, name: str, seed: int) -> None:
        self.engine = engine
        self.name = name
        self.seed = seed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def save(self) -> str:
        """The text for `Engine.load_session`."""
        return self.engine.save_session(self.name)

    def close(self) -> None:
        """Frees it, unless it or its engine is closed already."""
        with suppress(Error):
            self.engine.close_session(self.name)

    def _send(self, request: dict[str, Any]) -> str:
        request["params"]["session"] = self.name
        return self.engine._send(request)


class _ThreadState(threading.local):
    callbacks: int = 0
    """How many are under way."""
    interruption: BaseException | None = None
    """Ctrl-C or `sys.exit` in a callback, to be raised when the library has returned."""


_thread = _ThreadState()
_keys = itertools.count(1)
_engines: weakref.WeakValueDictionary[int, Engine] = weakref.WeakValueDictionary()


def _dispatch(key: int, context: int, call: bytes) -> None:
    """No exception may pass through the library, so each becomes a diagnostic."""
    _thread.callbacks += 1
    try:
        result = _engines[key]._run(Context(context), **json.loads(call))
        _library.sf_context_return(context, encode(result))
    except BaseException as error:  # noqa: BLE001
        place = traceback.extract_tb(error.__traceback__)[-1]
        message = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
        _library.sf_context_fail(context, message.encode(errors="replace"))
        if not isinstance(error, Exception):
            _thread.interruption = error
    finally:
        _thread.callbacks -= 1


_callback = _library.Callback(_dispatch)
