"""Running the service until it is told to stop."""

import gc
import signal
import socket
import sys
import threading
import webbrowser

import uvicorn
from threadpoolctl import threadpool_limits

from modiste.errors import BadValueError, StoreError
from modiste.server.app import create_app
from modiste.server.options import ServerOptions
from modiste.server.watching import log_as_json
from modiste.shop import Shop

SECONDS_TO_FINISH = 20  # for the requests in hand, at shutdown
SECONDS_KEPT_ALIVE = 75  # longer than proxies keep theirs, so that we never close one that they are about to use


def serve(shop: Shop, options: ServerOptions | None = None, *, open_browser: bool = False) -> None:
    """Serve until SIGINT or SIGTERM. Prints the address, the keys at a first start, and a link that signs in."""
    options = options or ServerOptions.resolved()
    log_as_json(options.log_level)
    # Requests run side by side, and their products are small: BLAS's own threads would only spin against them.
    with _listening(options) as listener, threadpool_limits(1, "blas"):
        address = base_url(options.model_copy(update={"port": listener.getsockname()[1]}))
        if keys := shop.keys.create_first():
            print("This shop's first keys. Keep them now: only their hashes are stored.")
            print("".join(f"  {key.role:<5}  {key.key}\n" for key in keys), flush=True)
        config = uvicorn.Config(
            create_app(shop, options),
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=SECONDS_KEPT_ALIVE,
            timeout_graceful_shutdown=SECONDS_TO_FINISH,
        )

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                gc.freeze()  # a full collection would walk every library's objects while requests wait
                # Making a link is a write, which may have to wait for an import.
                threading.Thread(target=_announce, args=(shop, address, open_browser), daemon=True).start()

        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
                signal.signal(number, lambda *_: sys.exit(0))
        Server(config).run([listener])


def base_url(options: ServerOptions) -> str:
    if options.public_url:
        return str(options.public_url).rstrip("/")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    return f"http://[{host}]:{options.port}" if ":" in host else f"http://{host}:{options.port}"


def sign_in_link(shop: Shop, address: str) -> str:
    """A browser never sends a fragment, so the token reaches no log."""
    return f"{address}/#token={shop.keys.create_link()}"


def _listening(options: ServerOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        return socket.create_server((options.host, options.port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        cause = f"cannot listen on {options.host}:{options.port} ({error}). Choose another --host or --port."
        raise BadValueError("port", cause) from error


def _announce(shop: Shop, address: str, open_browser: bool) -> None:
    print(f"Serving {shop.folder} at {address} until Ctrl-C.", flush=True)
    try:
        if not shop.models():
            print("It has no model yet. Import files and train, in the studio or with the command line.")
        print(f"Sign in to the studio (once, within an hour): {sign_in_link(shop, address)}", flush=True)
        if open_browser:  # with a link of its own, so that the printed one still works
            webbrowser.open(sign_in_link(shop, address))
    except StoreError as error:
        print(f"There is no sign-in link. {error} Then run: modiste keys link {shop.folder}", flush=True)
