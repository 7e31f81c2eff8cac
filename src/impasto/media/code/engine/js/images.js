// Copying between canvases, and reading and writing their pixels.

import { Interface, toFinite } from "./bindings.js";
import { Bitmap, checkSize } from "./bitmap.js";
import { Brush } from "./brush.js";
import { unloadedImages } from "./forbidden.js";
import { skia } from "./host.js";
import { labelPixels, labels } from "./labels.js";
import { addCopy, addPixels, marks, surfaceOf } from "./marks.js";
import { IDENTITY, boxOf, mapBox } from "./matrix.js";
import { paint } from "./painter.js";
import { DOMException, quote, unsupported, warn } from "./report.js";
import { createPattern } from "./styles.js";
import { Operation, record } from "./trace.js";

/** @typedef {import("./context.js").Context} Context */
/** @typedef {import("./matrix.js").Box} Box */
/** @typedef {{ data: Uint8ClampedArray, width: number, height: number }} Pixels */

/** @type {WeakMap<object, Bitmap>} Whatever the program may hand to drawImage. */
export const imageSources = new WeakMap();
const imageBrush = new Brush(false);

/** @param {any} source */
function bitmapOf(source) {
  const bitmap = imageSources.get(source);
  if (!bitmap) throw new TypeError("The image must be a canvas or an ImageBitmap.");
  if (bitmap.isEmpty) throw new DOMException("The image has no pixels.", "InvalidStateError");
  return bitmap;
}

/** @param {unknown[]} args */
function integers(...args) {
  const numbers = args.map((arg) => Math.trunc(Number(arg)));
  if (numbers.every((n) => Math.abs(n) < 2 ** 31)) return numbers;
  throw new TypeError("Image data needs finite positions and sizes.");
}

/** @param {number} width @param {number} height */
function checkArea(width, height) {
  if (!(width > 0 && height > 0)) {
    throw new DOMException("Image data needs a width and a height.", "IndexSizeError");
  }
  checkSize(width, height);
}

/** @param {any} settings */
export function checkColourSpace(settings) {
  if (settings !== undefined && Object(settings) !== settings && settings !== null) {
    throw new TypeError("The settings must be an object.");
  }
  const space = String(settings?.colorSpace ?? "srgb");
  if (/^(srgb-linear|display-p3|rec2100)/.test(space)) {
    throw unsupported(`The canvas colour space ${space}`);
  }
  if (space !== "srgb") throw new TypeError(`${quote(space)} is not a colour space.`);
}

/** @param {number} width @param {number} height @returns {Pixels} */
function blankPixels(width, height) {
  checkArea(width, height);
  return { data: new Uint8ClampedArray(width * height * 4), width, height };
}

/** @param {Uint8ClampedArray} data @param {number} width @param {number} [height] */
function pixelsFrom(data, width, height) {
  if (data.length === 0 || data.length % 4 !== 0) {
    throw new DOMException("The data needs four bytes for each pixel.", "InvalidStateError");
  }
  const rows = data.length / 4 / width;
  if (!Number.isInteger(rows) || rows !== (height ?? rows)) {
    throw new DOMException("The data's length does not match the size.", "IndexSizeError");
  }
  checkSize(width, rows);
  return { data, width, height: rows };
}

/** @type {Interface<Pixels>} */
export const ImageData = new Interface("ImageData", (_, ...args) => {
  if (args.length < 2)
    throw new TypeError("ImageData needs a width and a height, or data and a width.");
  const [first, second, third, fourth] = args;
  if (first instanceof Uint8ClampedArray) {
    checkColourSpace(fourth);
    return pixelsFrom(first, second >>> 0, third === undefined ? undefined : third >>> 0);
  }
  if (args.length > 3) throw new TypeError("The data must be a Uint8ClampedArray.");
  checkColourSpace(third);
  const [width, height] = [first >>> 0, second >>> 0];
  // A negative side has wrapped round, and no browser could hold so many pixels.
  if (width * height * 4 >= 2 ** 31) {
    throw new DOMException("The size of the image data is out of range.", "IndexSizeError");
  }
  return blankPixels(width, height);
});
ImageData.properties({
  data: { get: ({ data }) => data },
  width: { get: ({ width }) => width },
  height: { get: ({ height }) => height },
  colorSpace: { get: () => "srgb" },
});

/** @type {Interface<Bitmap>} */
export const ImageBitmap = new Interface("ImageBitmap");
ImageBitmap.properties({
  width: { get: ({ width }) => width },
  height: { get: ({ height }) => height },
});
ImageBitmap.methods({ close: (bitmap) => bitmap.resize(0, 0) });

/** @param {unknown} source A canvas, an ImageBitmap or an ImageData. */
export function toImageBitmap(source) {
  const pixels = ImageData.find(source);
  const { width, height } = pixels ?? bitmapOf(source);
  const copy = new Bitmap(width, height);
  const box = [0, 0, width, height];
  if (pixels) writePixels(copy, pixels, 0, 0, box, true);
  else {
    const from = bitmapOf(source);
    record(() => ({
      operation: Operation.drawImage,
      canvas: copy.id,
      source: from.id,
      box,
      indirect: true,
    }));
    if (marks.enabled) addCopy(surfaceOf(from), copy, IDENTITY);
    copy.open(null, IDENTITY).drawImage(from.image(), 0, 0, null);
  }
  const shell = ImageBitmap.wrap(copy);
  imageSources.set(shell, copy);
  return shell;
}

