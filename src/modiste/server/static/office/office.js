// The back office, and its tabs.

import { address } from "../addresses.js";
import { h } from "../lib/dom.js";
import { opening, tabs } from "../pages/layout.js";
import { importTab } from "./import.js";
import { overviewTab } from "./overview.js";
import { resultsTab } from "./results.js";
import { slotsTab } from "./slots.js";
import { trainingTab } from "./training.js";

const TABS = {
  office: ["Overview", overviewTab],
  "office/import": ["Import", importTab],
  "office/slots": ["Slots", slotsTab],
  "office/training": ["Training", trainingTab],
  "office/results": ["Results", resultsTab],
};

export default function officePage(api, query, path) {
  const links = Object.entries(TABS).map(([to, [label]]) => [address(to), label]);
  return h(
    "div.page.office",
    {},
    opening("Back office"),
    tabs("Back office", links, address(path)),
    TABS[path][1](api),
  );
}
