// Loads the submission that its argument names, and evaluates one call. See `mod.rs`.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { dirname } = require("node:path");
const { pathToFileURL } = require("node:url");
const vm = require("node:vm");

const MAX_DEPTH = 150;
const path = String(process.argv.pop());
const exit = process.exit.bind(process);

/** @param {number} length */
function read(length) {
  const bytes = Buffer.alloc(length);
  for (let done = 0; done < length;) {
    done += fs.readSync(0, bytes, done, length - done, null);
  }
  return bytes.toString();
}

/**
 * @param {string} text
 * @returns {Promise<unknown>}
 */
const send = (text) => new Promise((resolve) => write(text, resolve));
const write = process.stdout.write.bind(process.stdout);

/**
 * @param {any} value
 * @param {unknown[]} outer
 * @returns {string}
 */
function literal(value, outer = []) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function" || typeof value === "symbol") return `<${typeof value}>`;
  if (value === null || typeof value !== "object") return String(value);
  if (outer.includes(value) || outer.length > MAX_DEPTH) return "<...>";
  const inner = (/** @type {unknown} */ item) => literal(item, [...outer, value]);
  const pairs = (/** @type {[unknown, unknown][]} */ all) =>
    `{${all.map(([key, item]) => `${inner(key)}: ${inner(item)}`).join(", ")}}`;
  const list = () => `[${Array.from(value, inner).join(", ")}]`;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return list();
  if (value instanceof Set) return `new Set(${list()})`;
  if (value instanceof Map) return pairs([...value]);
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  const isPlain = Object.prototype.toString.call(value) === "[object Object]";
  return isPlain ? pairs(Object.entries(value)) : "<object>";
}

/**
 * Prints a stack trace that ends in the submission.
 * @param {any} error
 */
function report(error) {
  const isShown = (/** @type {string} */ line) =>
    !/^ +at /.test(line) || (line.includes(dirname(path)) && !/grader_harness|eval at/.test(line));
  console.error(
    String(error?.stack ?? error)
      .split("\n")
      .filter(isShown)
      .join("\n"),
  );
}

/**
 * Runs the submission's top level, and returns a function that evaluates code among its names.
 * @returns {Promise<(code: string) => unknown>}
 */
async function load() {
  const saved = fs.readFileSync(path, "utf8").replace(/^#!/, "//");
  // Only Node.js can load a module that imports others, and it hides what is not exported.
  if (/^\s*import\s[^(]/m.test(saved)) {
    Object.assign(globalThis, await import(pathToFileURL(path).href));
    return (code) => vm.runInThisContext(code);
  }
  const mainOrExport = /^(await )?main\(\)\s*(;|$)|^export (\{[^}]*\}|default )?/gm;
  const source = saved.replace(mainOrExport, (text) => text.replace(/./g, " "));
  // This comes first, so that the functions can be called even if a later statement fails.
  const strict = /^\s*["']use strict/.test(source) ? '"use strict";' : "";
  const hook = `${strict}module.evaluate = (graderCall) => eval(graderCall);`;
  const names = ["exports", "require", "module", "__filename", "__dirname"];
  const body = vm.compileFunction(`${hook}\n${source}`, names, { filename: path, lineOffset: -1 });
  /** @type {any} */
  const module = { exports: {} };
  process.exit = () => {
    throw new Error("the submission's own main program has ended");
  };
  try {
    body.call(module.exports, module.exports, createRequire(path), module, path, dirname(path));
  } catch (error) {
    report(error);
  }
  process.exit = exit;
  Object.assign(globalThis, module.exports);
  return module.evaluate;
}

/**
 * @param {(code: string) => unknown} evaluate
 * @param {string} call
 */
async function outcome(evaluate, call) {
  try {
    return literal(await evaluate(call));
  } catch (/** @type {any} */ error) {
    report(error);
    const kinds = [];
    for (let kind = Object(error); (kind = Object.getPrototypeOf(kind));) {
      kinds.push(kind.constructor.name);
    }
    return `raises ${kinds.join(" ")}: ${error?.message ?? error}`;
  }
}

async function main() {
  const request = read(Number(read(10)));
  const [mark] = request.split("\n", 1);
  // The submission's own main program may fail later, for want of its input.
  process.on("uncaughtException", report);
  const evaluate = await load();
  await send(mark);
  await send(mark + (await outcome(evaluate, request.slice(mark.length))) + mark);
  exit(0);
}

main().catch((error) => {
  report(error);
  exit(1);
});
