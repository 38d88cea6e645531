import os
import shutil

import pytest

from modiste import Shop
from tests.studio.browsing import browser, chromium  # noqa: F401
from tests.studio.driving import DESKTOP, MARKUP, Studio, running

QUIET = os.environ | {"MODISTE_LOG_LEVEL": "warning"}


@pytest.fixture(scope="package")
def served(chromium, tmp_path_factory, demo_shop):  # noqa: F811
    """A copy of the demo shop, with one item that has no photo and markup in all its words."""
    demo_shop.close()
    folder = shutil.copytree(demo_shop.folder, tmp_path_factory.mktemp("studio") / "shop")
    with Shop(folder) as shop:
        words = {"title": f"{MARKUP} shirt", "description": MARKUP, "brand": MARKUP, "fit": MARKUP}
        shop.update_items({"item_id": "a/b?c#d", "slot": "top", "price": 20, "link": "javascript:alert(1)"} | words)
    with running("serve", folder=folder, env=QUIET) as served:
        yield served


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a new browser profile on a server. A test fails if the console complained."""
    opened = []

    def visit(served, viewport=DESKTOP):
        context = browser.new_context(viewport=viewport, locale="en-GB", reduced_motion="reduce")
        opened.append(Studio(context.new_page(), served))
        return opened[-1]

    yield visit
    for studio in opened:
        studio.page.context.close()
    assert [line for studio in opened for line in studio.complaints] == []


@pytest.fixture
def studio(visit, served):
    return visit(served).sign_in()


@pytest.fixture
def empty_studio(visit, shop):
    shop.configure(photo_encoder="builtin")
    with running("serve", folder=shop.folder, env=QUIET) as served:
        yield visit(served).sign_in()
