// An outfit with a size for each piece, and a button that asks the page to put it in the cart.

import { button, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { nameOf } from "../parts/card.js";
import { Look } from "../parts/look.js";
import { api } from "./api.js";
import { link, settings } from "./settings.js";
import { reportingClicks } from "./widget.js";

function sizeChoice(piece) {
  const { sizes } = piece.item;
  if (sizes.length < 2) return Object.assign(h("span.size", {}, sizes[0]), { value: sizes[0] });
  const attributes = { class: "size", required: true, "aria-label": `Size of ${nameOf(piece)}` };
  return select([["", "Size"], ...sizes.map((size) => [size, size])], null, attributes);
}

export function lookForSale(outfit, title, answer) {
  const look = reportingClicks(new Look(api, { link }), answer);
  if (!settings.cart) return look.show(outfit, { title });
  const sizes = new Map(outfit.items.map((piece) => [piece, sizeChoice(piece)]));
  const outcome = h("p.outcome", { role: "status" });

  async function add() {
    if (![...look.querySelectorAll("select")].every((choice) => choice.reportValidity())) return;
    const items = outfit.items.map((piece) => {
      const { handle, colour } = piece.item;
      return { item_id: piece.item_id, handle, colour, size: sizes.get(piece).value ?? null };
    });
    let adding;
    const detail = { items, waitUntil: (promise) => (adding = promise) };
    look.dispatchEvent(new CustomEvent("modiste:add-to-cart", { detail, bubbles: true, composed: true }));
    buy.disabled = true;
    fill(outcome);
    try {
      await adding;
      api.report(items.map(({ item_id }) => ({ item: item_id, kind: "cart", answer_id: answer.answer_id })));
      fill(outcome, "Added to your cart.");
    } catch {
      fill(outcome, "It could not be added. A size may have sold out.");
    }
    buy.disabled = false;
  }

  const buy = button(settings.cart, add, { class: "button solid" });
  return look.show(outfit, { title, controls: (piece) => sizes.get(piece), actions: [buy, outcome] });
}
