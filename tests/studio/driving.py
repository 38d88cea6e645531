"""A running server, and a browser's page on its studio."""

import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import expect

from modiste import Shop
from tests.studio.browsing import check_access

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
PATIENCE_MS = 120_000  # a first training compiles its kernels
MARKUP = '<img src=x onerror="document.title=1"><b>Bold</b>'

expect.set_options(timeout=30_000)


@dataclass
class Served:
    shop: Shop
    address: str
    printed_link: str

    def link(self):
        return f"{self.address}/#token={self.shop.keys.create_link()}"


@contextmanager
def running(*words, folder, env=None):
    command = [sys.executable, "-m", "modiste", *words, str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            link = next(found for line in process.stdout if (found := re.search(r"(http://\S+)/#token=\S+", line)))
            with Shop(folder) as shop:
                yield Served(shop, link[1], link[0])
        finally:
            process.terminate()


class Studio:
    """Keeps whatever the console complains of, and every request that leaves the server's origin."""

    def __init__(self, page, served):
        self.page, self.served, self.shop, self.complaints = page, served, served.shop, []
        page.on("console", lambda line: line.type in ("error", "warning") and self.complaints.append(line.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        own = (served.address, f"blob:{served.address}")
        page.on("request", lambda request: request.url.startswith(own) or self.complaints.append(request.url))

    def sign_in(self):
        self.page.goto(self.served.link())
        expect(self.button("Browsing as")).to_be_visible()
        return self

    def open(self, path):
        self.page.goto(f"{self.served.address}/#/{path}")
        self.settle()

    def settle(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator("[aria-busy=true], .waiting")).to_have_count(0)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def press(self, name):
        self.button(name).first.click()
        self.settle()

    def choose_files(self, name, files):
        with self.page.expect_file_chooser() as chooser:
            self.button(name).click()
        chooser.value.set_files(files)

    def ids(self, selector):
        """Of the items that these links lead to."""
        self.settle()
        read = "links => links.map((link) => new URLSearchParams(link.hash.split('?')[1]).get('id'))"
        return self.page.locator(selector).evaluate_all(read)

    def look(self, place):
        return self.ids(f"modiste-look:nth-child({place + 1}) .pieces a")

    def allow(self, complaint):
        """The browser logs each refused request, even one that the page handles."""
        self.complaints[:] = [line for line in self.complaints if complaint not in line]

    def check(self):
        """The page passes axe, fits the window's width, and shows no error."""
        self.settle()
        expect(self.page.locator(".state[role=alert]")).to_have_count(0)
        self.check_access()

    def check_access(self):
        check_access(self.page)
