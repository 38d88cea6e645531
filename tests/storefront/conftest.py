import socket
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import pytest
import uvicorn

from examples.storefront.app import storefront
from modiste import Shop
from tests.server.serving import in_a_thread
from tests.shopify import SECRET
from tests.storefront.shopping import products_shop
from tests.studio.browsing import browser, chromium  # noqa: F401
from tests.studio.driving import DESKTOP


@dataclass
class Sites:
    shop: Shop
    server: str

    @contextmanager
    def serving(self, make_app):
        """A site on another origin. `make_app` is given a new publishable key for it."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            origin = f"http://localhost:{listener.getsockname()[1]}"
            app = make_app(self.shop.keys.create("publishable", origins=[origin]))
            server = uvicorn.Server(
                uvicorn.Config(app, log_config=None, ws="none", lifespan="off", timeout_graceful_shutdown=1)
            )
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield origin
            finally:
                server.should_exit = True
                thread.join()

    def example(self, shopper=None):
        ask = self.shop.keys.create("ask").key
        return self.serving(lambda page: storefront(self.server, page.key, page.signing_secret, ask, shopper))


@pytest.fixture(scope="module")
def sites(chromium, tmp_path_factory, demo_shop):  # noqa: F811
    with (
        products_shop(tmp_path_factory.mktemp("storefront") / "shop", demo_shop) as shop,
        in_a_thread(shop, shopify_secret=SECRET, visitor_rate_limit=100) as api,
    ):
        api.ask("outfits", items=api.ids(slot="top", k=1))  # compiling a kernel takes longer than a widget waits
        api.ids(seen=api.ids(k=1))
        yield Sites(shop, api.address)


@pytest.fixture(scope="module")
def site(sites):
    with sites.example() as origin:
        yield origin


@pytest.fixture
def new_page(browser):  # noqa: F811
    """A test fails if a script of the page threw."""
    contexts, errors = [], []

    def new_page(viewport=DESKTOP):
        contexts.append(browser.new_context(viewport=viewport, locale="en-GB", reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()
