"""The functions of skillforge.h. Python's lock is released while one runs."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_void_p
from pathlib import Path
from typing import Any

Callback = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_char_p)

_NAMES = {"win32": "skillforge_c.dll", "darwin": "libskillforge_c.dylib"}
_library = ctypes.CDLL(str(Path(__file__).with_name(_NAMES.get(sys.platform, "libskillforge_c.so"))))


def _declare(name: str, result: Any, *parameters: Any) -> Any:
    function = getattr(_library, name)
    function.restype = result
    function.argtypes = parameters
    return function


sf_version = _declare("sf_version", c_char_p)
sf_open_with_callback = _declare("sf_open_with_callback", c_void_p, c_char_p, Callback, c_void_p, POINTER(c_void_p))
sf_call = _declare("sf_call", c_void_p, c_void_p, c_char_p)
sf_free = _declare("sf_free", None, c_void_p)
sf_close = _declare("sf_close", None, c_void_p)
sf_context_call = _declare("sf_context_call", c_void_p, c_void_p, c_char_p)
sf_context_return = _declare("sf_context_return", None, c_void_p, c_char_p)
sf_context_fail = _declare("sf_context_fail", None, c_void_p, c_char_p)


def version() -> str:
    return str(sf_version().decode())


def take(text: int | c_void_p) -> str:
    """Reads a text that the library gave, and frees it."""
    try:
        return ctypes.string_at(text).decode()
    finally:
        sf_free(text)
