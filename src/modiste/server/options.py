"""How a server is run. An option comes from the argument, else the environment, else its default."""

import os
from typing import Any, Literal, Self

from pydantic import Field, HttpUrl, SecretStr

from modiste.checked import Checked


class ServerOptions(Checked):
    host: str = Field("127.0.0.1", min_length=1)
    port: int = Field(8000, ge=0, le=65_535)  # 0 takes any that is free
    public_url: HttpUrl | None = None  # where browsers reach it, if that is by a name
    train_every: float | None = Field(None, gt=0, le=100_000)  # hours
    rate_limit: float = Field(1_000, gt=0)  # requests a second, for each key
    visitor_rate_limit: float = Field(2, gt=0)  # and for each visitor of a page with a publishable key
    max_upload_mb: int = Field(2_000, ge=1)
    shopify_secret: SecretStr | None = None  # what its webhooks are signed with; several, with spaces between
    log_level: Literal["info", "warning", "error"] = "info"

    @classmethod
    def resolved(cls, **arguments: Any) -> Self:
        environment = {name: os.environ.get(f"MODISTE_{name.upper()}") or None for name in cls.model_fields}
        return cls.of(**environment | {name: value for name, value in arguments.items() if value is not None})
