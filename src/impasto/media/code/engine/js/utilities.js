// The console, and the few other browser globals that have nothing to do with a page.

import { DOMException, log } from "./report.js";

const BASE64 = /** @type {any} */ (Uint8Array);

/** @param {unknown} value */
function show(value) {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  let budget = 200;
  const brief = (/** @type {string} */ _, /** @type {any} */ item) => {
    if (budget-- < 0) return undefined;
    const isList = Array.isArray(item) || (ArrayBuffer.isView(item) && "length" in item);
    return isList ? Array.prototype.slice.call(item, 0, 100) : item;
  };
  try {
    return JSON.stringify(value, brief) ?? "undefined";
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @param {unknown[]} values */
const print = (...values) => log(() => values.map(show).join(" "));

export const utilityGlobals = () => ({
  console: {
    // V8's own methods, such as `time` and `group`, do nothing.
    .../** @type {any} */ (globalThis).console,
    ...Object.fromEntries(
      ["log", "info", "debug", "warn", "error", "dir", "table", "trace"].map((n) => [n, print]),
    ),
    assert(/** @type {unknown} */ holds, /** @type {unknown[]} */ ...values) {
      if (!holds) print("Assertion failed:", ...values);
    },
  },
  atob: (/** @type {unknown} */ text) =>
    Array.from(BASE64.fromBase64(String(text)), (byte) => String.fromCharCode(byte)).join(""),
  btoa: (/** @type {unknown} */ text) =>
    BASE64.from(String(text), (/** @type {string} */ c) => c.charCodeAt(0)).toBase64(),
  structuredClone: clone,
  DOMException,
});

/** @param {any} value @returns {any} */
function clone(value, seen = new Map()) {
  if (typeof value === "function")
    throw new DOMException("A function cannot be cloned.", "DataCloneError");
  if (typeof value !== "object" || value === null) return value;
  if (seen.has(value)) return seen.get(value);
  if (ArrayBuffer.isView(value)) return /** @type {any} */ (value).slice();
  if (value instanceof Map) return new Map(clone([...value], seen));
  if (value instanceof Set) return new Set(clone([...value], seen));
  const copy = /** @type {any} */ (Array.isArray(value) ? [] : {});
  seen.set(value, copy);
  for (const [key, item] of Object.entries(value)) copy[key] = clone(item, seen);
  return copy;
}
