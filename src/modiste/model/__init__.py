"""Everything that one training learns, as one record."""

from modiste.model.trained import Model

__all__ = ["Model"]
