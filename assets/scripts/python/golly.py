"""Golly's scripting functions, as Lifescope provides them. Its manual lists them."""

from __future__ import annotations

from typing import Any, Callable

import _lifescope

__all__ = list(_lifescope.functions)
globals().update(_lifescope.functions)


def __getattr__(name: str) -> Callable[..., Any]:
    raise AttributeError(f"golly has no function {name!r} in this process; see Scripts in Lifescope's manual")
