"""Metrics and logs. Neither holds a shopper's words or id: a request is known by its route, never by its address."""

import json
import logging
import secrets
import time
import traceback
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from modiste.server.problems import Refusal, problem_response

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))

log = logging.getLogger(__name__)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("modiste_requests", "Requests.", ("method", "route", "status"), registry=registry)
        self.seconds = Histogram(
            "modiste_request_seconds", "Time to answer.", ("route",), buckets=_SECONDS, registry=registry
        )
        self.events = Counter("modiste_events", "Events that were stored.", registry=registry)
        self.jobs = Counter("modiste_jobs", "Jobs that ended.", ("kind", "state"), registry=registry)
        self.model = Gauge("modiste_model_version", "The model that answers, or 0 for none.", registry=registry)


class Watching:
    """Counts and logs each request, and turns a fault of ours into a problem that the log can be searched by."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, request_id, status = time.perf_counter(), secrets.token_hex(8), 0
        state = scope.setdefault("state", {})

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                ours = {b"x-request-id": request_id.encode(), b"x-content-type-options": b"nosniff"}
                if "route" in state:
                    ours[b"cache-control"] = b"no-store"
                ours |= {name.encode(): value.encode() for name, value in state.get("headers", {}).items()}
                theirs = list(message.get("headers", ()))
                message["headers"] = theirs + [(name, ours[name]) for name in ours.keys() - dict(theirs).keys()]
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except Exception:
            log.exception("A request failed.", extra={"facts": {"request_id": request_id}})
            if not status:
                fault = Refusal(500, "fault", f"modiste failed. Please report it, with what it logged of {request_id}.")
                await problem_response(fault)(scope, receive, send_marked)
        seconds, route = time.perf_counter() - started, state.get("route", "other")
        method = scope["method"] if scope["method"] in _METHODS else "other"
        self._metrics.requests.labels(method, route, status).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        facts = {"method": method, "route": route, "status": status, "ms": round(seconds * 1e3, 1)}
        key_id = state["caller"].key_id if "caller" in state else None
        return log.info("request", extra={"facts": facts | {"key_id": key_id, "request_id": request_id}})


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):  # not its message, which may quote what was sent
            line |= {"error": type(error).__name__, "traceback": "".join(traceback.format_tb(error.__traceback__))}
        return json.dumps(line)


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("modiste").setLevel(level.upper())
    logging.captureWarnings(True)
