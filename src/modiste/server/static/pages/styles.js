// The style map.

import { address, itemAddress, replaceAddress } from "../addresses.js";
import { fill, h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { empty, loaded, note } from "../lib/states.js";
import { card, nameOf, photoOf } from "../parts/card.js";
import { Look } from "../parts/look.js";
import { opening, section, tabs } from "./layout.js";
import { LABEL_CELLS, settle } from "./map-layout.js";

const STYLES = 8;
const TYPICAL_SHOWN = 8;
const WIDE = { columns: 20, rows: 7 },
  NARROW = { columns: 7, rows: 11 };

export const styleTabs = (path) =>
  tabs(
    "Styles",
    [
      [address("styles"), "Style map"],
      [address("styles/capsule"), "Capsule"],
    ],
    address(path),
  );

export default (api, query) =>
  h(
    "div.page",
    {},
    opening(
      "Style map",
      "Pieces that are worn together lie close together. Choose a style to see it.",
      styleTabs("styles"),
    ),
    loaded(() => styleMap(api, query.get("style")), h("div.skeleton.map-skeleton")),
  );

function placed(element, { column, row }, width = 1) {
  element.style.gridArea = `${row + 1} / ${column + 1} / auto / span ${width}`;
  return element;
}

async function styleMap(api, chosenName) {
  const answer = await api.styles({ k: STYLES });
  const { styles } = answer;
  if (!styles.length) return empty("No styles yet", answer.note);
  const { columns, rows } = matchMedia("(max-width: 860px)").matches ? NARROW : WIDE;
  const needed = styles.reduce((cells, style) => cells + style.items.length + 2 * LABEL_CELLS, 0);
  const detail = h("div");
  const regions = settle(
    styles.map((style) => style.points),
    columns,
    Math.min(rows, Math.ceil(needed / columns)),
  ).map(({ label, cells }, place) => {
    const style = styles[place];
    const events = {
      onclick: () => {
        choose(style);
        detail.scrollIntoView({ behavior: "smooth", block: "nearest" });
      },
      onmouseenter: () => highlight(style),
      onfocus: () => highlight(style),
      onmouseleave: () => highlight(),
      onblur: () => highlight(),
    };
    const tiles = cells.map((cell, rank) => placed(tile(api, style.items[rank]), cell));
    return {
      style,
      tiles,
      name: placed(
        h("button", { type: "button", title: style.name, ...events }, style.name.split(":")[0]),
        label,
        LABEL_CELLS,
      ),
    };
  });

  function highlight(chosen) {
    for (const { style, tiles } of regions) {
      for (const { firstChild } of tiles) firstChild.classList.toggle("muted", Boolean(chosen) && style !== chosen);
    }
  }

  function choose(chosen) {
    for (const { style, name } of regions) name.ariaPressed = style === chosen;
    if (detail.isConnected) replaceAddress("styles", { style: chosen.name });
    fill(detail, styleSection(api, chosen));
  }

  choose(styles.find((style) => style.name === chosenName) ?? styles[0]);
  const map = h(
    "div.map",
    { role: "group", "aria-label": "Styles" },
    regions.map(({ name, tiles }) => [name, tiles]),
  );
  map.style.setProperty("--columns", columns);
  return [note(answer.note), map, detail];
}

// Keys and screen readers reach the pieces through a style's own section, and not through a hundred tiles.
const tile = (api, item) =>
  h(
    "a",
    { href: itemAddress(item), title: nameOf(item), tabindex: -1, "aria-hidden": true },
    photoOf(api, item, { size: 160 }),
  );

const styleSection = (api, style) =>
  section(
    style.name,
    h("p.faint", {}, counted(style.size, "piece")),
    h(
      "div.style",
      {},
      style.outfit
        ? new Look(api, { link: itemAddress }).show(style.outfit, { title: "A look in this style" })
        : h("p.faint", {}, "These pieces make no whole outfit."),
      h(
        "ul.cards",
        {},
        style.items.slice(0, TYPICAL_SHOWN).map((item) => card(api, item, { href: itemAddress(item) })),
      ),
    ),
  );
