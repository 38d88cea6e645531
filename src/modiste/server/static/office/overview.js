// What the shop holds, and what would improve it.

import { address, itemAddress } from "../addresses.js";
import { h } from "../lib/dom.js";
import { count, when } from "../lib/format.js";
import { empty, loaded, waiting } from "../lib/states.js";
import { section } from "../pages/layout.js";
import { Picks } from "../parts/picks.js";
import { figures, notes } from "./tables.js";

export const overviewTab = (api) => loaded(async () => overview(api, await api.status()), waiting());

function overview(api, status) {
  const { model } = status;
  if (!status.items && !status.events) {
    return empty(
      "The shop is empty",
      "Begin with its catalog, photos and orders.",
      h("a.button.solid", { href: address("office/import") }, "Import files"),
    );
  }
  return [
    figures({
      Items: count(status.items),
      "On sale": count(status.available),
      Photos: count(status.photos),
      Shoppers: count(status.shoppers),
      Events: count(status.events),
      Outfits: count(status.outfits),
    }),
    section(
      model ? `Model ${model.version} is serving` : "No model yet",
      h("a.link", { href: address("office/training") }, "Training and models"),
      model && h("p.note", {}, `${model.report.model}, trained ${when(model.trained_at)}`),
      notes(status.advice),
    ),
    model &&
      section(
        "What a new visitor sees first",
        null,
        h(
          "div.rail",
          {},
          new Picks(api, { link: itemAddress }).show(() => api.recommend({ k: 6 })),
        ),
      ),
  ];
}
