"""Every error as `application/problem+json` (RFC 9457), with the field and the cause."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from modiste.errors import (
    BadFileError,
    BadValueError,
    MissingExtraError,
    ModisteError,
    NotReadyError,
    StoreError,
    UnknownItemError,
)
from modiste.store.conversations import UnknownConversationError

PROBLEM_JSON = "application/problem+json"
MAX_DETAIL_LENGTH = 2_000  # a cause may quote what was sent

_KINDS: Mapping[type[ModisteError], tuple[int, str]] = {
    UnknownItemError: (404, "unknown-item"),
    UnknownConversationError: (404, "unknown-conversation"),
    NotReadyError: (409, "not-ready"),
    MissingExtraError: (409, "missing-extra"),
    StoreError: (503, "store"),
    BadFileError: (422, "bad-file"),
    ModisteError: (422, "bad-value"),
}
_OWN_AFFAIRS = (StoreError, NotReadyError, MissingExtraError)  # whose messages name paths and hosts

log = logging.getLogger(__name__)


class Problem(BaseModel):
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    code: str = Field(description="For programs to tell problems apart by.", examples=["bad-value"])
    detail: str = Field(description="The cause, and the cure.", examples=["k: Input should be at most 200."])
    field: str | None = Field(None, examples=["k"])


class Refusal(HTTPException):
    def __init__(
        self, status: int, code: str, detail: str, *, field: str | None = None, headers: dict[str, str] | None = None
    ) -> None:
        super().__init__(status, detail, headers)
        self.code, self.field = code, field


def problem_response(refusal: Refusal) -> Response:
    problem = Problem(
        title=HTTPStatus(refusal.status_code).phrase,
        status=refusal.status_code,
        code=refusal.code,
        detail=_encodable(refusal.detail),
        field=refusal.field and _encodable(refusal.field),
    )
    return Response(problem.model_dump_json(), problem.status, refusal.headers, PROBLEM_JSON)


def add_problems(app: FastAPI) -> None:
    async def respond(request: Request, error: Exception) -> Response:
        refusal, caller = _refusal(error), getattr(request.state, "caller", None)
        if isinstance(error, _OWN_AFFAIRS) and (caller is None or caller.role == "publishable"):
            refusal.detail = "The shop cannot answer now. Try again, and see the server's log and: modiste status"
        return problem_response(refusal)

    for kind in (HTTPException, RequestValidationError, ModisteError):
        app.add_exception_handler(kind, respond)


def _refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException():
            code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "-")
            detail = f"{error.detail.rstrip('.')}. See /openapi.json for what the service takes."
            return Refusal(error.status_code, code, detail, headers=dict(error.headers or {}))
        case RequestValidationError():
            return _invalid(error)
    if isinstance(error, StoreError):
        log.error("%s", error)
    status, code = next(how for kind, how in _KINDS.items() if isinstance(error, kind))
    field = error.field if isinstance(error, BadValueError) else error.file if isinstance(error, BadFileError) else None
    return Refusal(status, code, str(error), field=field)


def _invalid(error: RequestValidationError) -> Refusal:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return Refusal(400, "bad-json", f"The body is not valid JSON: {first['ctx']['error']}.", field="body")
    if isinstance(error.body, bytes):
        return Refusal(415, "not-json", "Send JSON, with Content-Type: application/json.", field="body")
    where, *path = first["loc"]
    field = ".".join(str(step) for step in path if "[" not in str(step)) or where  # less the names of a union's types
    unknown = first["type"] == "extra_forbidden"
    cause = "is not an option. See /openapi.json" if unknown else first["msg"].removeprefix("Value error, ").rstrip(".")
    return Refusal(422, "bad-value", f"{field}: {cause}.", field=field)


def _encodable(text: str) -> str:
    return text[:MAX_DETAIL_LENGTH].encode(errors="replace").decode()
