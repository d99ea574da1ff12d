// What the pages of bspprobe and bspprof share. Text enters the page only as text nodes.
"use strict";

/** @type {any} What the tool passed to write_page. */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "null");

/** Okabe and Ito's, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555"];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 */
function add(parent, tag, text = "", className = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

/**
 * @param {string} heading
 * @param {string} note
 */
function addSection(heading, note, parent = document.body) {
  const section = add(parent, "section");
  add(section, "h2", heading);
  add(section, "p", note, "note");
  return section;
}

/**
 * @param {HTMLElement} parent
 * @param {string[]} headings
 * @param {string[][]} rows
 * @param {number[]} textColumns those that are set flush left
 */
function addTable(parent, headings, rows, textColumns = [0]) {
  const table = add(add(parent, "div", "", "scroll"), "table");
  [headings, ...rows].forEach((cells, row) => {
    const line = add(table, "tr");
    cells.forEach((text, column) => {
      add(line, row ? "td" : "th", text, textColumns.includes(column) ? "text" : "").title = text;
    });
  });
  return table;
}

/**
 * @param {HTMLElement} parent
 * @param {number} height in pixels
 * @param {object} configuration as Chart.js takes it
 */
function addChart(parent, height, configuration) {
  const frame = add(parent, "div", "", "chart");
  frame.style.height = `${height}px`;
  return new Chart(add(frame, "canvas"), configuration);
}

/**
 * Three digits, in the largest of the units that leaves at least 1.
 * @param {number} value in the first unit
 * @param {number} step from one unit to the next
 * @param {string[]} units
 */
function inUnits(value, step, units) {
  let unit = 0;
  for (; Math.abs(value) >= step && unit < units.length - 1; unit++) value /= step;
  return `${value >= 1000 ? Math.round(value) : Number(value.toPrecision(3))} ${units[unit]}`;
}

/** @param {number} seconds */
function formatSeconds(seconds) {
  return seconds ? inUnits(seconds * 1e9, 1000, ["ns", "µs", "ms", "s"]) : "0";
}

/** @param {number} bytes */
function formatBytes(bytes) {
  return bytes ? inUnits(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]) : "0";
}

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = "system-ui, sans-serif";
add(document.body, "h1", document.title);
