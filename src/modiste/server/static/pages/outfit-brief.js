// What the outfit board is asked for. Its fields have the names that they have in the page's address.

import { field, form, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/format.js";

const OCCASIONS = ["everyday", "work", "date", "dinner", "party", "wedding", "holiday", "sport"];
const AUDIENCES = [
  ["", "Anyone"],
  ["women", "Women"],
  ["men", "Men"],
  ["children", "Children"],
];
const SIZED = { top: ["outer", "top", "one-piece"], bottom: ["bottom"], shoes: ["shoes"] };

export const audienceField = (chosen) => field("For", select(AUDIENCES, chosen, { name: "audience" }));

export const briefFrom = (query) => Object.fromEntries([...query].filter(([name]) => name !== "lock"));

export function briefForm(brief, submit) {
  const input = (name, attributes) =>
    h("input", { name, value: brief[name], placeholder: "Any", autocomplete: "off", ...attributes });
  const occasion = input("occasion", { type: "hidden" });
  const chips = OCCASIONS.map((name) =>
    h(
      "button.chip",
      { type: "button", value: name, "aria-pressed": name === brief.occasion, onclick: () => choose(name) },
      capital(name),
    ),
  );

  function choose(name) {
    occasion.value = occasion.value === name ? "" : name;
    for (const chip of chips) chip.ariaPressed = chip.value === occasion.value;
    occasion.form.requestSubmit();
  }

  return form(
    "form.brief.stack",
    submit,
    h("div.chips.occasions", { role: "group", "aria-label": "Occasion" }, chips, occasion),
    h(
      "div.controls",
      {},
      field("In your words", input("text", { maxlength: 1000, placeholder: "Autumn, something green, no heels" }), {
        wide: true,
      }),
      audienceField(brief.audience),
      field("Budget", input("budget", { type: "number", min: 0, step: "any" })),
      field("Top size", input("top")),
      field("Bottom size", input("bottom")),
      field("Shoe size", input("shoes")),
      h("button.button.solid", {}, "Style it"),
    ),
  );
}

/** The brief as the API's options. */
export function optionsOf(brief) {
  const sizes = Object.entries(SIZED).flatMap(([name, slots]) =>
    brief[name] ? slots.map((slot) => [slot, brief[name].trim()]) : [],
  );
  return {
    text: [brief.occasion, brief.text].filter(Boolean).join(", "),
    audience: brief.audience,
    budget: brief.budget && Number(brief.budget),
    sizes: Object.fromEntries(sizes),
  };
}
