"""The shop as it is now, and the one map between ids and numbers."""

from modiste.live.catalog import Catalog
from modiste.live.rules import Rules
from modiste.live.state import Live, State

__all__ = ["Catalog", "Live", "Rules", "State"]
