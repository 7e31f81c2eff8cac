// Laying out, measuring and painting a line of text.

import { toFinite } from "./bindings.js";
import { fillBrush, strokeBrush } from "./brush.js";
import { parseLength } from "./css.js";
import { EM, faceFor, shapeWithKerning, typefaceOf } from "./font.js";
import { skia } from "./host.js";
import { mapBox } from "./matrix.js";
import { paint } from "./painter.js";
import { unsupported, warn } from "./report.js";
import { Operation } from "./trace.js";

/** @typedef {import("./context.js").Context} Context */
/** @typedef {import("./state.js").State} State */
/** @typedef {import("./font.js").Face} Face */
/** @typedef {import("./font.js").Font} Font */
/** @typedef {{ face: Face, size: number, text: string }} Run */

const SMALL_CAPS_SCALE = 0.7;
const skiaFont = new skia.Font();
skiaFont.setHinting(skia.FontHinting.None);
skiaFont.setLinearMetrics(true);
skiaFont.setSubpixel(true);

/** @param {Font} font @param {Face} face @param {number} size */
function loadFont(font, face, size) {
  const borrowed = face.family !== font.family;
  skiaFont.setTypeface(typefaceOf(face));
  skiaFont.setSize(size);
  skiaFont.setEmbolden(borrowed && font.bold);
  skiaFont.setSkewX(borrowed && font.italic ? -0.25 : 0);
  return skiaFont;
}

/** @param {Font} font */
const mainFace = (font) => /** @type {Face} */ (faceFor(font, "x"));

/** Cut text wherever its font file or size changes. @param {State} state @param {string} text */
function splitRuns({ font, fontVariantCaps: caps, fontKerning }, text) {
  if (caps === "unicase") throw unsupported('fontVariantCaps "unicase"');
  /** @type {Run[]} */
  const runs = [];
  const plain = text
    .toWellFormed()
    .normalize()
    .replace(/[\t-\r\x85\u2028\u2029]/g, " ");
  for (const written of plain.replace(/\p{Default_Ignorable_Code_Point}/gu, "")) {
    const lower = written !== written.toUpperCase();
    const small =
      caps.startsWith("all-") || (lower && (font.smallCaps || /small|petite/.test(caps)));
    const character = small ? written.toUpperCase() : written;
    const size = small ? Math.round(font.size * SMALL_CAPS_SCALE) : font.size;
    const found = faceFor(font, character);
    if (!found) {
      const code = written.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
      warn(`No font has the character ${written} (U+${code}).`);
    }
    const face = found ?? mainFace(font);
    const last = runs.at(-1);
    if (last?.face === face && last.size === size && fontKerning !== "none") last.text += character;
    else runs.push({ face, size, text: character });
  }
  return runs;
}

/** @type {Map<string, { glyphs: number[], advances: number[] }>} */
const shaped = new Map();

/** Glyphs, with kerning, and their advances at the size EM. @param {Run} run */
function shape({ face, text }) {
  const key = `${face.start} ${text}`;
  let result = shaped.get(key);
  if (result) return result;
  const typeface = typefaceOf(face);
  const glyphs = [...typeface.getGlyphIDs(text)];
  if (glyphs.length === 1 || glyphs.includes(0) || face.family.startsWith("noto")) {
    skiaFont.setTypeface(typeface);
    skiaFont.setSize(EM);
    result = { glyphs, advances: [...skiaFont.getGlyphWidths(glyphs)] };
  } else {
    const runs = shapeWithKerning(face, text);
    result = {
      glyphs: runs.flatMap((run) => [...run.glyphs]),
      advances: runs.flatMap(({ glyphs: ids, positions: xy }) =>
        Array.from(ids, (_, i) => xy[2 * i + 2] - xy[2 * i]),
      ),
    };
  }
  shaped.set(key, result);
  return result;
}

