// How good the models are, and what shoppers did with the answers.

import { select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { capital, count, when } from "../lib/format.js";
import { load, note, waiting } from "../lib/states.js";
import { section } from "../pages/layout.js";
import { curveChart } from "./chart.js";
import { jobPanel } from "./job.js";
import { notes, table } from "./tables.js";
import { modelField } from "./training.js";

const PERIODS = [1, 7, 30, 365].map((days) => [days, days === 1 ? "Today" : `The last ${days} days`]);
const USUAL_PERIOD = 30;
const KINDS = {
  recommend: "For you",
  similar: "Search and look-alikes",
  match: "Goes with",
  swap: "Swaps",
  chat: "Stylist",
  browse: "Catalog",
};
const TIMINGS = ["train s", "list ms"];

export function resultsTab(api) {
  const outcomes = h("div");
  const show = (days) => load(outcomes, async () => outcomeTable(await api.outcomes({ days })), waiting());
  show(USUAL_PERIOD);
  return [
    section(
      "Clicks and purchases",
      select(PERIODS, USUAL_PERIOD, { "aria-label": "Period", onchange: ({ target }) => show(target.value) }),
      outcomes,
    ),
    section(
      "Evaluation",
      h("p.faint", {}, "On the shop's latest events, held out of training"),
      jobPanel({
        label: "Evaluate",
        fields: modelField("models", "The shop's own, and baselines"),
        start: api.evaluate,
        ask: api.evaluation,
        draw: evaluation,
      }),
    ),
  ];
}

function outcomeTable({ kinds }) {
  const given = kinds.filter((kind) => kind.answers || kind.clicks || kind.purchases);
  if (!given.length) return h("p.faint", {}, "No answers were given in this time.");
  const perAnswer = (events, answers) => [
    count(events),
    events > 0 && answers > 0 && h("small", {}, `${((100 * events) / answers).toFixed(1)} per 100 answers`),
  ];
  const rows = given.map(({ kind, answers, clicks, likes, carts, purchases }) => [
    KINDS[kind] ?? capital(kind),
    count(answers),
    ...[clicks, likes, carts, purchases].map((events) => perAnswer(events, answers)),
  ]);
  return [
    note("An event counts here when the storefront sends it with the id of the answer that led to it."),
    table("Clicks and purchases by kind of answer", ["Kind", "Answers", "Clicks", "Likes", "Carts", "Purchases"], rows),
  ];
}

function evaluation({ state, result, ended_at }) {
  if (!result)
    return (
      state === "never" &&
      h("p.faint", {}, "No evaluation has been run here yet. It leaves the model that serves as it is.")
    );
  const facts = Object.entries(result.facts).map(([name, value]) => `${capital(name)}: ${value.toLocaleString()}`);
  return h(
    "div.stack",
    {},
    result.verdict && h("p.verdict", {}, result.verdict),
    resultTable("Recommendations", result.models),
    resultTable("Outfits", result.outfit_models),
    h(
      "div.halves",
      {},
      curveChart(result.models.map((model) => [model.name, model.auc_by_epoch])),
      notes([
        ...(state === "done" ? [`Run ${when(ended_at)}. Ranges are 95% intervals.`] : []),
        ...facts,
        ...result.notes,
      ]),
    ),
  );
}

function resultTable(label, results) {
  if (!results.length) return null;
  const metrics = Object.keys(results[0].figures).filter((metric) => results.some(({ figures }) => figures[metric]));
  return table(
    label,
    [label, ...metrics],
    results.map(({ name, figures }) => [
      name,
      ...metrics.map((metric) => estimate(figures[metric], TIMINGS.includes(metric) ? 1 : 3)),
    ]),
  );
}

function estimate(figure, digits) {
  if (!figure) return null;
  const [value, low, high] = [figure.value, figure.low, figure.high].map((number) => number?.toFixed(digits) ?? "?");
  return [value, (figure.low ?? figure.high) != null && h("small", {}, `${low}–${high}`)];
}
