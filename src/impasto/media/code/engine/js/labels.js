// Which painting call shows at each pixel: what the editability probe reads.
// Each call is painted again on a second bitmap, in one flat colour that encodes its number.
// A translucent call takes a share of its pixels, so a thin glaze does not hide what lies under it.

import { Bitmap } from "./bitmap.js";
import { Brush } from "./brush.js";
import { skia } from "./host.js";
import { IDENTITY, grow, mapBox, toSkia } from "./matrix.js";
import { Shading } from "./styles.js";
import { Operation, trace } from "./trace.js";

/** @typedef {import("./context.js").Context} Context */
/** @typedef {import("./painter.js").Mark} Mark */
/** @typedef {import("./matrix.js").Box} Box */
/** @typedef {import("canvaskit-wasm").Canvas} SkiaCanvas */
/** @typedef {import("canvaskit-wasm").Paint} Paint */
/** @typedef {import("canvaskit-wasm").BlendMode} BlendMode */

/** As in labels.py. Scrambling makes a blend of two labels, at a clip's edge, decode to nothing. */
const SCRAMBLE = 0x9e3779;
/** A translucent call on a smaller share of its canvas takes all of its pixels or none. */
const SMALL = 0.002;
/** A copy of a smaller share of the canvas is a stamp, with its own label. A larger is a layer. */
const LAYER = 0.25;
const NOISE_SIDE = 61;

const { BlendMode: Mode } = skia;
const MIXING = Mode.Plus.value;

export const labels = { enabled: false };

/** @type {{ brushes: Brush[], noise: Paint } | undefined} */
let tools;

