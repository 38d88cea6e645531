"""For load balancers and Prometheus."""

from dataclasses import dataclass

from fastapi import Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from modiste.errors import ModisteError
from modiste.server.problems import Refusal
from modiste.server.routing import Routes
from modiste.server.service import Service
from modiste.shop import Shop

route = Routes("Health", None, "health", prefix="")


@dataclass
class Health:
    status: str = "ok"


@route("GET /health/live")
def live() -> Health:
    """The process answers."""
    return Health()


@route("GET /health/ready", lane="office")
def ready(shop: Shop) -> Health:
    """The database answers, and a model is loaded."""
    try:
        if shop.loaded_model() is not None:
            return Health()
    except ModisteError:  # whose message may name paths, and this route is public
        raise Refusal(503, "store", "The shop's database cannot be read. See the log.") from None
    raise Refusal(503, "not-ready", "No model is loaded. Train the shop, or see the log.")


@route("GET /metrics", role="ask", media_type="text/plain")
def metrics(service: Service) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
