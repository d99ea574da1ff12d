// Appended to a page of bspprof: points and drags as a user would, and notes what happens.

const timeline = Chart.getChart(document.querySelector("canvas"));

/**
 * @param {any} chart
 * @param {string} type
 * @param {number} x on the chart's axis, as is `y`
 * @param {number} y
 */
function mouse(chart, type, x, y) {
  const box = chart.canvas.getBoundingClientRect();
  const clientX = box.left + chart.scales.x.getPixelForValue(x);
  const clientY = box.top + chart.scales.y.getPixelForValue(y);
  chart.canvas.dispatchEvent(new MouseEvent(type, { clientX, clientY, bubbles: true }));
}

const picture = timeline.ctx.getImageData(0, 0, timeline.width, timeline.height);

/**
 * @param {number} time
 * @param {number} pid
 */
function colourAt(time, pid) {
  const row = Math.round(timeline.scales.y.getPixelForValue(pid));
  const at = 4 * (row * picture.width + Math.round(timeline.scales.x.getPixelForValue(time)));
  const parts = [...picture.data.slice(at, at + 3)];
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

add(document.body, "p", `Drawn at 10 ms: ${colourAt(0.01, 0)} ${colourAt(0.01, 1)}`);
mouse(timeline, "mousedown", 0.005, 0);
mouse(timeline, "mousemove", 0.05, 0);
mouse(timeline, "mouseup", 0.05, 0);
add(document.body, "p", `Zoomed to ${Math.round(timeline.scales.x.max * 100) * 10} ms`);
mouse(timeline, "mousemove", 0.01, 1);
mouse(Chart.getChart(document.querySelectorAll("canvas")[2]), "mousemove", 1, 0);
