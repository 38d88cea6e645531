"""HTTP connections that reach only public addresses, and never outlast a deadline."""

import ipaddress
import socket
import ssl
import threading
import time
from typing import Any

import httpcore

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


class PrivateAddressError(Exception):
    """The host is, or resolves to, an address that is not on the public internet."""


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inside = (
            ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None)
        )
        return is_public(str(inside)) if inside else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and ip.packed[:3] != bytes([192, 0, 0])


class GuardedBackend(httpcore.SyncBackend):
    """Connects to the very address that it checked, so a name cannot resolve differently in between."""

    def __init__(self, allow_private: bool) -> None:
        self.allow_private = allow_private
        self._thread = threading.local()

    def start_clock(self, seconds: float) -> None:
        """Gives this thread's next request, with all its redirects, so long and no longer."""
        self._thread.deadline = time.monotonic() + seconds

    def time_left(self) -> float:
        if (left := self._thread.deadline - time.monotonic()) <= 0:
            raise httpcore.ReadTimeout("timed out")
        return left

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        try:
            addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError(f"{host} was not found") from error
        if not self.allow_private and not all(map(is_public, addresses)):
            raise PrivateAddressError(host)
        *others, last = addresses[:4]
        for address in others:
            try:
                return _Timed(super().connect_tcp(address, port, self.time_left() / 4), self)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        return _Timed(super().connect_tcp(last, port, self.time_left()), self)


class _Timed(httpcore.NetworkStream):
    """A time-out for each read would let a server hold a worker for ever, one byte at a time."""

    def __init__(self, stream: httpcore.NetworkStream, backend: GuardedBackend) -> None:
        self.stream, self.backend = stream, backend

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self.stream.read(max_bytes, self.backend.time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, self.backend.time_left())

    def close(self) -> None:
        self.stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _Timed(self.stream.start_tls(ssl_context, server_hostname, self.backend.time_left()), self.backend)

    def get_extra_info(self, info: str) -> Any:
        return self.stream.get_extra_info(info)
