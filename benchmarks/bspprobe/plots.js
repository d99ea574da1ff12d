// bspprobe's page. `data` is what --json prints.

/** @typedef {{value: number, spread: number}} Figure */
/** @typedef {{h: number, calls: number, seconds: number, spread: number, fitted?: boolean, predicted?: number}} Point */
/** @typedef {{call: string, pattern: string, l: Figure, g: Figure, g_inf: Figure, n_half: Figure, r_squared: number, miss: number, doubt: string, words: Point[], blocks: Point[], checks: Point[]}} Fit */
/** @typedef {{host: string, processes: number, hosts: number, transport: string, rounds: number, r: Figure, warnings: string[], fits: Fit[]}} Run */
/** @typedef {{label: string, fit: Fit}} Entry */

/** @type {Run[]} */
const runs = data.runs;

/** @type {Record<string, string>} */
const PATTERN_TITLES = {
  total: "Total exchange",
  shift: "Shift in a ring",
  "one-to-all": "One to all",
  "all-to-one": "All to one",
  random: "Random partners",
};

/**
 * @param {Figure} figure
 * @param {(value: number) => string} format
 */
function withSpread({ value, spread }, format = formatSeconds) {
  return format(value) + (value && spread ? ` ±${Math.round((100 * spread) / value)}%` : "");
}

/** @param {number} value */
function threeDigits(value) {
  return String(Number(value.toPrecision(3)));
}

/** @param {Run} run */
function addFigures(run) {
  const { g, l } = run.fits[0];
  const rate = withSpread(run.r, (r) => inUnits(r / 1e6, 1000, ["Mflop/s", "Gflop/s"]));
  const hosts = run.hosts > 1 ? `${run.hosts} hosts` : "1 host";
  const section = addSection(
    `${run.host}: p = ${run.processes} on ${hosts}, transport ${run.transport}`,
    `A superstep of w flops and h words of ${data.word_bytes} bytes takes w/r + h g + l. ` +
      `These are medians of ${run.rounds} round${run.rounds > 1 ? "s" : ""}, for puts in a total exchange:`,
  );
  add(add(section, "p"), "strong", `r = ${rate}, g = ${withSpread(g)} a word, l = ${withSpread(l)}`);
  for (const warning of run.warnings) add(section, "p", warning, "warning");
  const rows = run.fits.map((fit) => [
    fit.call,
    fit.pattern,
    withSpread(fit.l),
    withSpread(fit.g),
    withSpread(fit.g_inf),
    withSpread(fit.n_half, threeDigits),
    fit.r_squared.toFixed(3),
    `${Math.round(100 * fit.miss)}%`,
    fit.doubt,
  ]);
  const headings = ["Call", "Pattern", "l", "g", "g∞", "n½ (words)", "R²", "Miss", "Doubt"];
  addTable(section, headings, rows, [0, 1, 8]);
  const key =
    "A word costs g in a call of its own, and g∞ in a very long one. A call of n½ words has half " +
    "that speed. R² is 1 if the times lie on a line. Miss is the worst error in predicting " +
    "other h-relations, and ± the spread between rounds.";
  add(section, "p", key, "note");
}

/**
 * Dots for what was measured, and a line. Its entry in the legend shows and hides both.
 * @param {HTMLElement} parent
 * @param {Entry[]} entries
 * @param {(fit: Fit) => Point[]} measured
 * @param {(fit: Fit) => {x: number, y: number}[]} line
 * @param {{x: object, y: object}} scales
 */
function addPlot(parent, entries, measured, line, scales) {
  const datasets = entries.flatMap(({ label, fit }, i) => {
    const colour = COLOURS[i % COLOURS.length];
    const style = { label, borderColor: colour, backgroundColor: colour, clip: 4 };
    return [
      { ...style, data: measured(fit).map((point) => ({ x: point.h, y: point.seconds, point })) },
      { ...style, data: line(fit), showLine: true, pointRadius: 0, pointHitRadius: 0, borderWidth: 1.5 },
    ];
  });
  /** @param {any} _ @param {any} item @param {any} legend */
  const toggle = (_, { datasetIndex }, { chart }) => {
    const visible = !chart.isDatasetVisible(datasetIndex);
    for (const index of [datasetIndex, datasetIndex + 1]) chart.setDatasetVisibility(index, visible);
    chart.update();
  };
  /** @param {any} item */
  const describe = ({ dataset, raw: { point } }) =>
    point && `${dataset.label}, h = ${point.h}: ${withSpread({ value: point.seconds, spread: point.spread })}`;
  const labels = { boxWidth: 12, filter: (/** @type {any} */ item) => item.datasetIndex % 2 === 0 };
  const plugins = { legend: { labels, onClick: toggle }, tooltip: { callbacks: { label: describe } } };
  addChart(parent, 340, { type: "scatter", data: { datasets }, options: { scales, plugins } });
}

