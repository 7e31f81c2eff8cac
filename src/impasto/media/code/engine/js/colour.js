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

const NUMBER = String.raw`\s*([+-]?(?:\d*\.)?\d+(?:e[+-]?\d+)?)`;
/** The syntax with commas, which only rgb() and hsl() have. Most strokes use it, so it is read in one go. */
const WITH_COMMAS = new RegExp(
  String.raw`^(rgb|hsl)a?\(${NUMBER}([a-z]*|%)\s*,${NUMBER}(%?)\s*,${NUMBER}\5\s*(?:,${NUMBER}(%?)\s*)?\)?$`,
);
const HEX = /^#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/;

/** The nudge keeps a half, which division by 255 may have shaved, rounding up. @param {number} c */
const toByte = (c) => Math.round(clamp(c, 0, 1) * 255 + 1e-9);

/** @type {(rgb: readonly number[], alpha: number) => Colour | null} */
function finish(rgb, alpha) {
  if (Number.isNaN(rgb[0] + rgb[1] + rgb[2] + alpha)) return null;
  return [toByte(rgb[0]), toByte(rgb[1]), toByte(rgb[2]), clamp(alpha, 0, 1)];
}

/** @param {string} digits @returns {Colour} */
function parseHex(digits) {
  const full = digits.length > 4 ? digits : [...digits].map((digit) => digit + digit).join("");
  const value = parseInt(full, 16);
  const rgb = full.length === 8 ? value >>> 8 : value;
  return [rgb >> 16, (rgb >> 8) & 255, rgb & 255, full.length === 8 ? (value & 255) / 255 : 1];
}

/** @param {RegExpExecArray} match Of WITH_COMMAS. */
function parseCommas({ 1: name, 2: a, 3: firstUnit, 4: b, 5: unit, 6: c, 7: alpha, 8: alphaUnit }) {
  const opacity = alpha === undefined ? 1 : +alpha / (alphaUnit ? 100 : 1);
  const whole = unit ? 100 : 255;
  if (name === "rgb") {
    return firstUnit === unit ? finish([+a / whole, +b / whole, +c / whole], opacity) : null;
  }
  const angle = firstUnit ? parseAngle(a + firstUnit) : +a;
  return unit
    ? finish(fromHsl(angle, clamp(+b / 100, 0, 1), clamp(+c / 100, 0, 1)), opacity)
    : null;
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

/** @param {string} body @returns {Colour | null} */
function parseMix(body) {
  const parts = splitOutside(body, ",");
  const method = parts[0]?.startsWith("in ") ? String(parts.shift()) : "in oklab";
  const conversions = MIXING_SPACES.get(method);
  if (!conversions) throw unsupported(`color-mix(${method})`);
  const [first, second] = parts.map((part) => {
    const words = splitOutside(part, " ");
    const colour = parseColour(words.filter((word) => !word.endsWith("%")).join(" "));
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

/** @param {string} text @returns {Colour | null} Null if a browser would not accept it either. */
export function parseColour(text) {
  const plain = text.trim().toLowerCase();
  if (plain[0] === "#") return HEX.exec(plain) && parseHex(plain.slice(1));
  const match = WITH_COMMAS.exec(plain);
  if (match) return parseCommas(match);
  const open = plain.indexOf("(");
  if (open < 0) {
    if (Object.hasOwn(namedColours, plain)) return [...namedColours[plain], 1];
    return plain === "transparent" ? TRANSPARENT : plain === "currentcolor" ? BLACK : null;
  }
  const written = plain.slice(0, open);
  const name = written === "rgba" ? "rgb" : written === "hsla" ? "hsl" : written;
  // CSS closes a bracket that is left open.
  const body = plain.slice(open + 1, plain.endsWith(")") ? -1 : undefined);
  if (name === "color-mix") return parseMix(body);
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
