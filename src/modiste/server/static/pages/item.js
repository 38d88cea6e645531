// One item, with its outfits and look-alikes.

import { address, itemAddress } from "../addresses.js";
import { h } from "../lib/dom.js";
import { readable } from "../lib/format.js";
import { empty, loaded, note, skeletons } from "../lib/states.js";
import { nameOf, photoOf, priceOf } from "../parts/card.js";
import { Look } from "../parts/look.js";
import { Picks } from "../parts/picks.js";
import { forYou, see, visit } from "../visit.js";
import { section } from "./layout.js";

const RAIL_LENGTH = 6;
const FACTS_SHOWN = 7;
const LONGEST_FACT = 80;

export default async function itemPage(api, query) {
  const product = await api.item(query.get("id"));
  const { item } = product;
  see(product);
  const board = address("outfits", { lock: item.item_id });
  const worn = product.slot !== "none";
  const rail = (ask) => h("div.rail", {}, new Picks(api, { link: itemAddress }).show(ask));
  return h(
    "div.page",
    {},
    h(
      "div.product",
      {},
      photoOf(api, product, { size: 960, alt: nameOf(product) }),
      h(
        "div.stack",
        {},
        h("p.eyebrow", {}, [item.brand, item.category].filter(Boolean).join(" · ")),
        h("h1", { tabindex: -1 }, nameOf(product)),
        h("p.cost", {}, [priceOf(product), !product.available && "Not on sale"].filter(Boolean).join(" · ")),
        h("p.description", {}, product.description),
        item.sizes.length > 0 &&
          h(
            "ul.chips.sizes",
            { "aria-label": "Sizes in stock" },
            item.sizes.map((size) => h("li", {}, size)),
          ),
        h(
          "div.actions",
          {},
          worn && h("a.button.solid", { href: board }, "Style this piece"),
          /^https?:\/\//i.test(item.link) &&
            h("a.button", { href: item.link, rel: "noreferrer" }, "See it in the shop"),
        ),
        facts(item),
      ),
    ),
    worn &&
      section(
        "Complete the look",
        h("a.link", { href: board }, "Open on the outfit board"),
        loaded(() => looks(api, item), skeletons("div.looks", 3)),
      ),
    section(
      "Look-alikes",
      null,
      rail(() => api.similar({ item: item.item_id, k: RAIL_LENGTH })),
    ),
    section(
      "For you, now",
      h("a.link", { href: address("shop") }, "See all"),
      rail(() => api.recommend({ ...forYou(), k: RAIL_LENGTH, reasons: true })),
    ),
  );
}

function facts(item) {
  const known = Object.entries({ item: item.item_id, colour: item.colour, ...item.attributes });
  const shown = known.filter(([, value]) => value && value.length <= LONGEST_FACT).slice(0, FACTS_SHOWN);
  return h(
    "dl.facts",
    {},
    shown.map(([name, value]) => [h("dt", {}, readable(name)), h("dd", {}, value.replaceAll("|", ", "))]),
  );
}

async function looks(api, item) {
  const answer = await api.outfits({ items: [item.item_id], user: visit.user, k: 3 });
  if (!answer.outfits.length) return empty("No outfit yet", answer.note);
  return [
    note(answer.note),
    h(
      "div.looks",
      {},
      answer.outfits.map((outfit, place) =>
        new Look(api, { link: itemAddress }).show(outfit, { title: `Look ${place + 1}` }),
      ),
    ),
  ];
}
