"""The HTTP service: parse, call `Shop`, render."""

from modiste.server.app import create_app
from modiste.server.options import ServerOptions
from modiste.server.running import serve

__all__ = ["ServerOptions", "create_app", "serve"]