/** @param {string} text */
function axis(text, more = {}) {
  return { title: { display: true, text }, ...more };
}

/**
 * @param {number} base
 * @param {(value: number) => string} format
 */
function logarithmic(base, format) {
  /** @param {any} scale */
  const afterBuildTicks = (scale) => {
    const power = (/** @type {number} */ value) => Math.log(value) / Math.log(base);
    const factors = power(scale.max / scale.min) < 2.5 ? [1, 2, 5] : [1];
    scale.ticks = [];
    for (let i = Math.floor(power(scale.min)); i <= power(scale.max) + 1e-9; i++)
      for (const value of factors.map((factor) => factor * base ** i))
        if (value > scale.min * 0.999 && value < scale.max * 1.001) scale.ticks.push({ value });
  };
  return { type: "logarithmic", afterBuildTicks, ticks: { callback: format } };
}

/**
 * @param {string} heading
 * @param {Entry[]} entries
 */
function addComparison(heading, entries) {
  const columns = add(document.body, "div", "", "columns");
  /** @param {Fit} fit */
  const fitted = (fit) => fit.words.filter((point) => point.fitted);
  /** @param {Fit} fit */
  const ends = (fit) => [0, fitted(fit).slice(-1)[0].h];
  addPlot(
    addSection(
      `${heading}: a call for each word`,
      "Dots are medians, and lines are h g + l. A line's slope is g, and it meets the axis at l.",
      columns,
    ),
    entries,
    fitted,
    (fit) => ends(fit).map((h) => ({ x: h, y: h * fit.g.value + fit.l.value })),
    {
      x: axis("h (words)", { max: ends(entries[0].fit)[1], ticks: { includeBounds: false } }),
      y: axis("time of a superstep", { min: 0, ticks: { callback: formatSeconds } }),
    },
  );
  addPlot(
    addSection(
      `${heading}: a call for each partner`,
      "Lines are h g∞ + l, with g∞ from the largest h. Sizes that fit in a cache lie below them.",
      columns,
    ),
    entries,
    (fit) => fit.blocks,
    (fit) => fit.blocks.map(({ h }) => ({ x: h, y: h * fit.g_inf.value + fit.l.value })),
    {
      x: axis("h", logarithmic(8, (h) => formatBytes(Math.round(h) * data.word_bytes))),
      y: axis("time of a superstep", logarithmic(10, (time) => formatSeconds(time * (1 + 1e-9)))),
    },
  );
}

/**
 * The fits, in groups that differ only in `key`.
 * @param {Run} run
 * @param {"call" | "pattern"} key
 * @param {"call" | "pattern"} fixed
 */
function groupsOf(run, key, fixed) {
  return [...new Set(run.fits.map((fit) => fit[fixed]))].map((name) => ({
    name,
    entries: run.fits.filter((fit) => fit[fixed] === name).map((fit) => ({ label: fit[key], fit })),
  }));
}

if (runs.length > 1)
  addComparison("Puts by transport", runs.map((run) => ({ label: run.transport, fit: run.fits[0] })));
for (const run of runs) {
  addFigures(run);
  const byCall = groupsOf(run, "call", "pattern").filter(({ entries }) => entries.length > 1);
  for (const { name, entries } of byCall) addComparison(PATTERN_TITLES[name], entries);
  for (const { name, entries } of groupsOf(run, "pattern", "call")) {
    const unseen = entries.some(({ fit }) => !byCall.some((group) => group.name === fit.pattern));
    if (unseen) addComparison(`bsp_${name} by pattern`, entries);
  }
}
