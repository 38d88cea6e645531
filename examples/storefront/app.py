"""A tiny shop's site with modiste's widgets in it. docs/storefront.md says how to run it."""

import hmac
import os
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.templating import Jinja2Templates

TEMPLATES = Jinja2Templates(Path(__file__).with_name("templates"))


def shopper_token(shopper: str, signing_secret: str) -> str:
    claim = f"{int(time.time()) + 3600}.{shopper}"
    return f"{hmac.digest(signing_secret.encode(), claim.encode(), 'sha256').hex()}.{claim}"


def storefront(server: str, key: str, signing_secret: str, ask_key: str, shopper: str | None = None) -> FastAPI:
    """A real site has its own catalog and sign-in. This one borrows modiste's catalog, and serves one `shopper`."""
    app = FastAPI(openapi_url=None)
    catalog = httpx.Client(base_url=server, headers={"Authorization": f"Bearer {ask_key}"}, trust_env=False)

    def page(request: Request, template: str, **values: Any) -> Response:
        token = shopper_token(shopper, signing_secret) if shopper else ""
        values |= {"server": server, "key": key, "token": token, "consent": request.cookies.get("consent", "")}
        return TEMPLATES.TemplateResponse(request, template, values, headers={"Cache-Control": "private"})

    @app.get("/")
    def home(request: Request) -> Response:
        return page(request, "home.html")

    @app.get("/products/{name:path}")
    def product(request: Request, name: str) -> Response:
        found = catalog.get(f"/v1/items/{quote(name, safe='')}")
        if found.is_error:
            raise HTTPException(404)
        return page(request, "product.html", product=found.json())

    return app


if __name__ == "__main__":
    key, signing_secret, ask_key = (os.environ[name] for name in ("PUBLISHABLE_KEY", "SIGNING_SECRET", "ASK_KEY"))
    uvicorn.run(storefront("http://127.0.0.1:8000", key, signing_secret, ask_key, os.environ.get("SHOPPER")), port=8080)
