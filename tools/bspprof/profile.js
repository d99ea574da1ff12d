// The page of bspprof. page_data.c writes `data`, and page.js has the helpers.

/**
 * @typedef {{site: string, count: number, estimated: boolean, w: number, h: number,
 *   measured: number, predicted: ?number, spent: number[], lost: number, mostly: string}} Row
 */

/** @type {Row[]} */
const rankedRows = data.ranking.map((/** @type {number} */ index) => data.rows[index]);

const [BLUE, ORANGE, GREEN, PINK, , , GREY] = COLOURS;
const CAUSES = { computing: BLUE, imbalance: ORANGE, latency: PINK, volume: GREEN };
const PHASES = { computing: BLUE, waiting: ORANGE, communicating: GREEN };

// A process's spans lie in one array, with these fields each. Times are in nanoseconds, and the
// shares of computing and waiting in thousandths.
const [START, LENGTH, FIRST, COUNT, ROW, COMPUTING, WAITING, OUT, IN, FIELDS] = Array(10).keys();

const STRIP_HEIGHT = 20;

/** @param {number} count */
const formatCount = (count) => count.toLocaleString("en");

/**
 * Calls `describe` with the pointer's place on the chart's axes, and shows what it returns.
 * @param {HTMLElement} parent
 * @param {any} chart
 * @param {(x: number, y: number) => string | undefined} describe
 */
function addReadout(parent, chart, describe) {
  const readout = add(parent, "p", "", "note readout");
  readout.style.minHeight = "3em";
  chart.canvas.addEventListener("mousemove", (/** @type {MouseEvent} */ event) => {
    const { x, y } = chart.scales;
    readout.textContent =
      describe(x.getValueForPixel(event.offsetX), y.getValueForPixel(event.offsetY)) ?? "";
  });
}

/**
 * An axis with a band for each of `count` things, and labels at their middles.
 * @param {string} title
 * @param {number} count
 */
function bandAxis(title, count, perBand = 1) {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(count / 16)));
  return {
    type: "linear",
    min: -0.5,
    max: count - 0.5,
    title: { display: true, text: title },
    grid: { display: false },
    ticks: { callback: (/** @type {number} */ band) => band * perBand },
    afterBuildTicks: (/** @type {any} */ axis) => {
      axis.ticks = Array.from({ length: Math.ceil(count / step) }, (_, i) => ({ value: i * step }));
    },
  };
}

/**
 * Where a span begins, and where each of its phases ends, in seconds.
 * @param {number[]} spans
 * @param {number} at
 */
function phasesOf(spans, at) {
  const start = spans[at + START] * 1e-9;
  const length = spans[at + LENGTH] * 1e-9;
  const computed = start + (length * spans[at + COMPUTING]) / 1000;
  const waited = computed + (length * spans[at + WAITING]) / 1000;
  return [start, computed, waited, start + length];
}

/**
 * Spans narrower than a few pixels, and merged ones, share their columns of pixels: those show
 * the phases one above the other, each as high as its share.
 * @param {any} chart
 * @param {number} pid
 */
function drawProcess({ ctx, chartArea, scales: { x, y } }, pid) {
  const spans = data.timeline[pid];
  const band = y.getPixelForValue(1) - y.getPixelForValue(0);
  const height = band > 10 ? band * 0.84 : band;
  const top = y.getPixelForValue(pid) - height / 2;
  const width = Math.ceil(chartArea.width);
  const pixel = (/** @type {number} */ time) => ((time - x.min) / (x.max - x.min)) * chartArea.width;
  const colours = Object.values(PHASES);
  const columns = colours.map(() => new Float64Array(width));

  for (let at = 0; at < spans.length; at += FIELDS) {
    const edges = phasesOf(spans, at).map(pixel);
    const [from, , , to] = edges;
    if (to <= 0 || from >= width || to <= from) continue;
    if (spans[at + ROW] < 0) {
      ctx.fillStyle = "#c8cdd4";
      ctx.fillRect(chartArea.left + from, top, to - from, height);
      continue;
    }
    colours.forEach((colour, phase) => {
      const length = edges[phase + 1] - edges[phase];
      if (spans[at + COUNT] === 1 && to - from >= 4) {
        const [left, right] = [Math.max(edges[phase], 0), Math.min(edges[phase + 1], width)];
        ctx.fillStyle = colour;
        if (right > left) ctx.fillRect(chartArea.left + left, top, right - left, height);
        return;
      }
      for (let column = Math.max(0, Math.floor(from)); column < Math.min(to, width); column++)
        columns[phase][column] +=
          ((Math.min(to, column + 1) - Math.max(from, column)) * length) / (to - from);
    });
  }

  for (let column = 0; column < width; column++) {
    const all = columns.reduce((sum, phase) => sum + phase[column], 0);
    let bottom = top + height;
    for (let phase = 0; all > 0 && phase < colours.length; phase++) {
      const share = (height * columns[phase][column]) / all;
      if (share < 0.05) continue;
      ctx.fillStyle = colours[phase];
      ctx.fillRect(Math.round(chartArea.left) + column, (bottom -= share), 1, share);
    }
  }
}

