// Settles the points of the style map into a grid, so that no photo hides another.

export const LABEL_CELLS = 2;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Maps values onto 0 to `last`, halfway between their scale and their rank, so that the grid fills evenly. */
function spreader(values, last) {
  const sorted = values.toSorted((a, b) => a - b);
  const range = sorted.at(-1) - sorted[0] || 1;
  return (value) =>
    (last * ((value - sorted[0]) / range + sorted.findIndex((other) => other >= value) / sorted.length)) / 2;
}

/**
 * `groups` holds each style's [x, y] points, most typical first. Each gets a `label` cell and `cells` for its first
 * points. Labels take their places first, and the styles then take turns, so each gathers round its name.
 */
export function settle(groups, columns, rows) {
  const across = spreader(
    groups.flat().map(([x]) => x),
    columns - 1,
  );
  const down = spreader(
    groups.flat().map(([, y]) => y),
    rows - 1,
  );
  const free = new Set(Array.from({ length: columns * rows }, (_, cell) => cell));
  const at = (cell) => ({ column: cell % columns, row: Math.floor(cell / columns) });

  function take(x, y, width) {
    const distance = (cell) => Math.hypot(at(cell).column + (width - 1) / 2 - x, at(cell).row - y);
    const fits = (cell) => at(cell).column + width <= columns && free.has(cell + width - 1);
    const nearest = [...free].filter(fits).reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
    for (let step = 0; step < width; step++) free.delete(nearest + step);
    return at(nearest);
  }

  const settled = groups.map((points) => ({
    label: take(across(median(points.map(([x]) => x))), down(median(points.map(([, y]) => y))), LABEL_CELLS),
    cells: [],
  }));
  const longest = Math.max(...groups.map((points) => points.length));
  for (let turn = 0; turn < longest; turn++) {
    groups.forEach((points, group) => {
      if (!free.size || turn >= points.length) return;
      const { label, cells } = settled[group];
      const [x, y] = points[turn];
      cells.push(take((across(x) + label.column + 0.5) / 2, (down(y) + label.row) / 2, 1));
    });
  }
  return settled;
}
