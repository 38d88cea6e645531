import { fill, h } from "../lib/dom.js";
import { capital, money } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { image, nameOf, priceOf } from "./card.js";

const COLUMNS = {
  outer: ["outer"],
  body: ["top", "one-piece", "bottom", "shoes"],
  extras: ["accessory", "none", "bag"],
};

/** An outfit laid out as it is worn. `controls` gives the buttons for a piece, and `actions` go under the whole. */
export class Look extends HTMLElement {
  #api;
  #link;

  constructor(api, { link } = {}) {
    super();
    this.#api = api;
    this.#link = link;
  }

  show(outfit, { title, locked = [], controls, actions }) {
    const pieces = new Map(outfit.items.map((item) => [item, this.#piece(item, locked.includes(item.item_id))]));
    const columns = Object.entries(COLUMNS)
      .map(([name, slots]) => [name, slots.flatMap((slot) => outfit.items.filter((item) => item.slot === slot))])
      .filter(([, items]) => items.length);
    this.role = "group";
    this.ariaLabel = title;
    return fill(
      this,
      // The list below holds the same links, so the board is for the eye and the pointer alone.
      h(
        "div.board",
        { "aria-hidden": true },
        h(
          "div.figure",
          {},
          columns.map(([name, items]) =>
            h(
              `div.column.${name}`,
              {},
              items.map((item) => pieces.get(item)),
            ),
          ),
        ),
      ),
      h("header", {}, h("span", {}, title), h("span.total", {}, money(outfit.price, outfit.items[0].item.currency))),
      h("p.reason", {}, capital(outfit.reason ?? "")),
      h(
        "ul.pieces",
        {},
        outfit.items.map((item) => this.#row(item, pieces.get(item), controls)),
      ),
      actions && h("div.actions", {}, actions),
    );
  }

  #to(item) {
    return { href: this.#link(item), "data-item": item.item_id };
  }

  #piece(item, locked) {
    const src = this.#api.cutOutAddress(item);
    const label = h("span.label", {}, nameOf(item));
    return h(
      "a.piece",
      { ...this.#to(item), tabindex: -1, title: nameOf(item), "data-slot": item.slot },
      src ? image(item, { src, alt: "", onerror: ({ target }) => target.replaceWith(label) }) : label,
      locked && icon("lock"),
    );
  }

  #row(item, piece, controls) {
    const point = () => piece.classList.add("pointed");
    const leave = () => piece.classList.remove("pointed");
    return h(
      "li",
      { onmouseenter: point, onfocusin: point, onmouseleave: leave, onfocusout: leave },
      h("a", this.#to(item), nameOf(item)),
      h("span.price", {}, priceOf(item)),
      controls?.(item),
    );
  }
}

customElements.define("modiste-look", Look);