/**
 * A strip above the processes that names the line at which process 0's supersteps end.
 * @param {any} chart
 */
function drawSites({ ctx, chartArea: { left, right, top }, scales: { x } }) {
  const spans = data.timeline[0];
  ctx.save();
  Object.assign(ctx, { textAlign: "center", textBaseline: "middle", font: "12px system-ui" });
  for (let first = 0, last = 0; first < spans.length; first = last += FIELDS) {
    while (spans[last + FIELDS + ROW] === spans[first + ROW]) last += FIELDS;
    const from = Math.max(left, x.getPixelForValue(phasesOf(spans, first)[0]));
    const to = Math.min(right, x.getPixelForValue(phasesOf(spans, last)[3]));
    const site = data.rows[spans[first + ROW]]?.site;
    if (!site || to - from < 3) continue;
    ctx.fillStyle = "#e4e8ee";
    ctx.fillRect(from, top - STRIP_HEIGHT, to - from - 1, STRIP_HEIGHT - 2);
    const text = [site, site.split(" ")[0], site.match(/:\d+/)?.[0]].find(
      (shorter) => shorter && ctx.measureText(shorter).width < to - from - 2,
    );
    ctx.fillStyle = "#1c2430";
    if (text) ctx.fillText(text, (from + to) / 2, top - STRIP_HEIGHT / 2);
  }
  ctx.restore();
}

/**
 * @param {number} time
 * @param {number} band
 */
function describeSpan(time, band) {
  const pid = Math.round(band);
  const spans = data.timeline[pid] ?? [];
  for (let at = 0; at < spans.length; at += FIELDS) {
    const edges = phasesOf(spans, at);
    if (time < edges[0] || time > edges[3]) continue;
    const [first, count, row] = [spans[at + FIRST], spans[at + COUNT], data.rows[spans[at + ROW]]];
    const times = Object.keys(PHASES)
      .map((name, phase) => `${formatSeconds(edges[phase + 1] - edges[phase])} ${name}`)
      .join(", ");
    if (row && count === 1)
      return (
        `Process ${pid}, superstep ${first}, ${row.site}: ${times}; ` +
        `${formatBytes(spans[at + OUT])} out, ${formatBytes(spans[at + IN])} in.`
      );
    const which = `Process ${pid}, supersteps ${first} to ${first + count - 1}`;
    return row ? `${which}, such as ${row.site}: ${times}.` : `${which}: not kept.`;
  }
}

/**
 * @param {any} chart
 * @param {HTMLElement} reset
 */
function enableZoom(chart, reset) {
  /** @type {?number} */
  let anchor = null;
  let pointer = 0;
  const show = (/** @type {number} */ min, /** @type {number} */ max) => {
    Object.assign(chart.options.scales.x, { min, max });
    chart.update();
  };
  const marker = add(chart.canvas.parentElement, "div");
  marker.style.cssText = "position:absolute;top:0;bottom:0;background:#0003;pointer-events:none";
  chart.canvas.style.cursor = "crosshair";
  chart.canvas.addEventListener("mousedown", (/** @type {MouseEvent} */ event) => {
    anchor = pointer = event.offsetX;
    event.preventDefault();
  });
  chart.canvas.addEventListener("mousemove", (/** @type {MouseEvent} */ event) => {
    if (anchor === null) return;
    pointer = event.offsetX;
    marker.style.left = `${Math.min(anchor, pointer)}px`;
    marker.style.width = `${Math.abs(anchor - pointer)}px`;
  });
  window.addEventListener("mouseup", () => {
    if (anchor === null) return;
    const times = [anchor, pointer].map((place) => chart.scales.x.getValueForPixel(place));
    const [min, max] = [Math.max(0, Math.min(...times)), Math.max(...times)];
    if (Math.abs(anchor - pointer) > 3 && max - min > 1e-8) show(min, max);
    anchor = null;
    marker.style.width = "0";
  });
  reset.addEventListener("click", () => show(0, data.seconds));
}

