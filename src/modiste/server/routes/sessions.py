"""A browser's session in the studio."""

from typing import Self

from fastapi import Request, Response
from pydantic import Field, model_validator

from modiste.server import bodies
from modiste.server.access import cookie_name, unauthorised
from modiste.server.routing import Routes, json_response
from modiste.server.service import Service
from modiste.store.keys import SESSION_SECONDS, Caller

route = Routes("Keys", None, "office")


class SignIn(bodies.Body):
    model_config = bodies.examples({"key": "modiste_admin_..."})
    token: bodies.Id | None = Field(None, description="From the fragment of a sign-in link: /#token=...")
    key: bodies.Id | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.token is None) == (self.key is None):
            raise ValueError("give either a token or a key")
        return self


@route("POST /session")
def sign_in(service: Service, request: Request, body: SignIn) -> Caller:
    """Exchange a key, or a sign-in link's one-time token, for a cookie. Only the service's own pages can."""
    service.access.require_own_page(request)
    opened = service.shop.keys.open_session((body.token or body.key or "").strip(), "link" if body.token else "key")
    if opened is None:
        raise unauthorised(
            "This link was used or has expired. For a new one, run: modiste keys link SHOP"
            if body.token
            else "The key is unknown or revoked. For a new one, run: modiste keys add SHOP --role admin"
        )
    secret, caller = opened
    response, secure = json_response(caller), request.headers["origin"].startswith("https:")
    response.set_cookie(cookie_name(request), secret, SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")
    return response  # type: ignore[return-value]


@route("GET /session", role="ask")
def session(request: Request) -> Caller:
    """Whose key or session this is."""
    caller: Caller = request.state.caller
    return caller


@route("DELETE /session", role="ask", status=204)
def sign_out(service: Service, request: Request) -> Response:
    """End the browser's session."""
    service.shop.keys.end_session(request.cookies.get(cookie_name(request), ""))
    service.access.forget()
    response = Response(status_code=204)
    response.delete_cookie(cookie_name(request), httponly=True, samesite="strict")
    return response
