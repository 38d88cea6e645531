"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from modiste.server.options import ServerOptions
from modiste.server.problems import Problem, add_problems
from modiste.server.routes import (
    asking,
    catalog,
    chat,
    health,
    keys,
    office,
    photos,
    rules,
    sessions,
    shoppers,
    slots,
    storefront,
    telling,
    webhooks,
)
from modiste.server.service import Service
from modiste.server.studio import add_studio
from modiste.server.watching import Watching
from modiste.server.widgets import add_widgets
from modiste.shop import Shop

SUBJECTS = (
    *(asking, telling, chat, catalog, photos, storefront, webhooks),
    *(shoppers, slots, rules, office, keys, sessions, health),
)
DESCRIPTION = """A self-hosted stylist for clothes shops.

Send a key as `Authorization: Bearer KEY`. Each operation's `x-role` says whether it takes any key (`ask`) or an `admin`
one, and `x-max-bytes` how large its body may be. A shop's pages send a `publishable` key, as `?key=KEY`."""


def create_app(shop: Shop, options: ServerOptions | None = None) -> FastAPI:
    service = Service(shop, options or ServerOptions.resolved())

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await asyncio.to_thread(service.start)
        yield
        await asyncio.to_thread(service.stop)

    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title="modiste",
        version=version("modiste"),
        description=DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # it would record what shoppers send
    )
    app.state.service = service
    for subject in SUBJECTS:
        app.include_router(subject.route.router)
    add_studio(app)
    add_widgets(app)
    add_problems(app)
    _describe_shared_parts(app)
    app.add_middleware(Watching, metrics=service.metrics)
    return app


def _describe_shared_parts(app: FastAPI) -> None:
    generate = app.openapi

    @cache
    def openapi() -> dict[str, Any]:
        document = generate()
        document["components"]["schemas"]["Problem"] = Problem.model_json_schema()
        document["components"]["securitySchemes"] = {
            "key": {"type": "http", "scheme": "bearer"},
            "publishable": {"type": "apiKey", "in": "query", "name": "key"},
        }
        return document

    app.openapi = openapi  # type: ignore[method-assign]
