// Where each colour was put: what `no-replay` reads. Recording changes no pixel.
// Unlike the trace, it looks inside a call, at each subpath, gradient stop and block of pixels.

import { Rows } from "./rows.js";

/** @typedef {import("./matrix.js").Box} Box */
/** @typedef {import("./colour.js").Colour} Colour */
/** @typedef {import("./bitmap.js").Bitmap} Bitmap */

/** In the order of `Kind` in impasto.snapshots. */
export const Kind = { fill: 0, stroke: 1, stop: 2, pixel: 3 };

const MAX_MARKS = 2 ** 20;
const MAX_PLACEMENTS = 4;
/** Image data is averaged down to this many blocks along its longer side. */
const BLOCKS = 128;

/**
 * @typedef {object} Surface A bitmap, from one resizing to the next.
 * @property {number} id
 * @property {number[]} size
 * @property {{ onto: number, matrix: readonly number[] }[]} copies
 */

export const marks = {
  enabled: false,
  /** Surface, kind, left, top, right, bottom, red, green, blue, alpha. */
  rows: new Rows(10),
  /** @type {Surface[]} */
  surfaces: [],
};

export function forgetMarks() {
  marks.rows.count = marks.surfaces.length = 0;
}

/** @param {Bitmap} bitmap */
export function surfaceOf(bitmap) {
  if (!bitmap.surface) {
    const size = [bitmap.width, bitmap.height];
    marks.surfaces.push((bitmap.surface = { id: marks.surfaces.length, size, copies: [] }));
  }
  return bitmap.surface;
}

/** @type {(bitmap: Bitmap, kind: number, box: Box, colour: Colour, opacity: number) => void} */
export function addMark(bitmap, kind, box, colour, opacity) {
  const alpha = colour[3] * opacity;
  const shows = box[2] > 0 && box[3] > 0 && box[0] < bitmap.width && box[1] < bitmap.height;
  if (!(shows && alpha > 0 && box[2] > box[0] && box[3] > box[1])) return;
  if (marks.rows.count >= MAX_MARKS) return;
  const { id } = surfaceOf(bitmap);
  const at = marks.rows.add();
  const { numbers } = marks.rows;
  numbers[at] = id;
  numbers[at + 1] = kind;
  for (let i = 0; i < 4; i++) numbers[at + 2 + i] = box[i];
  for (let i = 0; i < 3; i++) numbers[at + 6 + i] = colour[i];
  numbers[at + 9] = alpha;
}

/** Note that one surface is shown on another. @type {(from: Surface, onto: Bitmap, matrix: readonly number[]) => void} */
export function addCopy({ copies }, onto, matrix) {
  const { id } = surfaceOf(onto);
  const isKnown = copies.some(
    (copy) => copy.onto === id && copy.matrix.every((value, i) => value === matrix[i]),
  );
  if (!isKnown && copies.length < MAX_PLACEMENTS) copies.push({ onto: id, matrix });
}

/**
 * The mean of part of some RGBA bytes, weighted by alpha.
 * @type {(bytes: ArrayLike<number>, width: number, part: Box) => Colour}
 */
export function meanColour(bytes, width, [left, top, right, bottom]) {
  let [red, green, blue, weight] = [0, 0, 0, 0];
  for (let y = top; y < bottom; y++) {
    for (let at = (y * width + left) * 4; at < (y * width + right) * 4; at += 4) {
      const alpha = bytes[at + 3];
      red += bytes[at] * alpha;
      green += bytes[at + 1] * alpha;
      blue += bytes[at + 2] * alpha;
      weight += alpha;
    }
  }
  const full = 255 * (right - left) * (bottom - top);
  return [red / weight, green / weight, blue / weight, weight / full];
}

/** @type {(bitmap: Bitmap, bytes: Uint8Array, box: Box) => void} */
export function addPixels(bitmap, bytes, [x, y, right, bottom]) {
  if (!marks.enabled || marks.rows.count >= MAX_MARKS) return;
  const [width, height] = [right - x, bottom - y];
  const side = Math.ceil(Math.max(width, height) / BLOCKS);
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      const block = [left, top, Math.min(left + side, width), Math.min(top + side, height)];
      const box = [x + left, y + top, x + block[2], y + block[3]];
      addMark(bitmap, Kind.pixel, box, meanColour(bytes, width, block), 1);
    }
  }
}
