import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from modiste import Shop
from tests.studio.driving import AXE, CHROMIUM, DESKTOP, MARKUP, Studio, running

QUIET = os.environ | {"MODISTE_LOG_LEVEL": "warning"}


@pytest.fixture(scope="package")
def browser():
    if not (CHROMIUM and AXE.exists()):
        lack = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        lack("The browser tests need Chromium and axe-core. Run .ci/browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="package")
def served(browser, tmp_path_factory, demo_shop):
    """A copy of the demo shop, with one item that has no photo and markup in all its words."""
    demo_shop.close()
    folder = shutil.copytree(demo_shop.folder, tmp_path_factory.mktemp("studio") / "shop")
    with Shop(folder) as shop:
        words = {"title": f"{MARKUP} shirt", "description": MARKUP, "brand": MARKUP, "fit": MARKUP}
        shop.update_items({"item_id": "a/b?c#d", "slot": "top", "price": 20, "link": "javascript:alert(1)"} | words)
    with running("serve", folder=folder, env=QUIET) as served:
        yield served


@pytest.fixture
def visit(browser):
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
