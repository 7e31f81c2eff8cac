// CSS colours.

import { fromHsl, fromHwb, fromLab, fromLinear, fromOklab, fromP3 } from "./colour-spaces.js";
import { fromPolar, toLinear, toOklab } from "./colour-spaces.js";
import { clamp, parseAngle, parseDimension, refuseComputedValues, splitOutside } from "./css.js";
import { namedColours } from "./host.js";
import { unsupported } from "./report.js";

/** @typedef {readonly number[]} Colour Red, green and blue from 0 to 255; alpha from 0 to 1. */

/** @type {Colour} */
export const BLACK = [0, 0, 0, 1];
/** @type {Colour} */
export const TRANSPARENT = [0, 0, 0, 0];

/** @type {(text: string, whole: number) => number} `whole` is what 100% stands for. */
const amount = (text, whole) =>
  text === "none" ? 0 : parseDimension(text, { "": 1, "%": whole / 100 });
/** @param {string} text */
const hue = (text) => (text === "none" ? 0 : parseAngle(text));
/** @param {string} text */
const share = (text) => clamp(amount(text, 100) / 100, 0, 1);
/** @type {(text: string, whole: number) => number} */
const lightness = (text, whole) => clamp(amount(text, whole), 0, whole);
/** @param {string[]} args */
const units = (args) => args.map((arg) => amount(arg, 1));

/** @type {Map<string, (args: string[]) => number[]>} */
const SPACES = new Map([
  ["rgb", (args) => args.map((arg) => amount(arg, 255) / 255)],
  ["hsl", (args) => fromHsl(hue(args[0]), share(args[1]), share(args[2]))],
  ["hwb", ([h, w, b]) => fromHwb(hue(h), share(w), share(b))],
  ["lab", ([l, a, b]) => fromLab([lightness(l, 100), amount(a, 125), amount(b, 125)])],
  ["lch", ([l, c, h]) => fromLab(fromPolar([lightness(l, 100), amount(c, 150), hue(h)]))],
  ["oklab", ([l, a, b]) => fromOklab([lightness(l, 1), amount(a, 0.4), amount(b, 0.4)])],
  ["oklch", ([l, c, h]) => fromOklab(fromPolar([lightness(l, 1), amount(c, 0.4), hue(h)]))],
  ["color srgb", units],
  ["color srgb-linear", (args) => fromLinear(units(args))],
  ["color display-p3", (args) => fromP3(units(args))],
]);

/** @type {Map<string, ((channels: readonly number[]) => readonly number[])[]>} There and back. */
const MIXING_SPACES = new Map([
  ["in srgb", [(rgb) => rgb, (rgb) => rgb]],
  ["in srgb-linear", [toLinear, fromLinear]],
  ["in oklab", [toOklab, fromOklab]],
]);

const WITH_COMMAS = /^(?:rgb|hsl)a?\([^()]*,[^()]*\)?$/;
const [HASH, PERCENT, OPEN, CLOSE, COMMA, POINT, SPACE, ZERO, A] = [..."#%(),. 0a"].map((c) =>
  c.charCodeAt(0),
);

/** So many digits make an integer that V8 keeps small. */
const SHORT = 9;
const TENS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];

/** The nudge keeps a half, which division by 255 may have shaved, rounding up. @param {number} c */
const toByte = (c) => Math.round(clamp(c, 0, 1) * 255 + 1e-9);

/** @type {(rgb: readonly number[], alpha: number) => Colour | null} */
function finish(rgb, alpha) {
  if (Number.isNaN(rgb[0] + rgb[1] + rgb[2] + alpha)) return null;
  return [toByte(rgb[0]), toByte(rgb[1]), toByte(rgb[2]), clamp(alpha, 0, 1)];
}

/** @param {string} text With its `#`. @returns {Colour | null} */
function parseHex(text) {
  const digits = text.length - 1;
  if (digits !== 3 && digits !== 4 && digits !== 6 && digits !== 8) return null;
  let value = 0;
  for (let at = 1; at <= digits; at++) {
    const code = text.charCodeAt(at);
    const letter = (code | 32) - A;
    const digit = code >= ZERO && code <= ZERO + 9 ? code - ZERO : letter >= 0 ? letter + 10 : 16;
    if (digit > 15) return null;
    value = digits > 4 ? (value << 4) | digit : (value << 8) | (digit * 17);
  }
  if (digits % 3 === 0) value = (value << 8) | 255;
  return [value >>> 24, (value >> 16) & 255, (value >> 8) & 255, (value & 255) / 255];
}

/** The arguments of the colour that is being read, and a bit for each that is a percentage. */
const scanned = { numbers: new Float64Array(4), count: 0, percentages: 0 };

/** The colour of `scanned`, in the syntax with commas. @param {boolean} isRgb */
function fromScanned(isRgb) {
  const { numbers: n, count, percentages } = scanned;
  if (count < 3 || count > 4) return null;
  const alpha = count === 3 ? 1 : n[3] / (percentages & 8 ? 100 : 1);
  const channels = percentages & 7;
  if (!isRgb) {
    if (channels !== 6) return null;
    return finish(fromHsl(n[0], clamp(n[1] / 100, 0, 1), clamp(n[2] / 100, 0, 1)), alpha);
  }
  const whole = channels === 7 ? 100 : channels === 0 ? 255 : NaN;
  return finish([n[0] / whole, n[1] / whole, n[2] / whole], alpha);
}

/**
 * Read `scanned` from text such as `rgba(10, 20.5, 30%, .4)`, which most brush strokes use.
 * It is several times quicker than a pattern. False means that the text is not as plain as that.
 * @param {string} text
 */
