// Shows the page that the address names. Going back returns to a page as it was left.

import { address, currentAddress } from "./addresses.js";
import { fill, h } from "./lib/dom.js";
import { empty, failure } from "./lib/states.js";

const PAGES_KEPT = 10;
const office = () => import("./office/office.js");
const PAGES = new Map([
  ["shop", () => import("./pages/shop.js")],
  ["shop/item", () => import("./pages/item.js")],
  ["outfits", () => import("./pages/outfits.js")],
  ["stylist", () => import("./pages/stylist.js")],
  ["styles", () => import("./pages/styles.js")],
  ["styles/capsule", () => import("./pages/capsule.js")],
  ...["office", "office/import", "office/slots", "office/training", "office/results"].map((path) => [path, office]),
]);

const bare = (title, state) => h("div.page", {}, h("h1.unseen", { tabindex: -1 }, title), state);

export class Router {
  #api;
  #main;
  #kept = new Map(); // by entry of the browser's history
  #entry;

  constructor(api, main) {
    this.#api = api;
    this.#main = main;
    history.scrollRestoration = "manual";
  }

  forget() {
    this.#kept.clear();
    this.#entry = undefined;
    this.#main.ariaBusy = null;
  }

  async show({ focus = false } = {}) {
    if (this.#kept.has(this.#entry)) this.#kept.get(this.#entry).top = scrollY;
    const entry = (this.#entry = history.state ?? Math.random());
    history.replaceState(entry, "");
    const { path, query } = currentAddress();
    for (const link of document.querySelectorAll(".masthead nav a")) {
      link.ariaCurrent = link.hash === address(path.split("/")[0]) ? "page" : null;
    }

    const kept = this.#kept.get(entry);
    this.#main.ariaBusy = true;
    const page = kept?.page ?? (await this.#make(path, query));
    if (entry !== this.#entry) return;
    this.#main.ariaBusy = null;
    fill(this.#main, page);
    // The back office shows how things stand, so it is made anew each time.
    if (!kept && !path.startsWith("office")) this.#kept.set(entry, { page });
    if (this.#kept.size > PAGES_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    const heading = page.querySelector("h1");
    document.title = `${heading.textContent} · modiste`;
    if (focus) heading.focus({ preventScroll: true });
    scrollTo(0, kept?.top ?? 0);
    if (kept) page.dispatchEvent(new Event("return"));
  }

  async #make(path, query) {
    if (!PAGES.has(path))
      return bare(
        "Not found",
        empty("There is no such page", null, h("a.button", { href: address("shop") }, "Go to the shop")),
      );
    try {
      return await (await PAGES.get(path)()).default(this.#api, query, path);
    } catch (error) {
      return bare(
        "Error",
        failure(error, () => location.reload()),
      );
    }
  }
}