const hash = (/** @type {number} */ n) => {
  const mixed = Math.imul(n ^ (n >>> 7) ^ 0x5bd1e995, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
};

function makeTools() {
  const brushes = [new Brush(false), new Brush(true)];
  for (const { paint } of brushes) paint.setAntiAlias(false);
  const bytes = new Uint8Array(NOISE_SIDE * NOISE_SIDE * 4);
  for (let i = 3; i < bytes.length; i += 4) bytes[i] = hash(i) * 250;
  const tile = new Bitmap(NOISE_SIDE, NOISE_SIDE);
  tile.open(null, IDENTITY).writePixels(bytes, NOISE_SIDE, NOISE_SIDE, 0, 0);
  const { Repeat } = skia.TileMode;
  const noise = new skia.Paint();
  noise.setShader(
    tile.image().makeShaderOptions(Repeat, Repeat, skia.FilterMode.Nearest, skia.MipmapMode.None),
  );
  noise.setBlendMode(Mode.Plus);
  return { brushes, noise };
}

/** @param {Bitmap} bitmap */
export const labelsOf = (bitmap) => (bitmap.labels ??= new Bitmap(bitmap.width, bitmap.height));

/** The red, green and blue of the latest call. */
function label() {
  const code = Math.imul(trace.calls - 1, SCRAMBLE);
  return [(code >> 16) & 255, (code >> 8) & 255, code & 255];
}

/** @type {(box: Box, bitmap: Bitmap) => number} */
const shareOf = (box, { width, height }) =>
  ((box[2] - box[0]) * (box[3] - box[1])) / (width * height);

/** @type {(context: Context, mark: Mark, style: import("./state.js").Style, mode: BlendMode) => void} */
export function labelMark({ bitmap, state }, mark, style, mode) {
  const { brushes } = (tools ??= makeTools());
  // Modes such as `multiply` let the colours underneath show, and modes such as `xor` cut them out.
  const mixes = mode.value >= MIXING;
  const [blend, opacity] = mixes ? [Mode.SrcOver, 0.4] : [mode, 1];
  const brush = brushes[Number(mark.brush.strokes)];
  // Glyphs have soft edges whatever the paint says, so they take the slower way.
  const isText = mark.operation === Operation.fillText || mark.operation === Operation.strokeText;
  const isFlat = !(style instanceof Shading || mark.copied || isText) && blend === Mode.SrcOver;
  const alpha = opacity * state.globalAlpha * (style instanceof Shading ? 1 : style[3]);
  const box = () =>
    mapBox(state.matrix, grow(mark.bounds(), mark.brush.strokes ? state.lineWidth : 0));
  const target = labelsOf(bitmap);

  if (isFlat && (alpha === 1 || shareOf(box(), bitmap) < SMALL)) {
    if (hash(trace.calls) >= alpha) return;
    const paint = brush.load(state, [...label(), 1], blend);
    paint.setAlphaf(1);
    return mark.draw(target.open(state.clip, state.matrix), paint);
  }
  const paint = brush.load(state, style, Mode.SrcOver);
  paint.setAlphaf(alpha);
  const bounds = blend === Mode.SrcOver ? grow(box(), 2).map(Math.round) : null;
  const { copied } = mark;
  const isLayer = copied && copied.bitmap !== bitmap && shareOf(box(), bitmap) >= LAYER;
  const canvas = target.open(state.clip, IDENTITY);
  const shape = () => drawUnder(canvas, state.matrix, () => mark.draw(canvas, paint));
  if (!isLayer) return inLayer(canvas, bounds, blend, () => dither(canvas, bounds, shape));
  inLayer(canvas, bounds, blend, () => {
    dither(canvas, bounds, shape);
    const { FilterMode, MipmapMode } = skia;
    const [image, from, to] = [labelsOf(copied.bitmap).image(), copied.part, mark.bounds()];
    const over = new skia.Paint();
    over.setBlendMode(Mode.SrcATop);
    drawUnder(canvas, state.matrix, () =>
      canvas.drawImageRectOptions(
        image,
        [...from],
        [...to],
        FilterMode.Nearest,
        MipmapMode.None,
        over,
      ),
    );
    over.delete();
  });
}

/** @type {(canvas: SkiaCanvas, matrix: readonly number[], draw: () => void) => void} */
function drawUnder(canvas, matrix, draw) {
  canvas.save();
  canvas.concat(toSkia(matrix));
  draw();
  canvas.restore();
}

/** @type {(canvas: SkiaCanvas, bounds: number[] | null, mode: BlendMode, draw: () => void) => void} */
function inLayer(canvas, bounds, mode, draw) {
  const paint = new skia.Paint();
  paint.setBlendMode(mode);
  canvas.saveLayer(paint, bounds);
  draw();
  canvas.restore();
  paint.delete();
}

/**
 * Label the pixels where the drawing's alpha and some noise add up to 1.
 * @type {(canvas: SkiaCanvas, bounds: number[] | null, draw: () => void) => void}
 */
function dither(canvas, bounds, draw) {
  const colour = label().flatMap((value) => [0, 0, 0, 0, value / 255]);
  const threshold = skia.ColorFilter.MakeMatrix([...colour, 0, 0, 0, 510, -508.5]);
  const paint = new skia.Paint();
  paint.setColorFilter(threshold);
  canvas.saveLayer(paint, bounds);
  draw();
  canvas.translate(trace.calls % NOISE_SIDE, Math.floor(hash(trace.calls) * NOISE_SIDE));
  canvas.drawPaint((tools ??= makeTools()).noise);
  canvas.restore();
  for (const object of [paint, threshold]) object.delete();
}

/**
 * Pixels that replace most of a painted canvas were read from it and filtered. Its labels stay.
 * @type {(bitmap: Bitmap, bytes: Uint8Array, box: Box) => void}
 */
export function labelPixels(bitmap, bytes, box) {
  if (bitmap.painted && shareOf(box, bitmap) > 0.5) return;
  const [flat, colour] = [new Uint8Array(bytes.length), [...label(), 255]];
  for (let at = 0; at < bytes.length; at += 4) if (bytes[at + 3] > 127) flat.set(colour, at);
  const [x, y, right, bottom] = box;
  labelsOf(bitmap)
    .open(null, IDENTITY)
    .writePixels(flat, right - x, bottom - y, x, y);
}
