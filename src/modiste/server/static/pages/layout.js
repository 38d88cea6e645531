// The pieces that pages are put together from.

import { fill, h } from "../lib/dom.js";

const TOAST_MILLISECONDS = 5000;
let toastTimer;

export const opening = (title, text, ...beside) =>
  h("header.opening", {}, h("div", {}, h("h1", { tabindex: -1 }, title), text && h("p", {}, text)), beside);

export const section = (title, beside, ...content) =>
  h("section.section", {}, h("header", {}, h("h2", {}, title), beside), content);

/** `links` are [address, label] pairs. */
export const tabs = (label, links, current) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    links.map(([href, text]) =>
      h("a", { href, "aria-current": href === current ? "page" : null, "data-key": href }, text),
    ),
  );

export function toast(text) {
  const element = fill(document.querySelector(".toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(element), TOAST_MILLISECONDS);
}
