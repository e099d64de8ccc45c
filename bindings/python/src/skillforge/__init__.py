"""Skillforge, the modding engine for skills, buffs and battles, in this process.

>>> with Engine() as engine:
...     session = engine.new_session(seed=7)
...     session.grant_skill("surge").value
True
"""

from . import types
from ._caller import Error, Reply
from ._engine import Action, Context, Engine, Function, MemoryMod, OptionalMods, Session
from ._library import version

__version__ = version()
__all__ = ["Action", "Context", "Engine", "Error", "Function", "MemoryMod", "OptionalMods", "Reply", "Session", "types"]
