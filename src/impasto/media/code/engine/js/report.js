// What the host is told, apart from pixels. The program can add to it but never take away.

import { crashes, limits } from "./host.js";
import { currentLine } from "./stack.js";

const MAX_NOTES = 20;

/** @typedef {{ text: string, line: number | null }} Message */

export const report = {
  /** @type {{ invariant: string, message: string, line: number | null }[]} */
  violations: [],
  /** @type {Message[]} */
  console: [],
  /** @type {Message[]} */
  warnings: [],
  used_random: false,
  used_clock: false,
  /** @type {string | null} */
  fault: null,
};

/** @param {string} text */
export function shorten(text, length = limits.line_length) {
  const short = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  return short.toWellFormed();
}

/** Show a value of the program's within a sentence. @param {unknown} value */
export const quote = (value) => JSON.stringify(shorten(String(value), 60));

/**
 * Record a broken invariant, and return the error to throw. Catching it changes nothing.
 * @param {string} invariant
 * @param {string} text
 * @param {number | null} line
 */
export function violation(invariant, text, line = currentLine()) {
  const message = shorten(text);
  const alike = report.violations.filter((known) => known.invariant === invariant);
  if (alike.length < MAX_NOTES && !alike.some((known) => known.line === line)) {
    report.violations.push({ invariant, message, line });
  }
  return new Error(message);
}

/** @param {string} text */
export function warn(text) {
  if (report.warnings.length >= MAX_NOTES) return;
  const line = currentLine();
  const repeats = (/** @type {Message} */ known) =>
    known.text === text || (known.line === line && known.text.startsWith(text.slice(0, 12)));
  if (!report.warnings.some(repeats)) report.warnings.push({ text: shorten(text), line });
}

/** A browser drops a bad value in silence; we drop it and say so. */
export function ignored(/** @type {string} */ what, /** @type {unknown} */ value) {
  warn(`${what} ignored the invalid value ${quote(value)}.`);
}

/** @param {() => string} describe Called only while there is room. */
export function log(describe) {
  if (report.console.length < limits.console_lines) {
    const message = { text: shorten(describe()), line: currentLine() };
    report.console.push(message);
  } else if (report.console.length === limits.console_lines) {
    report.console.push({ text: "Further output is not shown.", line: null });
  }
}

const LEGACY_CODES = new Map([
  ["IndexSizeError", 1],
  ["InvalidCharacterError", 5],
  ["NotSupportedError", 9],
  ["InvalidStateError", 11],
  ["SyntaxError", 12],
  ["DataCloneError", 25],
]);

export class DOMException extends Error {
  constructor(message = "", name = "Error") {
    super(message);
    this.name = name;
  }

  get code() {
    return LEGACY_CODES.get(this.name) ?? 0;
  }
}

/** The error to throw. It is a warning too, in case the program swallows it. @param {string} what */
export function unsupported(what) {
  warn(`${what} is not supported.`);
  return new DOMException(`${what} is not supported.`, "NotSupportedError");
}

/** Note an error that came from inside CanvasKit: that is never the program's fault. */
export function blame(/** @type {unknown} */ error) {
  if (crashes.some((kind) => error instanceof kind)) report.fault ??= shorten(String(error));
  return error;
}
