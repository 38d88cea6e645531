import { h } from "./dom.js";
import { icon } from "./icons.js";

export const button = (label, onclick, attributes) =>
  h("button.button", { type: "button", onclick, ...attributes }, label);

export const iconButton = (name, label, onclick, attributes) =>
  h("button.icon-button", { type: "button", title: label, "aria-label": label, onclick, ...attributes }, icon(name));

export const removableChip = (label, onclick) =>
  h("button.chip.removable", { type: "button", "aria-label": `Remove ${label}`, onclick }, label, icon("close"));

export const field = (label, control, { wide = false } = {}) =>
  h(wide ? "label.field.wide" : "label.field", {}, h("span", {}, label), control);

/** `choices` are [value, label] pairs. */
export const select = (choices, chosen, attributes) =>
  h(
    "select",
    attributes,
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** A form whose `submit` gets the fields that are filled in. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value.trim())));
  };
  return h(selector, { onsubmit }, children);
}
