// The small pieces of CSS syntax that colours, filters, fonts and transforms share.

import { unsupported } from "./report.js";

const DIMENSION = /^([+-]?(?:\d*\.)?\d+(?:e[+-]?\d+)?)([a-z]*|%)$/;
const DEGREES = { "": 1, deg: 1, grad: 0.9, rad: 180 / Math.PI, turn: 360 };
const PIXELS = { px: 1, pt: 4 / 3, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, rem: 16 };

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => (value < low ? low : value > high ? high : value);

/**
 * A number times the worth of its unit. Like every parser here, it gives NaN for bad text.
 * @param {string | undefined} text
 * @param {Record<string, number>} units
 */
export function parseDimension(text, units) {
  const match = DIMENSION.exec(text ?? "");
  return match ? Number(match[1]) * units[match[2]] : NaN;
}

/** In degrees. @param {string} text */
export const parseAngle = (text) => parseDimension(text, DEGREES);

/** In pixels. @param {string} text */
export const parseLength = (text, em = 16) =>
  Number(text) === 0 ? 0 : parseDimension(text, { ...PIXELS, em });

/** @param {string} text */
export function refuseComputedValues(text) {
  const match = /\b(calc|var|min|max|clamp|light-dark)\(|\(\s*(from)\s/.exec(text);
  if (match) throw unsupported(match[1] ? `CSS ${match[1]}()` : "A relative CSS colour");
}

/** Split at a separator, except within brackets. @param {string} text @param {string} separator */
export function splitOutside(text, separator) {
  const parts = [""];
  let depth = 0;
  for (const character of text.replace(/\s+/g, " ")) {
    if (character === "(") depth++;
    if (character === ")") depth--;
    if (character === separator && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Read `name(arguments) name(arguments)`, or `none`. Null if it is neither. @param {string} text */
export function parseCalls(text) {
  const plain = text.trim().toLowerCase();
  if (plain === "none") return [];
  refuseComputedValues(plain);
  const calls = [];
  for (const part of splitOutside(plain.replaceAll(")", ") "), " ")) {
    const match = /^([\w-]+)\((.*)\)$/.exec(part);
    if (!match) return null;
    calls.push([match[1], match[2].trim()]);
  }
  return calls;
}
