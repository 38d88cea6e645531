import { h } from "../lib/dom.js";

/** The first cell of each row names it. The frame takes the focus, so that keys can scroll a wide table. */
export const table = (label, headings, rows) =>
  h(
    "div.table",
    { role: "region", tabindex: 0, "aria-label": label },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map(([name, ...cells]) =>
          h(
            "tr",
            {},
            h("th", { scope: "row" }, name),
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

export const figures = (values) =>
  h(
    "dl.figures",
    {},
    Object.entries(values).map(([name, value]) => h("div", {}, h("dt.eyebrow", {}, name), h("dd", {}, value))),
  );

export const notes = (lines) =>
  lines.length > 0 &&
  h(
    "ul.notes",
    {},
    lines.map((line) => h("li", {}, line)),
  );
