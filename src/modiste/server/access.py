"""Who is calling: a program with a key, a shop's page, or a session that no other site can act through."""

import asyncio
import ipaddress
import re
import time

from fastapi import Request

from modiste.server.limits import (
    PHOTOS_A_SECOND,
    SECONDS_OF_A_BURST,
    STRANGERS_REQUESTS_A_SECOND,
    VISITORS_AT_AN_ADDRESS,
)
from modiste.server.options import ServerOptions
from modiste.server.problems import Refusal
from modiste.server.rates import RateLimit, network_of
from modiste.server.visits import Visit
from modiste.store.keys import PUBLISHABLE_PREFIX, Caller, Keys, Kind, PageCaller, Role

SECONDS_TRUSTED = 0.5  # a key that another process revokes stops working after this long


class Access:
    def __init__(self, keys: Keys, options: ServerOptions) -> None:
        self._keys = keys
        self._public_origin = options.public_url and "/".join(str(options.public_url).split("/")[:3])
        self._names = {"localhost", options.host.lower(), options.public_url and options.public_url.host}
        self._rate, self._strangers = RateLimit(options.rate_limit), RateLimit(STRANGERS_REQUESTS_A_SECOND)
        self._visitors = RateLimit(options.visitor_rate_limit, seconds=SECONDS_OF_A_BURST)
        self._networks = RateLimit(options.visitor_rate_limit * VISITORS_AT_AN_ADDRESS, seconds=SECONDS_OF_A_BURST)
        self._photos = RateLimit(PHOTOS_A_SECOND)
        self._trusted: dict[tuple[str, Kind], Caller] = {}
        self._trusted_until = 0.0

    async def admit(self, request: Request, role: Role) -> None:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        kind: Kind = "key"
        if scheme.lower() != "bearer":
            secret, kind = request.cookies.get(cookie_name(request), ""), "session"
            if secret:
                self.require_own_page(request)
        caller = await self._caller(secret.strip(), kind) if secret else None
        if caller is None:
            self.admit_stranger(request)
            cause = "The key is unknown or revoked" if kind == "key" else "This needs a key, or a sign-in"
            if secret.startswith(PUBLISHABLE_PREFIX):
                cause = "A publishable key reaches /v1/storefront alone, and this needs a secret key"
            raise unauthorised(f"{cause}. Send one as Authorization: Bearer KEY. See: modiste keys --help")
        request.state.caller = caller
        if role == "admin" and caller.role != "admin":
            raise Refusal(403, "needs-admin", "This needs an admin key, and the one given is for asking.")
        self._rate.spend(caller.key_id)

    async def admit_page(self, request: Request, *, names_visitor: bool) -> None:
        """Leaves the headers of CORS in the request's state, so that the page can read a refusal too."""
        headers = request.state.headers = {"vary": "Origin"}
        caller = await self._caller(request.query_params.get("key", ""), "publishable")
        if not isinstance(caller, PageCaller):
            self.admit_stranger(request)
            raise unauthorised("This needs a publishable key, as ?key=KEY. See: modiste keys add --help")
        origin = request.headers.get("origin")
        if origin is None and request.headers.get("sec-fetch-site") == "same-origin":  # behind the shop's own proxy
            origin = _origin_asked(request)
        if origin not in caller.origins:
            self.admit_stranger(request)
            raise Refusal(403, "other-origin", "This key does not list the page's origin. See: modiste keys list")
        request.state.caller, headers["access-control-allow-origin"] = caller, origin
        if names_visitor:
            self._networks.spend(network_of(request))  # first, so that made-up ids cannot crowd real ones out
            request.state.visit = visit = Visit.of(request, caller.signing_secret)
            self._visitors.spend(visit.visitor)
            self._rate.spend(caller.key_id)  # last, so that one who is refused uses up nothing of the others'
        else:
            self._photos.spend(network_of(request))

    def admit_stranger(self, request: Request) -> None:
        self._strangers.spend(network_of(request))

    def forget(self) -> None:
        """After a key or a session has ended."""
        self._trusted = {}

    def require_own_page(self, request: Request) -> None:
        """SameSite is not enough: to a browser, another port of this host or another subdomain is the same site."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name = re.sub(r":\d+$", "", host).strip("[]")
        if name not in self._names and not _is_address(name):  # anyone can point a name of their own at this address
            raise Refusal(403, "unknown-host", "To sign in by this host name, set MODISTE_PUBLIC_URL to its address.")
        if origin is None:
            own = request.method in ("GET", "HEAD")
        else:
            own = origin.lower() in (_origin_asked(request), self._public_origin)
        if not own or request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            raise Refusal(403, "other-origin", "A session works only from the studio's own page. Use a key.")

    async def _caller(self, secret: str, kind: Kind) -> Caller | None:
        if time.monotonic() > self._trusted_until:
            self._trusted, self._trusted_until = {}, time.monotonic() + SECONDS_TRUSTED
        trusted = self._trusted
        caller = trusted.get((secret, kind)) or await asyncio.to_thread(self._keys.caller, secret, kind)
        if caller is not None:
            trusted[secret, kind] = caller
        return caller


def cookie_name(request: Request) -> str:
    """Cookies ignore ports, and two shops may be served on one machine."""
    port = re.search(r":(\d+)$", request.headers.get("host", ""))
    return f"modiste_session_{port[1]}" if port else "modiste_session"


def unauthorised(detail: str) -> Refusal:
    return Refusal(401, "unauthorised", detail, headers={"WWW-Authenticate": "Bearer"})


def _origin_asked(request: Request) -> str:
    return f"{request.url.scheme}://{request.headers.get('host', '').lower()}"


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
