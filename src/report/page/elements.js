// Building blocks. Strings become text nodes here and nowhere else, so nothing is ever parsed as
// markup.
"use strict";

/**
 * @typedef {"both" | "expected" | "actual"} Side
 * @typedef {{side: Side, line: number, text: string, mark?: [number, number]}} DiffLine
 * @typedef {[message: string, diff: DiffLine[], detail: string, hint: string | null]} Note
 * @typedef {{id: string, title: string, cases: string[]}} Problem
 * @typedef {{name: string, verdict: string, score: number, max_score: number | null,
 *   passed: number, cases: number}} Group
 * @typedef {object} Submission
 * @property {string} student
 * @property {string | null} student_id
 * @property {boolean} late
 * @property {string} problem
 * @property {string} file
 * @property {string | null} language
 * @property {string} verdict
 * @property {number} score
 * @property {number | null} max_score
 * @property {string | null} remark
 * @property {string} compiler_output
 * @property {number} time_limit_ms
 * @property {number} memory_limit_kib
 * @property {Group[]} groups
 * @property {{name: string, text: string}[]} sources
 * @property {{file: string, line: number, reason: string, source: string}[]} [suspects]
 * @property {{file: string, line: number, before: string, after: string}} [repair]
 * @property {[verdict: string, cpu_ms: number, memory_kib: number][]} cases
 * @property {number[]} partial The indices of the cases that earned part credit.
 * @property {Record<number, Note>} notes
 * @typedef {Record<string, string | number>} Attributes
 * @typedef {(Node | string)[]} Children
 */

/** Each verdict's sign in the heat map, and its name. @type {Record<string, [string, string]>} */
const VERDICTS = {
  AC: ["✓", "accepted"],
  PART: ["½", "part credit"],
  WA: ["W", "wrong answer"],
  TLE: ["T", "time limit"],
  MLE: ["M", "memory limit"],
  OLE: ["O", "output limit"],
  RE: ["R", "runtime error"],
  CE: ["C", "compile error"],
  JE: ["J", "judge error"],
  RAN: ["?", "no answer to compare"],
  SKIP: ["·", "not run"],
};

/**
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {Children} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) node.append(child);
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {Children} children */
function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Children} children */
function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Children} headings @param {Children[]} rows The first cell of each names it. */
function table(headings, rows) {
  const row = (/** @type {Children} */ cells) =>
    html(
      "tr",
      {},
      cells.map((cell, index) =>
        index ? html("td", {}, [cell]) : html("th", { scope: "row" }, [cell]),
      ),
    );
  const head = html(
    "tr",
    {},
    headings.map((heading) => html("th", { scope: "col" }, [heading])),
  );
  return html("table", {}, [html("thead", {}, [head]), html("tbody", {}, rows.map(row))]);
}

/** @param {string} verdict */
function badge(verdict) {
  return html("span", { class: `verdict ${verdict}`, title: VERDICTS[verdict][1] }, [verdict]);
}

/** Part credit counts as a verdict of its own. @param {Submission} one @param {number} index */
function caseVerdict(one, index) {
  return one.partial.includes(index) ? "PART" : one.cases[index][0];
}

/** @param {number} value */
function rounded(value) {
  return String(Math.round(value * 100) / 100);
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${Number(ms.toPrecision(ms < 10 ? 2 : 3))} ms` : `${rounded(ms / 1000)} s`;
}

/** @param {number} kib */
function size(kib) {
  return `${Math.round(kib / 102.4) / 10} MiB`;
}

/** @param {string} verdict */
function hasFailed(verdict) {
  return !["AC", "RAN", "SKIP"].includes(verdict);
}
