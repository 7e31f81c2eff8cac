// Affine transforms, as the six numbers of `ctx.transform`. They are never changed in place.

/** @typedef {readonly number[]} Matrix */
/** @typedef {readonly number[]} Box Left, top, right, bottom. */

/** @type {Matrix} */
export const IDENTITY = [1, 0, 0, 1, 0, 0];

/** @type {(m: Matrix, n: Matrix) => Matrix} */
export const multiply = (m, n) => [
  m[0] * n[0] + m[2] * n[1],
  m[1] * n[0] + m[3] * n[1],
  m[0] * n[2] + m[2] * n[3],
  m[1] * n[2] + m[3] * n[3],
  m[0] * n[4] + m[2] * n[5] + m[4],
  m[1] * n[4] + m[3] * n[5] + m[5],
];

/** @type {(x: number, y: number) => Matrix} */
export const translation = (x, y) => [1, 0, 0, 1, x, y];

/** @type {(x: number, y: number) => Matrix} */
export const scaling = (x, y) => [x, 0, 0, y, 0, 0];

/** @param {number} angle @returns {Matrix} */
export function rotation(angle) {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return [cos, sin, -sin, cos, 0, 0];
}

/** @param {Matrix} m */
export function isInvertible(m) {
  const determinant = m[0] * m[3] - m[1] * m[2];
  return determinant !== 0 && Number.isFinite(determinant);
}

/** @param {Matrix} m @returns {Matrix} */
export function invert([a, b, c, d, e, f]) {
  const determinant = a * d - b * c;
  return [d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value / determinant);
}

/** @type {(m: Matrix, x: number, y: number) => [number, number]} */
export const mapPoint = (m, x, y) => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];

/** @param {Matrix} m @param {Box} box @returns {Box} */
export function mapBox(m, box) {
  const [x, y] = mapPoint(m, (box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
  const width = (box[2] - box[0]) / 2;
  const height = (box[3] - box[1]) / 2;
  const across = Math.abs(m[0] * width) + Math.abs(m[2] * height);
  const down = Math.abs(m[1] * width) + Math.abs(m[3] * height);
  return [x - across, y - down, x + across, y + down];
}

/** @type {(box: Box, by: number) => Box} */
export const grow = (box, by) => [box[0] - by, box[1] - by, box[2] + by, box[3] + by];

/** @type {(x: number, y: number, width: number, height: number) => Box} */
export const boxOf = (x, y, width, height) => [
  Math.min(x, x + width),
  Math.min(y, y + height),
  Math.max(x, x + width),
  Math.max(y, y + height),
];

/** @param {Matrix} m */
export const toSkia = (m) => [m[0], m[2], m[4], m[1], m[3], m[5], 0, 0, 1];
