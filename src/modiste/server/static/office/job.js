// Starts and follows a job that the server runs in another process.

import { form } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { load, problem, waiting } from "../lib/states.js";

const POLL_MILLISECONDS = 500;

/** `start` and `ask` are calls of the API. `draw` shows a job, and `ended` is called when one stops running. */
export function jobPanel({ label, fields, start, ask, draw, ended }) {
  const go = h("button.button.solid", {}, label);
  const step = h("span", { role: "status" }),
    share = h("span.faint"),
    bar = h("progress", { "aria-label": "Progress" });
  const progress = h("div", { hidden: true }, h("p", {}, step, share), bar),
    trouble = h("div"),
    outcome = h("div");
  let running = false;

  function show(job) {
    const wasRunning = running;
    running = job.state === "running";
    go.ariaDisabled = running;
    progress.hidden = !running;
    if (step.textContent !== job.step) fill(step, job.step ?? "Starting");
    fill(share, job.total > 1 && `, ${count(job.done)} of ${count(job.total)}`);
    if (job.total > 1) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    fill(trouble, job.state === "failed" && problem({ message: job.error }));
    if (running) setTimeout(poll, POLL_MILLISECONDS);
    else if (wasRunning) ended?.();
    return draw(job);
  }

  /** A server that misses one question may well answer the next. */
  async function poll() {
    if (!outcome.isConnected) return;
    try {
      fill(outcome, show(await ask()));
    } catch (error) {
      fill(trouble, problem(error));
      setTimeout(poll, 4 * POLL_MILLISECONDS);
    }
  }

  async function submit(options) {
    if (running) return;
    try {
      fill(outcome, show(await start(options)));
    } catch (error) {
      fill(trouble, problem(error));
    }
  }

  load(outcome, async () => show(await ask()), waiting());
  return h("div.stack", {}, form("form.controls", submit, fields, go), progress, trouble, outcome);
}
