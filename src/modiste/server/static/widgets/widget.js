// What the three widgets share. Each fills the box that the page gave it, whatever it holds, so nothing moves.

import base from "../css/base.css" with { type: "text" };
import cards from "../css/cards.css" with { type: "text" };
import chat from "../css/chat.css" with { type: "text" };
import looks from "../css/looks.css" with { type: "text" };
import widgets from "../css/widgets.css" with { type: "text" };
import { fill, h } from "../lib/dom.js";
import { api } from "./api.js";
import { visitor } from "./visitor.js";

const NEARLY_IN_SIGHT = { rootMargin: "600px" };

const sheet = new CSSStyleSheet();
sheet.replaceSync(base + cards + looks + chat + widgets);

let viewed; // the page's product, which several widgets may name
const reportView = () => viewed && api.report([{ ...viewed, kind: "view" }]);
visitor.addEventListener("consent", reportView);

/** Reports a click on a piece within `element` as a view that the answer led to. */
export function reportingClicks(element, { answer_id }) {
  const report = ({ target, button }) => {
    const item = target.closest("a[data-item]")?.dataset.item;
    if (item && button < 2) api.report([{ item, kind: "view", answer_id }]);
  };
  element.addEventListener("click", report);
  element.addEventListener("auxclick", report);
  return element;
}

/** A subclass has a `heading`, and a `content()` that resolves to what to show, if anything. */
export class Widget extends HTMLElement {
  static observedAttributes = ["item", "sku"];
  #turn;
  #sight = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && this.#draw(), NEARLY_IN_SIGHT);
  #refresh = () => {
    this.#turn = null;
    this.#sight.disconnect();
    this.#sight.observe(this);
  };

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
  }

  get product() {
    return { item: this.getAttribute("item") || undefined, sku: this.getAttribute("sku") || undefined };
  }

  connectedCallback() {
    visitor.addEventListener("change", this.#refresh);
    this.attributeChangedCallback();
  }

  disconnectedCallback() {
    visitor.removeEventListener("change", this.#refresh);
    this.#sight.disconnect();
  }

  attributeChangedCallback() {
    if (!this.isConnected) return;
    if (this.product.item && this.product.item !== viewed?.item) {
      viewed = this.product;
      reportView();
    }
    this.#refresh();
  }

  async #draw() {
    const turn = (this.#turn = Symbol());
    this.#sight.disconnect();
    const content = await this.content().catch((error) => console.warn(`modiste: ${error.message}`));
    if (turn !== this.#turn) return;
    const heading = this.getAttribute("heading") ?? this.heading;
    fill(this.shadowRoot, content && h("section", { "aria-label": heading }, h("h2", {}, heading), content));
    this.dataset.state = content ? "shown" : "empty";
    // Below the window, an empty box can close without moving anything that is in sight.
    this.toggleAttribute("data-closed", !content && this.getBoundingClientRect().top > innerHeight);
  }
}
