// The CSS `font` shorthand, and the choice among the pinned fonts.

import { parseDimension, parseLength, refuseComputedValues } from "./css.js";
import { fontData, fontIndex, skia } from "./host.js";

/**
 * @typedef {object} Font
 * @property {string} text
 * @property {number} size
 * @property {string} family One of the pinned families.
 * @property {boolean} bold
 * @property {boolean} italic
 * @property {boolean} smallCaps
 */
/**
 * @typedef {object} Face One font file.
 * @property {string} family
 * @property {string} style
 * @property {string} ranges
 * @property {number} start
 * @property {number} end
 * @property {number[][]} [spans]
 * @property {import("canvaskit-wasm").Typeface} [typeface]
 */

const MODIFIER =
  "normal|italic|oblique(?: -?[\\d.]+deg)?|small-caps|bold|bolder|lighter|\\d{1,4}|[a-z-]*(?:condensed|expanded)";
const SHORTHAND = new RegExp(`^((?:(?:${MODIFIER}) )*)([\\w.%+-]+)(?: ?/ ?\\S+)? (.+)$`, "i");
const SIZES = new Map(
  Object.entries({
    "xx-small": 9,
    "x-small": 10,
    small: 13,
    medium: 16,
    large: 18,
    "x-large": 24,
    "xx-large": 32,
  }),
);
/** @type {[string, RegExp][]} Tinos, Arimo and Cousine have the widths of Times, Arial and Courier. */
const FAMILIES = [
  ["cousine", /mono|courier|cousine|consolas|menlo/],
  ["arimo", /sans|arial|arimo|helvetica|verdana|system-ui/],
  ["tinos", /serif|times|tinos|georgia/],
];
const LARGEST = 10000;
/** Glyphs are shaped and measured once, so large that rounding is lost, and then scaled. */
export const EM = 2048;

/** @type {Font} */
export const DEFAULT_FONT = {
  text: "10px sans-serif",
  size: 10,
  family: "arimo",
  bold: false,
  italic: false,
  smallCaps: false,
};

/** @param {string} text @returns {Font | null} */
export function parseFont(text) {
  refuseComputedValues(text);
  const match = SHORTHAND.exec(text.trim().replace(/\s+/g, " "));
  if (!match) return null;
  const words = match[1].toLowerCase().split(" ");
  const written = match[2].toLowerCase();
  const size =
    SIZES.get(written) ?? (parseDimension(written, { "%": 0.16 }) || parseLength(written));
  if (!(size >= 0)) return null;
  const names = match[3].split(",").map((name) => name.trim());
  const known = names.map((name) => FAMILIES.find(([, like]) => like.exec(name.toLowerCase())));
  const shown = words.filter((word) => word && word !== "normal" && word !== "400");
  return {
    text: [...shown, `${size}px`, names.join(", ")].join(" "),
    size: Math.min(size, LARGEST),
    family: known.find(Boolean)?.[0] ?? "tinos",
    bold: words.some((word) => word.startsWith("bold") || Number(word) > 500),
    italic: words.includes("italic") || words.includes("oblique"),
    smallCaps: words.includes("small-caps"),
  };
}

/** @type {Face[] | undefined} */
let faces;
/** @type {Map<string, Face | undefined>} */
const chosen = new Map();

/** @param {Face} face */
export function typefaceOf(face) {
  face.typeface ??= /** @type {import("canvaskit-wasm").Typeface} */ (
    skia.Typeface.MakeTypefaceFromData(fontData.slice(face.start, face.end))
  );
  return face.typeface;
}

/** @type {Map<Face, import("canvaskit-wasm").TypefaceFontProvider>} */
const providers = new Map();

/** Glyphs and their positions at the size EM. @param {Face} face @param {string} text */
export function shapeWithKerning(face, text) {
  let provider = providers.get(face);
  if (!provider) {
    providers.set(face, (provider = skia.TypefaceFontProvider.Make()));
    provider.registerFont(fontData.slice(face.start, face.end), face.family);
  }
  const textStyle = { fontFamilies: [face.family], fontSize: EM };
  const style = new skia.ParagraphStyle({ textStyle, disableHinting: true });
  const builder = skia.ParagraphBuilder.MakeFromFontProvider(style, provider);
  // The paragraph would drop spaces from its end.
  builder.addText(text.replaceAll(/ $/g, "\xa0"));
  const paragraph = builder.build();
  paragraph.layout(1e9);
  const runs = paragraph.getShapedLines().flatMap((line) => line.runs);
  paragraph.delete();
  builder.delete();
  return runs;
}

/** @param {Face} face @param {string} character */
function covers(face, character) {
  const code = Number(character.codePointAt(0));
  face.spans ??= face.ranges.split(",").map((range) =>
    range
      .trim()
      .slice(2)
      .split("-")
      .map((hex) => parseInt(hex, 16)),
  );
  const listed = face.spans.some(([first, last = first]) => first <= code && code <= last);
  return listed && typefaceOf(face).getGlyphIDs(character)[0] !== 0;
}

/** The file that holds a character: the font's own if it can, or else a CJK one. */
export function faceFor(/** @type {Font} */ font, /** @type {string} */ character) {
  const style = `${font.bold ? 700 : 400}-${font.italic ? "italic" : "normal"}`;
  const key = `${font.family} ${style} ${character}`;
  if (!chosen.has(key)) {
    faces ??= /** @type {Face[]} */ (JSON.parse(fontIndex));
    const suits = (/** @type {Face} */ face) =>
      face.family === font.family ? face.style === style : face.family.startsWith("noto");
    chosen.set(
      key,
      faces.find((face) => suits(face) && covers(face, character)),
    );
  }
  return chosen.get(key);
}
