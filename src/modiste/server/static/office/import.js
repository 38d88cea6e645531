// Choose files, see what they would change, and confirm.

import { address } from "../addresses.js";
import { button, field, form, removableChip, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { acceptFiles, chooseFiles } from "../lib/files.js";
import { capital, count, counted } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { empty, load, waiting } from "../lib/states.js";
import { section } from "../pages/layout.js";
import { notes, table } from "./tables.js";

const COUNTS = ["added", "changed", "unchanged", "removed"];
const DATES = [
  ["", "From the file"],
  ["day-first", "Day first"],
  ["month-first", "Month first"],
];
const ZIPS = [
  ["", "Photos"],
  ["table", "A table"],
];
const DECIMALS = [
  ["", "From the file"],
  [".", "1,234.50"],
  [",", "1.234,50"],
];

export function importTab(api) {
  let files = [],
    options = {};
  const chosen = h("div.chips"),
    result = h("div", { "aria-live": "polite" });

  function choose(these) {
    files = these;
    fill(
      chosen,
      files.map((file) => removableChip(file.name, () => choose(files.filter((other) => other !== file)))),
    );
    const upload = uploadOf(files, options);
    fill(result); // an older dry run must not be confirmed for these files
    load(
      result,
      async () => (files.length ? dryRun(await api.importFiles(upload({ dry_run: true })), upload) : null),
      waiting("Reading the files"),
    );
  }

  function dryRun(report, upload) {
    const changes = Object.values(report.changes).some(({ added, changed, removed }) => added + changed + removed);
    const confirm = () => {
      fill(result);
      load(result, () => commit(upload), waiting("Importing"));
    };
    return section(
      "What would change",
      h("p.faint", {}, "A dry run. Nothing is stored yet."),
      h(
        "div.stack",
        {},
        described(report),
        h(
          "div.actions",
          {},
          changes
            ? h("button.button.solid", { type: "button", onclick: confirm }, "Confirm the import")
            : h("p", {}, "The shop already holds all of this."),
          button("Cancel", () => choose([])),
        ),
      ),
    );
  }

  async function commit(upload) {
    const report = await api.importFiles(upload({}));
    files = [];
    fill(chosen);
    return section(
      "Imported",
      h("a.link", { href: address("office/training") }, "Train on it"),
      h("div.stack", {}, described(report)),
    );
  }

  const add = (more) => choose([...files.filter(({ name }) => !more.some((file) => file.name === name)), ...more]);
  const reading = form(
    "form.stack",
    (values) => {
      options = values;
      choose(files);
    },
    h(
      "div.controls",
      {},
      field("Columns, as ours=yours", h("input", { name: "columns", placeholder: "item_id=Code, title=Name" }), {
        wide: true,
      }),
      field("Dates", select(DATES, "", { name: "dates" })),
      field("Decimals", select(DECIMALS, "", { name: "decimal" })),
      field("Encoding", h("input", { name: "encoding", placeholder: "utf-8" })),
      field("A zip holds", select(ZIPS, "", { name: "zip" })),
      field("Sheet", h("input", { name: "sheet" })),
    ),
    h(
      "label.check",
      {},
      h("input", { type: "checkbox", name: "replace" }),
      "These are a full feed: take what they leave out off sale",
    ),
  );
  reading.addEventListener("change", () => reading.requestSubmit());

  return acceptFiles(
    h(
      "div",
      {},
      h(
        "div.stack",
        {},
        h(
          "div.dropzone",
          {},
          icon("upload"),
          h("h2", {}, "Drop the shop's files here"),
          h(
            "p.faint",
            {},
            "A catalog, stock, orders or outfits, and a zip of photos. You see what would change before anything does.",
          ),
          button("Choose files", () => chooseFiles({ multiple: true }, add)),
          chosen,
        ),
        h("details", {}, h("summary", {}, "How to read them"), reading),
      ),
      result,
    ),
    add,
  );
}

/** Fixes the files and the options, so that what is confirmed is what the dry run saw. */
function uploadOf(files, { columns = "", zip, ...options }) {
  const photos = !zip && files.find(({ name }) => /\.zip$/i.test(name));
  const pairs = columns
    .split(",")
    .filter((pair) => pair.trim())
    .map((pair) => pair.split(/=(.*)/, 2).map((part) => part.trim()));
  return (extra) => {
    if (pairs.some((pair) => pair.length < 2)) throw new Error("Write each column as ours=yours, as in item_id=Code.");
    const upload = new FormData();
    for (const file of files) upload.append(file === photos ? "photos" : "files", file);
    for (const [name, value] of Object.entries({
      ...options,
      ...extra,
      columns: JSON.stringify(Object.fromEntries(pairs)),
    }))
      upload.append(name, value);
    return upload;
  };
}

function described(report) {
  const rows = Object.entries(report.changes).filter(([, changes]) => COUNTS.some((name) => changes[name]));
  return [
    rows.length
      ? table(
          "Changes",
          ["What", ...COUNTS.map(capital)],
          rows.map(([what, changes]) => [capital(what), ...COUNTS.map((name) => count(changes[name]))]),
        )
      : empty("These files hold no rows"),
    notes([
      ...Object.entries(report.formats).map(([file, format]) => `${file}: ${format}`),
      ...(report.photos_to_fetch
        ? [`${counted(report.photos_to_fetch, "photo")} to fetch by address, with: modiste photos SHOP`]
        : []),
      ...report.notes,
    ]),
  ];
}
