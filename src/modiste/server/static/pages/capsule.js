// The few pieces that make the most outfits.

import { itemAddress, replaceAddress } from "../addresses.js";
import { field, form } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { count, counted, money } from "../lib/format.js";
import { empty, load, note, skeletons } from "../lib/states.js";
import { card } from "../parts/card.js";
import { Look } from "../parts/look.js";
import { visit } from "../visit.js";
import { opening, section } from "./layout.js";
import { audienceField } from "./outfit-brief.js";
import { styleTabs } from "./styles.js";

const PIECES = 8;

export default function capsulePage(api, query) {
  const result = h("div.capsule");

  function update({ text, audience, pieces = PIECES }) {
    replaceAddress("styles/capsule", { text, audience, pieces });
    const ask = async () =>
      capsule(api, await api.capsule({ text, audience, pieces: Number(pieces), user: visit.user }));
    load(result, ask, skeletons("div.cards.section", PIECES));
  }

  update(Object.fromEntries(query));
  return h(
    "div.page",
    {},
    opening("Capsule", "The few pieces that make the most good outfits.", styleTabs("styles/capsule")),
    form(
      "form.controls",
      update,
      field(
        "In your words",
        h("input", {
          name: "text",
          value: query.get("text"),
          maxlength: 1000,
          placeholder: "A week at work, in autumn",
        }),
        { wide: true },
      ),
      audienceField(query.get("audience")),
      field(
        "Pieces",
        h("input", { name: "pieces", type: "number", min: 1, max: 30, value: query.get("pieces") ?? PIECES }),
      ),
      h("button.button.solid", {}, "Choose"),
    ),
    result,
  );
}

function capsule(api, answer) {
  if (!answer.items.length) return empty("No capsule fits", answer.note);
  const cards = (items, caption) =>
    h(
      "ul.cards",
      {},
      items.map((item) => card(api, item, { href: itemAddress(item), caption: caption?.(item) })),
    );
  const price = answer.price == null ? "" : `${money(answer.price, answer.items[0].item.currency)} in all. `;
  return [
    section(
      `${counted(answer.items.length, "piece")}, ${counted(answer.outfit_count, "outfit")}`,
      h("p.faint", {}, `${price}As many best sellers would make ${count(answer.popular_outfit_count)}.`),
      note(answer.note),
      cards(answer.items, (item) => `In ${counted(item.score, "outfit")}`),
    ),
    answer.owned.length > 0 && section("Worn with what they own", null, cards(answer.owned)),
    answer.outfits.length > 0 &&
      section(
        "Ways to wear them",
        null,
        h(
          "div.looks",
          {},
          answer.outfits.map((outfit, place) =>
            new Look(api, { link: itemAddress }).show(outfit, { title: `Look ${place + 1}` }),
          ),
        ),
      ),
  ];
}
