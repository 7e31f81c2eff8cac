// `ctx.filter`, with the matrices of the Filter Effects standard.

import { BLACK, parseColour, toFloats } from "./colour.js";
import { parseAngle, parseCalls, parseDimension, parseLength, splitOutside } from "./css.js";
import { skia } from "./host.js";
import { violation } from "./report.js";

/** @typedef {import("canvaskit-wasm").ImageFilter} ImageFilter */
/** @typedef {(input: ImageFilter | null) => ImageFilter} Stage */
/** @typedef {{ text: string, stages: Stage[] }} Filter */

const UNCHANGED = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const GREY = [0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722];
const LUMA = [0.213, 0.715, 0.072, 0.213, 0.715, 0.072, 0.213, 0.715, 0.072];
const SEPIA = [0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131];
const QUARTER_TURN = [-0.213, -0.715, 0.928, 0.143, 0.14, -0.283, -0.787, 0.715, 0.072];

/** @type {(from: number[], to: number[], t: number) => number[]} */
const mix = (from, to, t) => from.map((value, i) => value + (to[i] - value) * t);
/** @param {number} gain */
const scaled = (gain) => UNCHANGED.map((value) => value * gain);

/** @param {number[]} mixer Three rows of three. @returns {Stage} */
function recolour(mixer, offset = 0, alpha = 1) {
  const rows = [0, 3, 6].flatMap((at) => [...mixer.slice(at, at + 3), 0, offset]);
  return (input) => {
    const colours = skia.ColorFilter.MakeMatrix([...rows, 0, 0, 0, alpha, 0]);
    const filter = skia.ImageFilter.MakeColorFilter(colours, input);
    colours.delete();
    return filter;
  };
}

/** @type {(stage: (amount: number) => Stage, most?: number) => (arg: string) => Stage | null} */
const byAmount =
  (stage, most = Infinity) =>
  (arg) => {
    const amount = parseDimension(arg || "1", { "": 1, "%": 0.01 });
    return amount >= 0 ? stage(Math.min(amount, most)) : null;
  };

/** @param {string} arg @returns {Stage | null} */
function blur(arg) {
  const sigma = parseLength(arg);
  if (!(sigma >= 0)) return null;
  return (input) => skia.ImageFilter.MakeBlur(sigma, sigma, skia.TileMode.Decal, input);
}

/** @param {string} arg @returns {Stage | null} */
function dropShadow(arg) {
  const words = splitOutside(arg, " ");
  const lengths = words.map((word) => parseLength(word)).filter(Number.isFinite);
  const rest = words.filter((word) => Number.isNaN(parseLength(word))).join(" ");
  const colour = rest ? parseColour(rest) : BLACK;
  const [x, y, sigma = 0] = lengths;
  if (!colour || lengths.length < 2 || lengths.length > 3 || sigma < 0) return null;
  return (input) => skia.ImageFilter.MakeDropShadow(x, y, sigma, sigma, toFloats(colour), input);
}

/** @param {string} arg */
function hueRotate(arg) {
  const angle = (parseAngle(arg || "0") * Math.PI) / 180;
  if (Number.isNaN(angle) || Math.abs(Number(arg)) > 0) return null;
  const faded = mix(LUMA, UNCHANGED, Math.cos(angle));
  return recolour(faded.map((value, i) => value + Math.sin(angle) * QUARTER_TURN[i]));
}

const FUNCTIONS = new Map([
  ["blur", blur],
  ["drop-shadow", dropShadow],
  ["hue-rotate", hueRotate],
  ["brightness", byAmount((t) => recolour(scaled(t)))],
  ["contrast", byAmount((t) => recolour(scaled(t), (1 - t) / 2))],
  ["grayscale", byAmount((t) => recolour(mix(UNCHANGED, GREY, t)), 1)],
  ["invert", byAmount((t) => recolour(scaled(1 - 2 * t), t), 1)],
  ["opacity", byAmount((t) => recolour(UNCHANGED, 0, t), 1)],
  ["saturate", byAmount((t) => recolour(mix(LUMA, UNCHANGED, t)))],
  ["sepia", byAmount((t) => recolour(mix(UNCHANGED, SEPIA, t)), 1)],
]);

/** @type {Filter} */
export const NO_FILTER = { text: "none", stages: [] };

/** @param {string} text @returns {Filter | null} */
export function parseFilter(text) {
  if (/\burl\(/i.exec(text)) throw violation("no-svg", "ctx.filter refers to an SVG filter.");
  const stages = parseCalls(text)?.map(([name, arg]) => FUNCTIONS.get(name)?.(arg));
  return text.trim() && stages?.every((stage) => !!stage) ? { text, stages } : null;
}

/** Null if it has no effect. The caller deletes it. @param {Stage[]} stages */
export function buildFilter(stages) {
  /** @type {ImageFilter | null} */
  let filter = null;
  for (const stage of stages) {
    /** @type {ImageFilter | null} */
    const input = filter;
    filter = stage(input);
    input?.delete();
  }
  return filter;
}
