"""One photo from its URL, with redirects and retries."""

import random
import threading
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

import httpcore
import httpx

from modiste.errors import BadFileError
from modiste.formats.connection import GuardedBackend, PrivateAddressError
from modiste.images import MAX_PHOTO_BYTES, open_photo

MAX_REDIRECTS = 5
MAX_RETRY_AFTER = 120  # seconds; a server that asks for more is left for the next run
FIRST_BACKOFF = 0.5
_RETRIED = (408, 425, 429, 500, 502, 503, 504)
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "modiste", "Accept": "image/*", "Accept-Encoding": "identity"}
_NETWORK_ERRORS = (httpcore.NetworkError, httpcore.TimeoutException, httpcore.ProtocolError)


class _TryAgainError(Exception):
    pass


class Downloader:
    """Safe to share between threads. When a host says to wait, all of them wait."""

    def __init__(self, *, allow_private: bool, timeout: float, retries: int) -> None:
        self.timeout, self.retries = timeout, retries
        self.stopped = threading.Event()
        self._backend = GuardedBackend(allow_private)
        self._pool = httpcore.ConnectionPool(
            httpx.create_ssl_context(),
            max_connections=None,
            max_keepalive_connections=64,
            network_backend=self._backend,
        )
        self._quiet_until: dict[str, float] = {}

    def close(self) -> None:
        self._pool.close()

    def photo(self, url: str) -> bytes | BadFileError:
        try:
            content = self._with_retries(url)
        except PrivateAddressError as error:
            return BadFileError(url, f"leads to the private address of {error}. If it is yours, pass --allow-private.")
        except (httpx.InvalidURL, ValueError, OverflowError):
            return BadFileError(url, "is not a valid web address, or redirects to one that is not. Correct it.")
        except BadFileError as error:
            return error
        try:
            open_photo(content, side=64)
        except BadFileError as error:
            return BadFileError(url, error.cause)
        return content

    def _with_retries(self, url: str) -> bytes:
        for attempt in range(self.retries + 1):
            try:
                return self._follow(url)
            except (_TryAgainError, *_NETWORK_ERRORS) as error:
                reason = str(error) or "the connection failed"
            if attempt == self.retries or self.stopped.wait(FIRST_BACKOFF * 2**attempt * random.uniform(0.5, 1)):
                break
        raise BadFileError(url, f"could not be fetched ({reason}). Try again later.")

    def _follow(self, url: str) -> bytes:
        place = httpx.URL(f"https:{url}" if url.startswith("//") else url)
        left = self.timeout
        for _ in range(MAX_REDIRECTS + 1):
            if place.scheme not in ("http", "https") or not place.host or not 0 <= (place.port or 0) < 65_536:
                raise httpx.InvalidURL(url)
            self._wait_for(place, url)
            self._backend.start_clock(left)
            target = httpcore.URL(scheme=place.raw_scheme, host=place.raw_host, port=place.port, target=place.raw_path)
            with self._pool.stream("GET", target, headers=[("Host", place.netloc), *_HEADERS.items()]) as response:
                headers = httpx.Headers(response.headers)
                if response.status == 200:
                    return _body(response, headers, url)
                if response.status in _RETRIED:
                    self._hold(place, headers.get("retry-after", ""))
                    raise _TryAgainError(f"HTTP {response.status}")
                if response.status not in _REDIRECTS or "location" not in headers:
                    raise BadFileError(url, f"was answered with HTTP {response.status}. Check the address.")
            place, left = place.join(headers["location"]), self._backend.time_left()
        raise BadFileError(url, f"redirects more than {MAX_REDIRECTS} times. Give the photo's own address.")

    def _hold(self, place: httpx.URL, retry_after: str) -> None:
        until = time.monotonic() + seconds_to_wait(retry_after)
        self._quiet_until[place.host] = max(until, self._quiet_until.get(place.host, 0))

    def _wait_for(self, place: httpx.URL, url: str) -> None:
        while (wait := self._quiet_until.get(place.host, 0) - time.monotonic()) > 0:
            if wait > MAX_RETRY_AFTER or self.stopped.wait(wait):
                raise BadFileError(url, f"was not fetched: its server asks for a wait of {wait:.0f} s. Try again then.")


def seconds_to_wait(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        if retry_after.strip().isdecimal():
            return float(retry_after)
        moment = parsedate_to_datetime(retry_after)
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return 0


def _body(response: httpcore.Response, headers: httpx.Headers, url: str) -> bytes:
    too_large = BadFileError(url, f"is over the limit of {MAX_PHOTO_BYTES:,} bytes. Link to a smaller copy.")
    if int(headers.get("content-length", 0)) > MAX_PHOTO_BYTES:
        raise too_large
    content = bytearray()
    for chunk in response.iter_stream():
        content += chunk
        if len(content) > MAX_PHOTO_BYTES:
            raise too_large
    return bytes(content)
