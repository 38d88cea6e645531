import { h } from "../lib/dom.js";
import { card } from "../parts/card.js";
import { api } from "./api.js";
import { link } from "./settings.js";
import { reportingClicks, Widget } from "./widget.js";

export class ForYou extends Widget {
  heading = "For you";

  async content() {
    const answer = await api.forYou({ ...this.product, k: this.getAttribute("count") });
    const cards = answer.items.map((piece) => card(api, piece, { href: link(piece) }));
    return cards.length > 0 && reportingClicks(h("ul.cards", {}, cards), answer);
  }
}
