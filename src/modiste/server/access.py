"""Who is calling: a program with a key, or a browser with a session that no other site can act through."""

import asyncio
import ipaddress
import math
import re
import time

from fastapi import Request

from modiste.server.limits import STRANGERS_REQUESTS_A_SECOND, RateLimit
from modiste.server.options import ServerOptions
from modiste.server.problems import Refusal
from modiste.store.keys import Caller, Keys, Kind, Role

SECONDS_TRUSTED = 0.5  # a key that another process revokes stops working after this long


class Access:
    def __init__(self, keys: Keys, options: ServerOptions) -> None:
        self._keys = keys
        self._public_origin = options.public_url and "/".join(str(options.public_url).split("/")[:3])
        self._names = {"localhost", options.host.lower(), options.public_url and options.public_url.host}
        self._rate, self._strangers = RateLimit(options.rate_limit), RateLimit(STRANGERS_REQUESTS_A_SECOND)
        self._trusted: dict[tuple[str, Kind], Caller] = {}
        self._trusted_until = 0.0

    async def admit(self, request: Request, role: Role) -> Caller:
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
            raise unauthorised(f"{cause}. Send one as Authorization: Bearer KEY. See: modiste keys --help")
        if role == "admin" and caller.role != "admin":
            raise Refusal(403, "needs-admin", "This needs an admin key, and the one given is for asking.")
        _within(self._rate, caller.key_id)
        return caller

    def admit_stranger(self, request: Request) -> None:
        _within(self._strangers, request.client.host if request.client else "")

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
            own = origin.lower() in (f"{request.url.scheme}://{host}", self._public_origin)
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


def _within(limit: RateLimit, caller: str) -> None:
    if seconds := limit.wait(caller):
        detail = f"Over the limit of {limit.per_second:g} requests a second. Slow down."
        raise Refusal(429, "rate-limit", detail, headers={"Retry-After": str(math.ceil(seconds))})


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
