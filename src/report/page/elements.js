// Building blocks. Strings become text nodes here and nowhere else, so nothing is ever parsed as
// markup.
"use strict";

/**
 * @typedef {Record<string, string | number>} Attributes
 * @typedef {Node | string | false | null | undefined} Child False and null are left out.
 */

/**
 * @template {Element} T
 * @param {T} node @param {Attributes} attributes @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function part(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page lacks #${id}`);
  return node;
}

/** @param {string} id @param {string} title @param {Child[]} children */
function section(id, title, children) {
  return html("section", { id }, [html("h2", {}, [title]), ...children]);
}

/** @param {Child[]} children */
function quiet(...children) {
  return html("p", { class: "quiet" }, children);
}

/** @param {Child[]} headings @param {Child[][]} rows The first cell of each names it. */
function table(headings, rows) {
  const row = (/** @type {Child[]} */ [name, ...cells]) =>
    html("tr", {}, [
      html("th", { scope: "row" }, [name]),
      ...cells.map((cell) => html("td", {}, [cell])),
    ]);
  const head = headings.map((heading) => html("th", { scope: "col" }, [heading]));
  return html("table", {}, [
    html("thead", {}, [html("tr", {}, head)]),
    html("tbody", {}, rows.map(row)),
  ]);
}

/** @param {string} label @param {Node} wide */
function scrolling(label, wide) {
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, [wide]);
}

/** @param {Child[]} summary @param {Child[]} children */
function folded(summary, children, isOpen = false) {
  return html("details", isOpen ? { open: "" } : {}, [html("summary", {}, summary), ...children]);
}

/** A text under its title. @param {string} title @param {string} text */
function pane(title, text, ifEmpty = "(nothing)") {
  const line = (/** @type {string} */ own) =>
    html("span", own.startsWith("… ") ? { class: "cut" } : {}, [own || " "]);
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return html("div", { class: "pane" }, [
    html("h4", {}, [title]),
    html(
      "pre",
      { tabindex: 0 },
      text ? lines.map(line) : [html("span", { class: "cut" }, [ifEmpty])],
    ),
  ]);
}

/** @param {Child[]} children */
function panes(...children) {
  return html("div", { class: "panes" }, children);
}

/** @param {number | null} value It is null while there is no grade. */
function rounded(value) {
  return value === null ? "?" : String(Math.round(value * 100) / 100);
}

/** @param {number | null} score @param {number | null} most */
function outOf(score, most) {
  return most === null ? rounded(score) : `${rounded(score)} / ${rounded(most)}`;
}

/** Long names of cases usually differ at their end, so that part is kept. @param {string} name */
function ending(name) {
  return name.length > 24 ? `…${name.slice(-23)}` : name;
}

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} ms */
function duration(ms) {
  return ms < 1000 ? `${Number(ms.toPrecision(ms < 10 ? 2 : 3))} ms` : `${rounded(ms / 1000)} s`;
}

/** @param {number} kib */
function size(kib) {
  return `${Math.round(kib / 102.4) / 10} MiB`;
}