function scan(text) {
  const last = text.length - 1;
  let at = text.charCodeAt(3) === A ? 4 : 3;
  if (at >= last || text.charCodeAt(at) !== OPEN || text.charCodeAt(last) !== CLOSE) return false;
  scanned.count = scanned.percentages = 0;
  while (scanned.count < 4) {
    let code = text.charCodeAt(++at);
    if (code === SPACE) code = text.charCodeAt(++at);
    const start = at;
    let digits = 0;
    let point = -1;
    for (; ; code = text.charCodeAt(++at)) {
      if (code === POINT && point < 0) point = at;
      else if (code < ZERO || code > ZERO + 9) break;
      else if (at - start < SHORT) digits = digits * 10 + (code - ZERO);
    }
    if (at === start || point === at - 1) return false;
    // One division of whole numbers rounds as `Number` does.
    scanned.numbers[scanned.count] =
      at - start > SHORT ? +text.slice(start, at) : digits / TENS[point < 0 ? 0 : at - point - 1];
    if (code === PERCENT) {
      scanned.percentages |= 1 << scanned.count;
      code = text.charCodeAt(++at);
    }
    scanned.count++;
    if (code !== COMMA) return at === last;
  }
  return false;
}

/** Any other spelling with commas. @param {boolean} isRgb @param {string} body */
function parseCommas(isRgb, body) {
  const args = body.split(",").map((arg) => arg.trim());
  scanned.count = args.length;
  scanned.percentages = 0;
  args.slice(0, 4).forEach((arg, i) => {
    scanned.numbers[i] =
      i === 0 && !isRgb ? parseAngle(arg) : parseDimension(arg, { "": 1, "%": 1 });
    if (arg.endsWith("%")) scanned.percentages |= 1 << i;
  });
  return fromScanned(isRgb);
}

/** @param {string} name @param {string} body @returns {Colour | null} */
function parseSpaced(name, body) {
  const [channels, alpha = "1", extra] = body.split("/");
  const args = splitOutside(channels, " ");
  const space = name === "color" ? `color ${args.shift()}` : name;
  const convert = SPACES.get(space);
  if (!convert && name === "color") throw unsupported(`The colour space ${space.slice(6)}`);
  if (!convert || args.length !== 3 || extra !== undefined) return null;
  return finish(convert(args), amount(alpha.trim(), 1));
}

/** @param {string} body @param {() => Colour} current @returns {Colour | null} */
function parseMix(body, current) {
  const parts = splitOutside(body, ",");
  const method = parts[0]?.startsWith("in ") ? String(parts.shift()) : "in oklab";
  const conversions = MIXING_SPACES.get(method);
  if (!conversions) throw unsupported(`color-mix(${method})`);
  const [first, second] = parts.map((part) => {
    const words = splitOutside(part, " ");
    const colour = parseColour(words.filter((word) => !word.endsWith("%")).join(" "), current);
    const percentage = words.find((word) => word.endsWith("%"));
    return { colour, weight: percentage === undefined ? undefined : share(percentage) };
  });
  if (parts.length !== 2 || !first.colour || !second.colour) return null;
  const p = first.weight ?? 1 - (second.weight ?? 0.5);
  const q = second.weight ?? 1 - p;
  const [s, t] = [p * first.colour[3], q * second.colour[3]];
  const [from, to] = [first.colour, second.colour].map((colour) =>
    conversions[0](colour.slice(0, 3).map((c) => c / 255)),
  );
  const mixed = from.map((c, i) => (c * s + to[i] * t) / (s + t || 1));
  return finish(conversions[1](mixed), (s + t) / Math.max(p + q, 1));
}

/**
 * @param {string} text
 * @param {() => Colour} [current] Gives the value of `currentColor`.
 * @returns {Colour | null} Null if a browser would not accept it either.
 */
export function parseColour(text, current) {
  if (text.length < 4) return parseAnyColour(text, current);
  if (text.charCodeAt(0) === HASH) return parseHex(text) ?? parseAnyColour(text, current);
  const isRgb = text.startsWith("rgb");
  if ((isRgb || text.startsWith("hsl")) && scan(text)) return fromScanned(isRgb);
  return parseAnyColour(text, current);
}

/** @param {string} text @returns {Colour | null} */
function parseAnyColour(text, current = () => BLACK) {
  const plain = text.trim().toLowerCase();
  if (plain.startsWith("#")) return parseHex(plain);
  const open = plain.indexOf("(");
  if (open < 0) {
    if (Object.hasOwn(namedColours, plain)) return [...namedColours[plain], 1];
    return plain === "transparent" ? TRANSPARENT : plain === "currentcolor" ? current() : null;
  }
  const written = plain.slice(0, open);
  const name = written === "rgba" ? "rgb" : written === "hsla" ? "hsl" : written;
  // CSS closes a bracket that is left open.
  const body = plain.slice(open + 1, plain.endsWith(")") ? -1 : undefined);
  if (WITH_COMMAS.test(plain)) return parseCommas(name === "rgb", body);
  if (name === "color-mix") return parseMix(body, current);
  const colour = parseSpaced(name, body);
  if (!colour) refuseComputedValues(plain);
  return colour;
}

/** @param {Colour} colour */
export function formatColour([red, green, blue, alpha]) {
  if (alpha === 1)
    return `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}`;
  const byte = Math.round(alpha * 255);
  const short = Number((byte / 255).toFixed(2));
  const shown = Math.round(short * 255) === byte ? short : Number((byte / 255).toFixed(3));
  return `rgba(${red}, ${green}, ${blue}, ${shown})`;
}

/** @param {Colour} colour */
export const toFloats = (colour) =>
  Float32Array.of(colour[0] / 255, colour[1] / 255, colour[2] / 255, colour[3]);
