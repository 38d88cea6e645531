"""A model and the live state in, answers out."""

from modiste.engine.current import Engine
from modiste.engine.view import View

__all__ = ["Engine", "View"]
