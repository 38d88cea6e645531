"""Chromium and axe-core, for the studio's tests and the storefront's."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

AXE = Path(__file__).parents[2] / ".browser/node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="session")
def chromium():
    if not ((path := shutil.which("chromium")) and AXE.exists()):
        lack = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        lack("The browser tests need Chromium and axe-core. Run .ci/browser")
    return path


@pytest.fixture(scope="module")
def browser(chromium):
    """No host but this one can be reached, whatever addresses a catalog holds."""
    with sync_playwright() as playwright:
        arguments = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


def check_access(page):
    """The page passes axe, and fits the window's width."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    assert [(found["id"], found["nodes"][0]["html"]) for found in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