/** @param {Box} box @param {{ width: number, height: number }} size */
const within = (box, { width, height }) => [
  Math.max(box[0], 0),
  Math.max(box[1], 0),
  Math.min(box[2], width),
  Math.min(box[3], height),
];

/** @type {(bitmap: Bitmap, pixels: Pixels, x: number, y: number, dirty: Box, indirect?: boolean) => void} */
function writePixels(bitmap, pixels, x, y, dirty, indirect = false) {
  const [left, top, right, bottom] = within(dirty, pixels);
  const [width, height] = [right - left, bottom - top];
  if (width <= 0 || height <= 0) return;
  const box = boxOf(x + left, y + top, width, height);
  record(() => ({ operation: Operation.putImageData, canvas: bitmap.id, box, indirect }));
  const part = new Uint8Array(width * height * 4);
  for (let row = 0; row < height; row++) {
    const start = ((top + row) * pixels.width + left) * 4;
    part.set(pixels.data.subarray(start, start + width * 4), row * width * 4);
  }
  if (bitmap.opaque) for (let i = 3; i < part.length; i += 4) part[i] = 255;
  addPixels(bitmap, part, box);
  if (labels.enabled) labelPixels(bitmap, part, box);
  bitmap.open(null, IDENTITY).writePixels(part, width, height, box[0], box[1]);
}

/** @type {(context: Context, bitmap: Bitmap, from: number[], to: number[]) => void} */
function copy(context, bitmap, from, to) {
  const { matrix, imageSmoothingEnabled: smooth, imageSmoothingQuality: quality } = context.state;
  const [left, top, right, bottom] = mapBox(matrix, to);
  const upright = (matrix[1] === 0 && matrix[2] === 0) || (matrix[0] === 0 && matrix[3] === 0);
  const enlarges = right - left > from[2] - from[0] && bottom - top > from[3] - from[1];
  const filter = smooth ? skia.FilterMode.Linear : skia.FilterMode.Nearest;
  const mipmaps = smooth && quality !== "low" ? skia.MipmapMode.Linear : skia.MipmapMode.None;
  const [x, y] = [0, 1].map((i) => (to[i + 2] - to[i]) / (from[i + 2] - from[i]));
  // A handle of our own, since a canvas may be drawn onto itself.
  const image = /** @type {any} */ (bitmap.image()).clone();
  imageBrush.paint.setAntiAlias(!upright || right - left < 1 || bottom - top < 1);
  paint(context, {
    operation: Operation.drawImage,
    brush: imageBrush,
    copied: { bitmap, part: from, matrix: [x, 0, 0, y, to[0] - from[0] * x, to[1] - from[1] * y] },
    bounds: () => to,
    draw: (canvas, ink) =>
      smooth && quality === "high" && enlarges
        ? canvas.drawImageRectCubic(image, from, to, 1 / 3, 1 / 3, ink)
        : canvas.drawImageRectOptions(image, from, to, filter, mipmaps, ink),
  });
  image.delete();
}

/** @type {Record<string, (context: Context, ...args: any[]) => unknown>} */
export const imageMethods = {
  drawImage(context, source, ...args) {
    if (![2, 4, 8].includes(args.length))
      throw new TypeError("drawImage takes 3, 5 or 9 arguments.");
    const finite = toFinite("drawImage", args);
    if (unloadedImages.has(source)) return warn("drawImage did nothing: the image has no picture.");
    const bitmap = bitmapOf(source);
    const [sx, sy, sw, sh] =
      args.length === 8 ? args.splice(0, 4) : [0, 0, bitmap.width, bitmap.height];
    const [dx, dy, dw = sw, dh = sh] = args;
    const [asked, place] = [boxOf(sx, sy, sw, sh), boxOf(dx, dy, dw, dh)];
    const from = within(asked, bitmap);
    if (!finite || from[0] >= from[2] || from[1] >= from[3] || dw === 0 || dh === 0) return;
    const scale = [Math.abs(dw / sw), Math.abs(dh / sh)];
    const to = from.map((edge, i) => place[i % 2] + (edge - asked[i % 2]) * scale[i % 2]);
    copy(context, bitmap, from, to);
  },
  createPattern: (_, source, repetition) =>
    unloadedImages.has(source) ? null : createPattern(bitmapOf(source), repetition),
  createImageData(_, widthOrData, down = undefined, settings = undefined) {
    checkColourSpace(settings);
    const like = ImageData.find(widthOrData);
    const [width, height] = like ? [like.width, like.height] : integers(widthOrData, down);
    return ImageData.wrap(blankPixels(Math.abs(width), Math.abs(height)));
  },
  getImageData({ bitmap }, left, top, across, down, settings = undefined) {
    checkColourSpace(settings);
    const [x, y, w, h] = integers(left, top, across, down);
    const [width, height] = [Math.abs(w), Math.abs(h)];
    checkArea(width, height);
    const data = bitmap.read(Math.min(x, x + w), Math.min(y, y + h), width, height);
    return ImageData.wrap({ data, width, height });
  },
  putImageData({ bitmap }, image, left, top, ...dirty) {
    const pixels = ImageData.unwrap(image);
    if (dirty.length > 0 && dirty.length < 4)
      throw new TypeError("putImageData takes 3 or 7 arguments.");
    const [x, y, dx = 0, dy = 0, w = pixels.width, h = pixels.height] = integers(
      left,
      top,
      ...dirty,
    );
    writePixels(bitmap, pixels, x, y, boxOf(dx, dy, w, h));
  },
};
