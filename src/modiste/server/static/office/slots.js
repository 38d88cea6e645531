// Correct where items are worn, and who they are for.

import { itemAddress } from "../addresses.js";
import { button, field, form, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital, counted } from "../lib/format.js";
import { empty, load, note, skeletons } from "../lib/states.js";
import { toast } from "../pages/layout.js";
import { card } from "../parts/card.js";
import { pagedCards } from "../parts/picks.js";

const PAGE_SIZE = 24;
const choices = (values) => values.map((value) => [value, capital(value)]);
const SLOTS = choices(["outer", "top", "bottom", "one-piece", "shoes", "bag", "accessory", "none"]);
const AUDIENCES = choices(["anyone", "women", "men", "children"]);

export function slotsTab(api) {
  const list = h("div");

  function show({ search, which }) {
    const doubtful = which === "doubtful";
    const ask = (cursor) =>
      api.slots({ search, doubtful: doubtful || null, slot: doubtful ? null : which, k: PAGE_SIZE, cursor });
    load(
      list,
      async () => {
        const first = await ask();
        if (first.total)
          return [note(counted(first.total, "item")), pagedCards(first, ask, (row) => slotCard(api, row))];
        return empty(
          doubtful ? "No slot is in doubt" : "No item matches",
          null,
          doubtful && button("Show every item", everything),
        );
      },
      skeletons("div.cards", 6),
    );
  }

  const which = select([["doubtful", "Doubtful"], ["", "Every item"], ...SLOTS], "doubtful", {
    name: "which",
    onchange: () => filters.requestSubmit(),
  });
  const everything = () => {
    which.value = "";
    filters.requestSubmit();
  };
  const filters = form(
    "form.controls",
    show,
    field("Title or id", h("input", { type: "search", name: "search", maxlength: 500 }), { wide: true }),
    field("Show", which),
    h("button.button", {}, "Find"),
  );
  show({ which: "doubtful" });
  return h(
    "div.stack.slots",
    {},
    h("p.faint", {}, "A slot is where an item is worn. A correction holds from the next outfit on."),
    filters,
    list,
  );
}

function slotCard(api, row) {
  const name = row.title ?? row.garment ?? row.item_id;

  function control(what, options) {
    async function onchange({ target }) {
      const { value } = target;
      try {
        await api.correct({ [`${what}s`]: { [row.item_id]: value } });
        row[what] = value;
        toast(`The ${what} of ${name} is now ${value}.`);
      } catch (error) {
        target.value = row[what] ?? "";
        toast(error.message);
      }
    }
    const element = select(options, row[what], { "aria-label": `${capital(what)} of ${name}`, onchange });
    if (!row[what]) element.prepend(h("option", { value: "", selected: true, disabled: true }, `No ${what} yet`));
    return element;
  }

  return card(
    api,
    { ...row, name },
    { href: itemAddress(row), caption: row.category, extra: [control("slot", SLOTS), control("audience", AUDIENCES)] },
  );
}
