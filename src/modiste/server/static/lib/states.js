// Empty, loading and failed.

import { address } from "../addresses.js";
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";

const TITLES = {
  "not-ready": "Not ready yet",
  "needs-admin": "This needs an admin key",
  "unknown-item": "There is no such item",
};
const newest = new WeakMap();

export const skeletons = (selector, count) =>
  h(
    selector,
    {},
    Array.from({ length: count }, () => h("div.skeleton")),
  );
export const waiting = (text = "Loading") => h("p.waiting", {}, text);
export const note = (text) => text && h("p.note", {}, text);
export const problem = (error) => h("p.problem", { role: "alert" }, error.message);

export const empty = (title, text, ...actions) =>
  h("div.state", {}, icon("hanger"), h("p.title", {}, title), text && h("p", {}, text), actions);

export function failure(error, retry) {
  const cure =
    error.code === "not-ready"
      ? h("a.button", { href: address("office") }, "Open the back office")
      : button("Try again", retry);
  const state = empty(TITLES[error.code] ?? "That did not work", error.message, cure);
  state.role = "alert";
  return state;
}

/**
 * Fills `element` with what `work` resolves to. Old content stays meanwhile, dimmed, and `placeholder` stands in
 * where there is none. An answer that a later call has overtaken is dropped.
 */
export async function load(element, work, placeholder) {
  const turn = Symbol();
  newest.set(element, turn);
  element.ariaBusy = true;
  if (!element.hasChildNodes()) fill(element, placeholder);
  let content;
  try {
    content = await work();
  } catch (error) {
    content = failure(error, () => load(element, work, placeholder));
  }
  if (newest.get(element) !== turn) return;
  fill(element, content);
  element.ariaBusy = null;
}

/** A new element that loads itself. */
export function loaded(work, placeholder) {
  const element = h("div");
  load(element, work, placeholder);
  return element;
}