/**
 * Enough digits to tell one tick from the next, however far the zoom goes.
 * @param {number} time
 * @param {number} _
 * @param {{value: number}[]} ticks
 */
function formatTick(time, _, ticks) {
  const last = ticks[ticks.length - 1].value;
  /** @type {[number, string]} */
  const [scale, unit] = last >= 1 ? [1, "s"] : last >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return `${Number((time * scale).toPrecision(12))} ${unit}`;
}

function showTimeline() {
  const section = addSection(
    "Timeline",
    "Drag to zoom in; point at a superstep for its figures. The strip on top names the line at " +
      "which supersteps end. Where they are too short to draw, each colour is as high as its " +
      "share of the time.",
  );
  const nprocs = data.timeline.length;
  const chart = addChart(section, 96 + STRIP_HEIGHT + Math.min(34 * nprocs, Math.max(360, 8 * nprocs), 1024), {
    type: "bar",
    data: {
      datasets: Object.entries(PHASES).map(([label, backgroundColor]) => ({
        label,
        backgroundColor,
        data: [],
      })),
    },
    options: {
      events: [],
      layout: { padding: { top: STRIP_HEIGHT } },
      plugins: { legend: { align: "end", position: "bottom", labels: { boxWidth: 12 } } },
      scales: {
        x: {
          type: "linear",
          offset: false,
          min: 0,
          max: data.seconds,
          grid: { offset: false },
          ticks: { callback: formatTick, includeBounds: false, maxRotation: 0 },
        },
        y: { ...bandAxis("process", nprocs), reverse: true },
      },
    },
    plugins: [
      {
        afterDatasetsDraw: (/** @type {any} */ drawn) => {
          drawSites(drawn);
          Chart.helpers.clipArea(drawn.ctx, drawn.chartArea);
          for (let pid = 0; pid < nprocs; pid++) drawProcess(drawn, pid);
          Chart.helpers.unclipArea(drawn.ctx);
        },
      },
    ],
  });
  const reset = add(section, "button", "Show all");
  reset.style.float = "right";
  enableZoom(chart, reset);
  addReadout(section, chart, describeSpan);
}

function showLines() {
  const section = addSection(
    "By source line",
    "Sums over the supersteps that end at each line, worst first. w is the longest computation, " +
      "and h the most that a process sends or receives. Imbalance is w less the mean computation, " +
      "and lost is the measured time less that mean.",
  );
  addTable(
    section,
    ["line", "count", "w", "h", "imbalance", "measured", "predicted", "lost", "mostly to"],
    rankedRows.map((row) => [
      row.site,
      formatCount(row.count),
      formatSeconds(row.w),
      formatBytes(row.h),
      formatSeconds(row.spent[1]),
      formatSeconds(row.measured),
      row.predicted === null ? "–" : formatSeconds(row.predicted),
      formatSeconds(row.lost),
      row.mostly + (row.estimated ? " ~" : ""),
    ]),
    [0, 8],
  );
  for (const note of data.notes) add(section, "p", note, "note");
}

