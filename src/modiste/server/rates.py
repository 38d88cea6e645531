"""How often a caller may ask."""

import ipaddress
import math
import time

from fastapi import Request

from modiste.server.problems import Refusal

CALLERS_REMEMBERED = 10_000


class RateLimit:
    """A token bucket for each caller, which holds `seconds` of requests. For the event loop's thread alone."""

    def __init__(self, per_second: float, *, seconds: float = 2) -> None:
        self._per_second, self._burst = per_second, max(seconds * per_second, 1)
        self._buckets: dict[str, tuple[float, float]] = {}  # tokens and their time, the longest unused first

    def __len__(self) -> int:
        return len(self._buckets)

    def spend(self, caller: str) -> None:
        now = time.monotonic()
        tokens, then = self._buckets.pop(caller, (self._burst, now))
        tokens = min(self._burst, tokens + (now - then) * self._per_second)
        self._buckets[caller] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._buckets) > CALLERS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if tokens < 1:
            detail = f"Over the limit of {self._per_second:g} requests a second. Slow down."
            wait = math.ceil((1 - tokens) / self._per_second)
            raise Refusal(429, "rate-limit", detail, headers={"Retry-After": str(wait)})


def network_of(request: Request) -> str:
    """The caller's address. One home has a whole /64 of IPv6 addresses to choose from, so those count as one."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or address.packed[:8].hex())
