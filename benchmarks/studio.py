"""How soon each page of the studio is usable.

    python benchmarks/studio.py SHOP [--runs 5]

SHOP is a trained shop, which this serves on a free port. Each run opens a page in a new Chromium profile, so nothing
is in the browser's cache. A page is usable when its answer is drawn, and is timed again when every photo in the window
has loaded. Times are medians. A page's first run is the server's first such answer, and is shown apart.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Browser, StorageState, sync_playwright

from modiste import Shop

WINDOW = {"width": 1440, "height": 900}
WATCH = """
let drawn;
window.times = new Promise(function look(resolve) {
    drawn ??= document.querySelector(%r) && performance.now();
    const inView = [...document.images].filter((image) => image.getBoundingClientRect().top < innerHeight);
    if (document.querySelector(".state[role=alert]")) resolve(null);
    else if (drawn && inView.every((image) => image.complete)) resolve([drawn, performance.now()]);
    else requestAnimationFrame(() => look(resolve));
});
"""


def milliseconds(browser: Browser, session: StorageState, address: str, content: str) -> list[float]:
    """Until the page is usable, and until it has its photos."""
    with browser.new_context(viewport=WINDOW, storage_state=session) as context:
        page = context.new_page()
        page.add_init_script(WATCH % content)
        page.goto(address, wait_until="commit")
        return page.evaluate("window.times") or sys.exit(page.get_by_role("alert").first.inner_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shop", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with Shop(arguments.shop) as shop:
        tops = [quote(pick.item_id, safe="") for pick in shop.recommend(slot="top", k=arguments.runs + 1)]
    pages = {  # each page's address, and what shows that its answer is there
        "Shop": ("shop", ".card"),
        "Search": ("shop?text=black+dress", ".card"),
        "Item": ("shop/item?id={top}", "modiste-look"),
        "Outfit board": ("outfits?lock={top}", "modiste-look"),
        "Stylist": ("stylist", ".composer"),
        "Style map": ("styles", ".map"),
        "Capsule": ("styles/capsule", ".card"),
        "Back office": ("office", ".card"),
    }
    command = [sys.executable, "-m", "modiste", "serve", str(arguments.shop), "--port", "0"]
    quiet = os.environ | {"MODISTE_LOG_LEVEL": "warning"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet) as server, sync_playwright() as driver:
        try:
            link = next(found for line in server.stdout if (found := re.search(r"(http\S+)/#token=(\S+)", line)))
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            with browser.new_context() as context:
                context.request.post(f"{link[1]}/v1/session", data={"token": link[2]}, headers={"Origin": link[1]})
                session = context.storage_state()
            print("| Page | Usable, ms | With photos, ms | First run: usable | With photos |\n|---|---|---|---|---|")
            for name, (path, content) in pages.items():
                addresses = (f"{link[1]}/#/{path.format(top=top)}" for top in tops)
                first, *rest = (milliseconds(browser, session, address, content) for address in addresses)
                times = [*map(statistics.median, zip(*rest, strict=True)), *first]
                print(f"| {name} |", " | ".join(f"{time:.0f}" for time in times), "|", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
