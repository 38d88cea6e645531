// Train, and choose which model serves.

import { field, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { count, counted, when } from "../lib/format.js";
import { load, waiting } from "../lib/states.js";
import { section, toast } from "../pages/layout.js";
import { curveChart } from "./chart.js";
import { jobPanel } from "./job.js";
import { notes, table } from "./tables.js";

const MODELS = ["ensemble", "context", "fossil", "fpmc", "vbpr", "bpr-mf", "cigar", "graph", "popular"];

export const modelField = (name, usual) =>
  field("Model", select([["", usual], ...MODELS.map((model) => [model, model])], "", { name }), { wide: true });

export function trainingTab(api) {
  const stored = h("div"),
    serving = h("div");

  async function models() {
    const { models } = await api.models();
    const report = models.find((model) => model.serving)?.report;
    load(
      serving,
      () =>
        report &&
        section(
          "The model that serves",
          null,
          h("div.halves", {}, curveChart([[report.model, report.validation_auc]]), notes(summary(report))),
        ),
    );
    if (!models.length) return h("p.faint", {}, "There is no model yet.");
    return table("Models", ["Version", "State", "Trained", "Model", "Items", "Events", "Outfits"], models.map(row));
  }

  const row = ({ version, trained_at, serving, report }) => [
    version,
    serving
      ? h("span.badge", {}, "Serving")
      : h("button.link", { type: "button", onclick: () => rollBack(version) }, `Switch to ${version}`),
    when(trained_at),
    report.model,
    count(report.items),
    count(report.events),
    count(report.outfits),
  ];

  async function rollBack(version) {
    await api.rollBack({ version }).then(
      () => toast(`Model ${version} is serving.`),
      (error) => toast(error.message),
    );
    refresh();
  }

  const refresh = () => load(stored, models, waiting());
  refresh();
  return [
    h(
      "p.note",
      {},
      "Training runs beside the shop, which goes on answering. The new model takes over when it is ready.",
    ),
    jobPanel({
      label: "Train",
      fields: modelField("model", "The shop's own setting"),
      start: api.train,
      ask: api.training,
      ended: refresh,
      draw: (job) => job.state === "running" && curveChart([["This training", job.curve]]),
    }),
    section("Models", null, stored),
    serving,
  ];
}

const summary = (report) => [
  `Learnt from ${counted(report.events, "event")} of ${counted(report.shoppers, "shopper")}, ${counted(report.items, "item")} and ${counted(report.photos, "photo")}.`,
  ...(report.outfits_learnt_from ? [`Outfits were learnt from ${report.outfits_learnt_from}.`] : []),
  ...report.notes,
];
