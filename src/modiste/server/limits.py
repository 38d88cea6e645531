"""The service's limits, beside those in `modiste.requests`."""

import time

MAX_BODY_BYTES = 1_000_000
MAX_PHOTO_BYTES = 10_000_000
MAX_PHOTO_BODY_BYTES = MAX_PHOTO_BYTES * 4 // 3 + MAX_BODY_BYTES  # in base64
MAX_BATCH_BODY_BYTES = 8_000_000
MAX_BATCH = 1_000  # events or items
MAX_FILES = 100
MAX_K = 200
MAX_NAMES = 10_000  # in `among` or `exclude`
MAX_CHOICES = 100  # categories or sizes
MAX_ID_LENGTH = 500
MAX_WAITING = 200  # requests that wait for a thread, in each lane
SECONDS_FOR_A_BODY = 30  # between two of its parts
STRANGERS_REQUESTS_A_SECOND = 50  # sign-ins and wrong keys, from one address

_CALLERS_REMEMBERED = 10_000


class RateLimit:
    """A token bucket for each caller, which holds two seconds' worth. For the event loop's thread alone."""

    def __init__(self, per_second: float) -> None:
        self.per_second, self._burst = per_second, max(2 * per_second, 1)
        self._buckets: dict[str, tuple[float, float]] = {}  # tokens and their time, the longest unused first

    def wait(self, caller: str) -> float:
        """Zero if the caller may go on, or else the seconds until they may."""
        now = time.monotonic()
        tokens, then = self._buckets.pop(caller, (self._burst, now))
        tokens = min(self._burst, tokens + (now - then) * self.per_second)
        self._buckets[caller] = (tokens - 1 if tokens >= 1 else tokens, now)
        if len(self._buckets) > _CALLERS_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        return max(0, (1 - tokens) / self.per_second)
