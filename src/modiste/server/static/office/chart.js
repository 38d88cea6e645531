import { h, svg } from "../lib/dom.js";

const WIDTH = 560,
  HEIGHT = 220,
  LEFT = 48,
  BELOW = 28,
  TICKS = 4,
  TINTS = 5;

/** Validation AUC after each epoch. `curves` are [name, values] pairs. */
export function curveChart(curves) {
  curves = curves.filter(([, values]) => values?.length);
  if (!curves.length) return null;
  const all = curves.flatMap(([, values]) => values);
  const low = Math.min(...all) - 0.002,
    high = Math.max(...all) + 0.002;
  const epochs = Math.max(2, ...curves.map(([, values]) => values.length));
  const x = (epoch) => LEFT + ((epoch - 1) / (epochs - 1)) * (WIDTH - LEFT - 8);
  const y = (value) => 8 + ((high - value) / (high - low)) * (HEIGHT - BELOW - 8);
  const levels = Array.from({ length: TICKS }, (_, tick) => low + ((high - low) * tick) / (TICKS - 1));
  const summary = curves.map(
    ([name, values]) => `${name}: from ${values[0].toFixed(3)} to ${values.at(-1).toFixed(3)}`,
  );

  const grid = levels.map((level) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(level), y2: y(level) }),
    svg("text", { x: 0, y: y(level) + 4 }, level.toFixed(3)),
  ]);
  const lines = curves.map(([, values], place) =>
    svg(
      `g.tint-${place % TINTS}`,
      {},
      svg("polyline", { points: values.map((value, epoch) => `${x(epoch + 1)},${y(value)}`).join(" ") }),
      svg("circle", { cx: x(values.length), cy: y(values.at(-1)), r: 3.5 }),
    ),
  );
  return h(
    "figure.chart",
    {},
    h("figcaption.eyebrow", {}, "Validation AUC by epoch"),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summary.join("; ") },
      grid,
      lines,
      svg("text", { x: LEFT, y: HEIGHT - 6 }, 1),
      svg("text", { x: WIDTH, y: HEIGHT - 6, "text-anchor": "end" }, epochs),
    ),
    h(
      "ul.chips",
      {},
      curves.map(([name], place) => h(`li.tint-${place % TINTS}`, {}, name)),
    ),
  );
}
