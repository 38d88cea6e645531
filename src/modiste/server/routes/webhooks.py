"""Shopify's webhooks. Their signature stands in for a key."""

import base64
import hmac
import logging
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request

from modiste.server.limits import MAX_BATCH_BODY_BYTES
from modiste.server.problems import Refusal
from modiste.server.routing import Routes
from modiste.server.service import Service
from modiste.shop import Shop

# What these ask for is for the shop's own people to do.
DUTIES = {
    "customers/data_request": "A customer asked Shopify for their data. Run: modiste export SHOP --user EMAIL",
    "shop/redact": "Shopify says that the app was uninstalled. If its data must go, delete the shop's folder.",
}

# Not under /v1, whose limit for callers with no key would turn away the burst that a bulk edit sends.
route = Routes("Webhooks", None, "writes", prefix="/webhooks")
log = logging.getLogger(__name__)


@dataclass
class Receipt:
    used: bool


async def signed_body(request: Request, x_shopify_hmac_sha256: Annotated[str, Header()] = "") -> bytes:
    service: Service = request.app.state.service
    if service.options.shopify_secret is None:
        raise Refusal(404, "no-secret", "To take Shopify's webhooks, set MODISTE_SHOPIFY_SECRET and restart.")
    body = await request.body()
    for secret in service.options.shopify_secret.get_secret_value().split():
        signature = base64.b64encode(hmac.digest(secret.encode(), body, "sha256"))
        if hmac.compare_digest(signature, x_shopify_hmac_sha256.encode()):
            return body
    service.access.admit_stranger(request)
    raise Refusal(401, "bad-signature", "The signature does not fit the body. Check MODISTE_SHOPIFY_SECRET.")


@route("POST /shopify", max_bytes=MAX_BATCH_BODY_BYTES)
def shopify_webhook(
    shop: Shop,
    body: Annotated[bytes, Depends(signed_body)],
    x_shopify_topic: Annotated[str, Header()],
    x_shopify_triggered_at: Annotated[str | None, Header()] = None,
    x_shopify_test: Annotated[
        bool, Header(description="The made-up sample that the admin's test button sends.")
    ] = False,
) -> Receipt:
    """Apply one of Shopify's webhooks. A topic that modiste has no use for is acknowledged all the same."""
    if x_shopify_test:
        return Receipt(used=False)
    if duty := DUTIES.get(x_shopify_topic):
        log.warning(duty)
    return Receipt(shop.receive_shopify(x_shopify_topic, body, triggered_at=x_shopify_triggered_at))
