// The standard's drawing model: a mark is filtered, given a shadow, clipped and composited.

import { BLACK, toFloats } from "./colour.js";
import { buildFilter } from "./filter.js";
import { skia } from "./host.js";
import { labelMark, labels } from "./labels.js";
import { addMarks } from "./marking.js";
import { marks } from "./marks.js";
import { IDENTITY, grow, isInvertible, mapBox, multiply, toSkia, translation } from "./matrix.js";
import { BLEND_MODES } from "./state.js";
import { Shading } from "./styles.js";
import { record } from "./trace.js";

/** @typedef {import("canvaskit-wasm").Canvas} SkiaCanvas */
/** @typedef {import("canvaskit-wasm").Paint} Paint */
/** @typedef {import("canvaskit-wasm").BlendMode} BlendMode */
/** @typedef {import("./state.js").State} State */
/** @typedef {import("./context.js").Context} Context */
/**
 * @typedef {object} Mark
 * @property {number} operation
 * @property {import("./brush.js").Brush} brush
 * @property {() => import("./matrix.js").Box} bounds Before the transform and the line's width.
 * @property {(canvas: SkiaCanvas, paint: Paint) => void} draw
 * @property {import("./outline.js").Outline} [outline]
 * @property {Copied} [copied] What it copies, in place of using a style.
 */
/**
 * @typedef {object} Copied
 * @property {import("./bitmap.js").Bitmap} bitmap
 * @property {import("./matrix.js").Box} part
 * @property {import("./matrix.js").Matrix} matrix From its pixels to the current coordinates.
 */

const { Src, SrcOver, SrcIn, SrcOut, DstIn, DstATop } = skia.BlendMode;
/** These also change the pixels that the mark does not cover. */
const UNBOUNDED = new Set([SrcIn, SrcOut, DstIn, DstATop, Src]);
const layerPaint = new skia.Paint();

/** @param {State} state */
const hasShadow = ({ shadowColor, shadowBlur, shadowOffsetX, shadowOffsetY }) =>
  shadowColor[3] > 0 && (shadowBlur > 0 || shadowOffsetX !== 0 || shadowOffsetY !== 0);

/** @param {State} state @param {Mark} mark */
function styleOf(state, mark) {
  if (mark.copied) return BLACK;
  return mark.brush.strokes ? state.strokeStyle : state.fillStyle;
}

/** @param {Context} context @param {Mark} mark */
function describe({ bitmap, state }, mark) {
  const style = styleOf(state, mark);
  const plain = !(style instanceof Shading) && !mark.copied;
  return {
    operation: mark.operation,
    canvas: bitmap.id,
    box: mapBox(state.matrix, grow(mark.bounds(), mark.brush.strokes ? state.lineWidth / 2 : 0)),
    colour: plain ? style.with(3, style[3] * state.globalAlpha) : undefined,
    source: style instanceof Shading ? style.source : mark.copied?.bitmap.id,
    segments: mark.outline?.segments,
    matrix: state.matrix,
  };
}

/** @param {Context} context @param {Mark} mark */
export function paint(context, mark) {
  const { bitmap, state } = context;
  if (!isInvertible(state.matrix)) return;
  record(() => describe(context, mark));
  const isOver = state.globalCompositeOperation === "source-over";
  const mode = isOver ? SrcOver : BLEND_MODES[state.globalCompositeOperation];
  const style = styleOf(state, mark);
  if (marks.enabled) addMarks(context, mark, style, hasShadow(state));
  if (labels.enabled) labelMark(context, mark, style, mode);
  const filtered = state.filter.stages.length > 0;
  if (mode === Src && !filtered) {
    const canvas = bitmap.open(state.clip, state.matrix);
    canvas.clear(skia.TRANSPARENT);
    mark.draw(canvas, mark.brush.load(state, style, Src));
  } else if (filtered || (!isOver && UNBOUNDED.has(mode))) {
    if (hasShadow(state)) paintShadow(context, mark, mode);
    paintInLayer(context, mark, mode, state.filter.stages);
  } else {
    if (hasShadow(state)) paintShadow(context, mark, mode);
    mark.draw(bitmap.open(state.clip, state.matrix), mark.brush.load(state, style, mode));
  }
}

/** @param {Context} context @param {Mark} mark @param {BlendMode} mode */
function paintShadow(context, mark, mode) {
  const { bitmap, state } = context;
  const { shadowOffsetX: x, shadowOffsetY: y } = state;
  const sigma = state.shadowBlur / 2;
  const colour = toFloats(state.shadowColor);
  const style = styleOf(state, mark);
  const copies = mark.copied || (style instanceof Shading && style.source >= 0);
  if (copies || state.filter.stages.length > 0 || UNBOUNDED.has(mode)) {
    /** @type {import("./filter.js").Stage} */
    const shadow = (input) =>
      skia.ImageFilter.MakeDropShadowOnly(x, y, sigma, sigma, colour, input);
    return paintInLayer(context, mark, mode, [...state.filter.stages, shadow]);
  }
  // Blurring only the coverage is far cheaper, and is what Chromium does.
  const shadowPaint = mark.brush.load(state, style, mode).copy();
  const tint = skia.ColorFilter.MakeBlend(colour, SrcIn);
  const blur = sigma > 0 ? skia.MaskFilter.MakeBlur(skia.BlurStyle.Normal, sigma, false) : null;
  shadowPaint.setColorFilter(tint);
  shadowPaint.setMaskFilter(blur);
  mark.draw(bitmap.open(state.clip, multiply(translation(x, y), state.matrix)), shadowPaint);
  for (const object of [shadowPaint, tint, blur]) object?.delete();
}

/**
 * Filters work in the canvas's own pixels, so the layer is opened before the transform applies.
 * @param {Context} context @param {Mark} mark @param {BlendMode} mode
 * @param {import("./filter.js").Stage[]} stages
 */
function paintInLayer({ bitmap, state }, mark, mode, stages) {
  const canvas = bitmap.open(state.clip, IDENTITY);
  const filter = buildFilter(stages);
  layerPaint.setBlendMode(mode);
  layerPaint.setImageFilter(filter);
  filter?.delete();
  const tip = state.lineJoin === "miter" ? Math.max(state.miterLimit, 2) : 2;
  const reach = grow(mark.bounds(), mark.brush.strokes ? (state.lineWidth * tip) / 2 : 0);
  const bounds = UNBOUNDED.has(mode) ? null : grow(mapBox(state.matrix, reach), 2).map(Math.round);
  canvas.saveLayer(layerPaint, bounds);
  canvas.concat(toSkia(state.matrix));
  mark.draw(canvas, mark.brush.load(state, styleOf(state, mark), SrcOver));
  canvas.restore();
}
