"""What every route shares: its key is checked before its body is read, and its work runs in its lane."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, Literal, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic_core import to_json
from starlette.types import Message

from modiste.server.lanes import LaneName
from modiste.server.limits import MAX_BODY_BYTES, SECONDS_FOR_A_BODY
from modiste.server.problems import PROBLEM_JSON, Refusal
from modiste.server.service import Service
from modiste.server.visits import CONSENT, SHOPPER, VISITOR
from modiste.store.keys import Role

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_GIVEN = ("shop", "service", "request", "visit")
_PROBLEM = {
    "description": "A problem.",
    "content": {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
_VISIT = [
    {"name": name, "in": "header", "required": name == VISITOR, "description": meaning, "schema": {"type": "string"}}
    for name, meaning in (
        (VISITOR, "32 random hex digits that the browser makes up."),
        (CONSENT, "yes, once the shopper has consented to a history."),
        (SHOPPER, "A token that the shop signed, percent-encoded."),
    )
]


class Routes:
    """The routes of one subject. An endpoint is a plain function that returns what its annotation says.

    Beside what FastAPI parses, it may take `shop`, `service`, `request` and `visit`, by those names.
    """

    def __init__(
        self, tag: str, role: Role | None, lane: LaneName, prefix: str = "/v1", max_bytes: int = MAX_BODY_BYTES
    ) -> None:
        self.router = APIRouter(prefix=prefix, tags=[tag], route_class=GuardedRoute)
        self._role, self._lane, self._max_bytes = role, lane, max_bytes

    def __call__(
        self,
        method_and_path: str,
        *,
        role: Role | None = None,
        lane: LaneName | None = None,
        max_bytes: int | Literal["upload"] | None = None,
        status: int = 200,
        media_type: str | None = None,
        name: str | None = None,
    ) -> Callable[[Endpoint], Endpoint]:
        method, path = method_and_path.split()
        responses: dict[int | str, dict[str, Any]] = {"4XX": _PROBLEM, "5XX": _PROBLEM}
        if media_type:
            responses[status] = {"content": {media_type: {}}}

        def add(endpoint: Endpoint) -> Endpoint:
            signature = inspect.signature(endpoint)
            self.router.add_api_route(
                path,
                _in_a_lane(endpoint, signature, lane or self._lane, status),
                methods=[method],
                name=name or endpoint.__name__,
                operation_id=name or endpoint.__name__,
                description=inspect.getdoc(endpoint),
                status_code=status,
                responses=responses,
                openapi_extra=self.terms(role, max_bytes, names_visitor="visit" in signature.parameters),
                response_class=Response if media_type else JSONResponse,
            )
            return endpoint

        return add

    def terms(
        self, role: Role | None = None, max_bytes: int | str | None = None, *, names_visitor: bool = False
    ) -> dict[str, Any]:
        """What the OpenAPI document says of a route, which is also what its guard goes by."""
        role = role or self._role
        security = [] if role is None else [{"publishable" if role == "publishable" else "key": ()}]
        terms = {"x-role": role, "x-max-bytes": max_bytes or self._max_bytes, "security": security}
        return terms | {"parameters": _VISIT} if names_visitor else terms


class GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle, terms = super().get_route_handler(), self.openapi_extra or {}
        role, max_bytes = terms["x-role"], terms["x-max-bytes"]

        async def guarded(request: Request) -> Response:
            service: Service = request.app.state.service
            request.state.route = self.path_format
            if role == "publishable":
                await service.access.admit_page(request, names_visitor="parameters" in terms)
            elif role is not None:
                await service.access.admit(request, role)
            elif self.path.startswith("/v1"):
                service.access.admit_stranger(request)
            most = service.options.max_upload_mb * 1_000_000 if max_bytes == "upload" else max_bytes
            return await handle(Request(request.scope, _limited(request, most)))

        return guarded


def json_response(value: object, status: int = 200) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), status, media_type="application/json")


def _in_a_lane(
    endpoint: Callable[..., Any], signature: inspect.Signature, lane: LaneName, status: int
) -> Callable[..., Any]:
    """Rendered in the endpoint's own thread, which spares FastAPI a second trip to one and a second validation."""

    def respond(arguments: dict[str, Any]) -> Response:
        result = endpoint(**arguments)
        if isinstance(result, Response):
            return result
        return Response(status_code=status) if result is None else json_response(result, status)

    async def run(_request: Request, **arguments: Any) -> Response:
        service: Service = _request.app.state.service
        given = zip(_GIVEN, (service.shop, service, _request, getattr(_request.state, "visit", None)), strict=True)
        arguments |= {name: value for name, value in given if name in signature.parameters}
        return await service.lanes.run(lane, partial(respond, arguments))

    own = inspect.Parameter("_request", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
    parsed = (parameter for parameter in signature.parameters.values() if parameter.name not in _GIVEN)
    run.__signature__ = signature.replace(parameters=[own, *parsed])  # type: ignore[attr-defined]
    return run


def _limited(request: Request, most: int) -> Callable[[], Awaitable[Message]]:
    """A body may not say its length, so it is counted as it comes too."""
    received = 0

    def check(size: int) -> None:
        if size > most:
            raise Refusal(413, "too-large", f"The body is over the limit of {most:,} bytes. Send less.", field="body")

    async def receive() -> Message:
        nonlocal received
        try:
            async with asyncio.timeout(SECONDS_FOR_A_BODY):
                message = await request.receive()
        except TimeoutError:
            raise Refusal(408, "timeout", f"No more of the body came for {SECONDS_FOR_A_BODY} s. Try again.") from None
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(request.headers.get("content-length", 0)))
    return receive
