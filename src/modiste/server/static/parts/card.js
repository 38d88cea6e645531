import { h } from "../lib/dom.js";
import { capital, money } from "../lib/format.js";
import { icon } from "../lib/icons.js";

export const nameOf = (item) => capital(item.name);
export const priceOf = ({ item }) => money(item?.price, item?.currency);

/** A photo of the server's is asked for with the page's origin, which a publishable key needs. */
export const image = (item, attributes) =>
  h("img", { loading: "lazy", crossorigin: item.photo && "anonymous", ...attributes });

/** A frame with the item's photo, or a hanger if it has none that loads. */
export function photoOf(api, item, { size = 480, alt = "" } = {}) {
  const src = api.photoAddress(item, size);
  const onerror = ({ target }) => target.replaceWith(icon("hanger"));
  return h("span.photo", {}, src ? image(item, { src, alt, onerror }) : icon("hanger"));
}

export function card(api, item, { href, caption, extra }) {
  return h(
    "li.card",
    {},
    h(
      "a",
      { href, "data-item": item.item_id },
      photoOf(api, item),
      h("span.line", {}, h("span.name", {}, nameOf(item)), h("span.price", {}, priceOf(item))),
      caption && h("span.why", {}, capital(caption)),
    ),
    extra,
  );
}
