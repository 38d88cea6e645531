import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { empty, load, note, problem, skeletons } from "../lib/states.js";
import { card } from "./card.js";

/** The cards of an answer, with a button that adds its further pages. */
export function pagedCards(first, ask, cardOf) {
  const list = h("ul.cards", {}, first.items.map(cardOf));
  let cursor = first.next;
  const more = button("Show more", async () => {
    more.disabled = true;
    try {
      const answer = await ask(cursor);
      const cards = answer.items.map(cardOf);
      cursor = answer.next;
      list.append(...cards);
      cards[0]?.querySelector("a").focus({ preventScroll: true });
      fill(foot, cursor && more);
    } catch (error) {
      fill(foot, problem(error), more);
    }
    more.disabled = false;
  });
  const foot = h("div.more.actions", {}, more);
  return [list, cursor && foot];
}

/** A list of items. `link` gives an item's address, and `extra` a control for its card. */
export class Picks extends HTMLElement {
  #options;

  constructor(api, { link, extra, paged = false, placeholders = 6 } = {}) {
    super();
    this.#options = { api, link, extra, paged, placeholders };
  }

  /** `ask` resolves to an answer of the API. It is given the cursor of a further page. */
  show(ask) {
    const { api, link, extra, paged, placeholders } = this.#options;
    const cardOf = (pick) => card(api, pick, { href: link(pick), caption: pick.reason, extra: extra?.(pick) });
    load(
      this,
      async () => {
        const answer = await ask();
        if (!answer.items.length) return empty("Nothing to show", answer.note);
        return [note(answer.note), pagedCards(paged ? answer : { items: answer.items }, ask, cardOf)];
      },
      skeletons("div.cards", placeholders),
    );
    return this;
  }
}

customElements.define("modiste-picks", Picks);