/** Place every glyph relative to the point that the program gave. */
function layOut(/** @type {State} */ state, /** @type {string} */ text) {
  const { font } = state;
  const letterSpacing = parseLength(state.letterSpacing, font.size);
  const wordSpacing = parseLength(state.wordSpacing, font.size);
  const ink = [Infinity, Infinity, -Infinity, -Infinity];
  let width = 0;
  const runs = splitRuns(state, text).map((run) => {
    const { glyphs, advances } = shape(run);
    const scale = run.size / EM;
    const boxes = loadFont(font, run.face, EM).getGlyphBounds(glyphs);
    const [space] = typefaceOf(run.face).getGlyphIDs(" ");
    const positions = glyphs.flatMap((glyph, i) => {
      const x = width;
      width += advances[i] * scale + letterSpacing + (glyph && glyph === space ? wordSpacing : 0);
      for (let side = 0; side < 4 && boxes[4 * i] < boxes[4 * i + 2]; side++) {
        const edge = boxes[4 * i + side] * scale + (side % 2 ? 0 : x);
        ink[side] = side < 2 ? Math.min(ink[side], edge) : Math.max(ink[side], edge);
      }
      return [x, 0];
    });
    return { ...run, glyphs, positions };
  });
  const rightToLeft = state.direction === "rtl" ? 1 : 0;
  /** @type {Record<string, number>} */
  const share = { left: 0, center: 0.5, right: 1, start: rightToLeft, end: 1 - rightToLeft };
  const left = -width * share[state.textAlign];
  return { runs, width, left, ink: ink[0] === Infinity ? [0, 0, 0, 0] : ink, ...heights(state) };
}

/** The font's extent, and how far below the given point its alphabetic baseline lies. */
function heights(/** @type {State} */ { font, textBaseline }) {
  const metrics = loadFont(font, mainFace(font), EM).getMetrics();
  const ascent = Math.round((-metrics.ascent * font.size) / EM);
  const descent = Math.round((metrics.descent * font.size) / EM);
  const top = font.size * EM_ASCENT[font.family];
  /** @type {Record<string, number>} */
  const drops = {
    alphabetic: 0,
    top,
    hanging: ascent * 0.8,
    middle: top - font.size / 2,
    bottom: top - font.size,
    ideographic: -descent,
  };
  return { ascent, descent, drop: drops[textBaseline] };
}

/** @type {Record<string, number>} The share of the em square above the baseline (OS/2 table). */
const EM_ASCENT = { tinos: 1420 / 1862, arimo: 1491 / 1922, cousine: 1255 / 1641 };

/** @param {Context} context @param {import("./brush.js").Brush} brush @param {unknown[]} args */
function paintText(context, brush, [given, ...place]) {
  const text = String(given);
  if (place[2] === undefined) place.length = 2;
  if (!toFinite(brush.strokes ? "strokeText" : "fillText", place)) return;
  const [x, y, maxWidth = Infinity] = /** @type {number[]} */ (place);
  const { font } = context.state;
  const { runs, width, left, drop, ink } = layOut(context.state, text);
  if (maxWidth <= 0 || runs.length === 0) return;
  const squeeze = width > maxWidth ? maxWidth / width : 1;
  const origin = [x + left * squeeze, y + drop];
  paint(context, {
    operation: brush.strokes ? Operation.strokeText : Operation.fillText,
    brush,
    bounds: () => mapBox([squeeze, 0, 0, 1, ...origin], ink),
    draw(canvas, paintOfText) {
      canvas.save();
      canvas.scale(squeeze, 1);
      for (const { face, size, glyphs, positions } of runs) {
        const sized = loadFont(font, face, size);
        canvas.drawGlyphs(glyphs, positions, origin[0] / squeeze, origin[1], sized, paintOfText);
      }
      canvas.restore();
    },
  });
}

/** @type {Record<string, (context: Context, ...args: any[]) => unknown>} */
export const textMethods = {
  fillText: (context, text, x, y, ...rest) => paintText(context, fillBrush, [text, x, y, rest[0]]),
  strokeText: (context, text, x, y, ...rest) =>
    paintText(context, strokeBrush, [text, x, y, rest[0]]),
  measureText(context, text) {
    const { width, left, ink, ascent, descent, drop } = layOut(context.state, String(text));
    return {
      width,
      actualBoundingBoxLeft: -left - ink[0],
      actualBoundingBoxRight: left + ink[2],
      actualBoundingBoxAscent: -ink[1] - drop,
      actualBoundingBoxDescent: ink[3] + drop,
      fontBoundingBoxAscent: ascent - drop,
      fontBoundingBoxDescent: descent + drop,
      hangingBaseline: ascent * 0.8 - drop,
      alphabeticBaseline: -drop,
      ideographicBaseline: -descent - drop,
    };
  },
};