/** @param {HTMLElement} parent */
function showCosts(parent) {
  const longest = [...rankedRows].sort((a, b) => b.measured - a.measured).slice(0, 8);
  const length = (/** @type {Row} */ row) => Math.max(row.measured, row.predicted ?? 0);
  const rows = longest.filter((row) => length(row) >= longest[0].measured / 500);
  const predicts = rows[0].predicted !== null;
  const section = addSection(
    predicts ? "Measured against predicted" : "Measured cost",
    "The lines that take the longest, with the measured time divided by cause.",
    parent,
  );
  const datasets = Object.entries(CAUSES).map(([label, backgroundColor], cause) => ({
    label,
    backgroundColor,
    stack: "measured",
    data: rows.map((row) => row.spent[cause]),
  }));
  if (predicts)
    datasets.push({
      label: "predicted",
      backgroundColor: GREY,
      stack: "predicted",
      data: rows.map((row) => row.predicted ?? 0),
    });
  const shorten = (/** @type {string} */ site) => (site.length > 32 ? `${site.slice(0, 31)}…` : site);
  addChart(section, 400, {
    type: "bar",
    data: { labels: rows.map((row) => row.site), datasets },
    options: {
      indexAxis: "y",
      maxBarThickness: 28,
      plugins: {
        legend: { labels: { boxWidth: 12 } },
        tooltip: {
          callbacks: {
            label: (/** @type {any} */ bar) => `${bar.dataset.label}: ${formatSeconds(bar.raw)}`,
          },
        },
      },
      scales: {
        x: { stacked: true, ticks: { callback: formatSeconds, maxRotation: 0 } },
        y: {
          stacked: true,
          ticks: { callback: (/** @type {number} */ index) => shorten(rows[index].site) },
        },
      },
    },
  });
}

/** @param {HTMLElement} parent */
function showTraffic(parent) {
  /** @type {{side: number, perCell: number, bytes: number[], calls: number[]}} */
  const { side, perCell, bytes, calls } = data.traffic;
  const most = bytes.reduce((a, b) => Math.max(a, b), 0);
  const section = addSection(
    "Who sends to whom",
    most ? `Bytes over the whole run; the darkest cell is ${formatBytes(most)}.` : "No bytes moved.",
    parent,
  );
  const drawCells = (/** @type {any} */ { ctx, scales: { x, y } }) => {
    const width = x.getPixelForValue(1) - x.getPixelForValue(0);
    const height = y.getPixelForValue(1) - y.getPixelForValue(0);
    const gap = side <= 32 ? 1 : 0;
    ctx.save();
    Object.assign(ctx, { textAlign: "center", textBaseline: "middle", font: "12px system-ui" });
    bytes.forEach((sent, cell) => {
      const [left, top] = [x.getPixelForValue(cell % side), y.getPixelForValue(Math.floor(cell / side))];
      const depth = sent / most;
      ctx.fillStyle = sent || calls[cell] ? `hsl(202 90% ${86 - 62 * (depth || 0)}%)` : "#f4f6f9";
      ctx.fillRect(left - width / 2, top - height / 2, width - gap, height - gap);
      ctx.fillStyle = depth > 0.5 ? "#fff" : "#000";
      if (sent && width > 56) ctx.fillText(formatBytes(sent), left, top);
    });
    ctx.restore();
  };
  const chart = addChart(section, 400, {
    type: "scatter",
    data: { datasets: [] },
    options: {
      events: [],
      scales: {
        x: bandAxis("to process", side, perCell),
        y: { ...bandAxis("from process", side, perCell), reverse: true },
      },
    },
    plugins: [{ afterDatasetsDraw: drawCells }],
  });
  const name = (/** @type {number} */ band) =>
    perCell > 1 ? `the ${perCell} processes from ${band * perCell}` : `process ${band}`;
  addReadout(section, chart, (x, y) => {
    const [to, from] = [Math.round(x), Math.round(y)];
    if (Math.min(from, to) < 0 || Math.max(from, to) >= side) return;
    const cell = from * side + to;
    return `From ${name(from)} to ${name(to)}: ${formatBytes(bytes[cell])} in ${formatCount(calls[cell])} calls.`;
  });
}

add(document.body, "p", data.run, "note");
for (const warning of data.warnings) add(document.body, "p", warning, "warning");
add(add(document.body, "p"), "strong", data.verdicts[0]);
const verdictList = add(document.body, "ul");
for (const verdict of data.verdicts.slice(1)) add(verdictList, "li", verdict);
if (rankedRows.length) {
  showTimeline();
  showLines();
  const columns = add(document.body, "div", "", "columns");
  showCosts(columns);
  showTraffic(columns);
}
