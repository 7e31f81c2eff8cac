// Path2D, and the methods that it shares with a context.

import { Interface, toFinite } from "./bindings.js";
import { readMatrix } from "./geometry.js";
import { IDENTITY } from "./matrix.js";
import { parsePath } from "./path-string.js";
import { DOMException, violation } from "./report.js";

/** @typedef {{ outline: import("./outline.js").Outline }} HasOutline */

/** @param {string} method @param {number} radius */
function checkRadius(method, radius) {
  if (radius < 0) {
    throw new DOMException(`${method} was given the negative radius ${radius}.`, "IndexSizeError");
  }
}

/** Four corners, clockwise from the top left; null if one is not finite. @param {any} radii */
function readCorners(radii) {
  const list = typeof radii === "object" && radii?.[Symbol.iterator] ? [...radii] : [radii];
  if (list.length < 1 || list.length > 4) throw new RangeError("roundRect takes 1 to 4 radii.");
  const pairs = list.map((r) => (typeof r === "object" ? [r?.x ?? 0, r?.y ?? 0] : [r, r]));
  if (!pairs.every((pair) => toFinite("roundRect", pair))) return null;
  if (pairs.flat().some((r) => r < 0)) throw new RangeError("roundRect has a negative radius.");
  const [first, second = first, third = first, fourth = second] = pairs;
  return [first, second, third, fourth];
}

/** @type {(path: HasOutline, x: number, y: number, w: number, h: number, radii?: any) => void} */
function roundRect(path, x, y, width, height, radii = 0) {
  const corners = readCorners(radii);
  if (!corners) return;
  const { outline } = path;
  if (width === 0 || height === 0) return outline.rect(x, y, width, height);
  const [a, b, c, d] = corners;
  const across = Math.abs(width) / Math.max(a[0] + b[0], c[0] + d[0]);
  const down = Math.abs(height) / Math.max(a[1] + d[1], b[1] + c[1]);
  const fit = Math.min(1, across, down);
  const [sx, sy] = [fit * Math.sign(width), fit * Math.sign(height)];
  const [right, bottom] = [x + width, y + height];
  outline.moveTo(x + a[0] * sx, y);
  outline.lineTo(right - b[0] * sx, y);
  outline.conicTo(right, y, right, y + b[1] * sy, Math.SQRT1_2);
  outline.lineTo(right, bottom - c[1] * sy);
  outline.conicTo(right, bottom, right - c[0] * sx, bottom, Math.SQRT1_2);
  outline.lineTo(x + d[0] * sx, bottom);
  outline.conicTo(x, bottom, x, bottom - d[1] * sy, Math.SQRT1_2);
  outline.lineTo(x, y + a[1] * sy);
  outline.conicTo(x, y, x + a[0] * sx, y, Math.SQRT1_2);
  outline.close();
  outline.moveTo(x, y);
}

/** @type {Record<string, (path: HasOutline, ...args: number[]) => void>} */
export const pathMethods = {
  closePath: (path) => path.outline.closePath(),
  moveTo: (path, x, y) => path.outline.moveTo(x, y),
  lineTo: (path, x, y) => path.outline.lineTo(x, y),
  quadraticCurveTo: (path, cx, cy, x, y) => path.outline.quadTo(cx, cy, x, y),
  bezierCurveTo: (path, ax, ay, bx, by, x, y) => path.outline.cubicTo(ax, ay, bx, by, x, y),
  rect(path, x, y, width, height) {
    if (width === 0 && height === 0) path.outline.moveTo(x, y);
    else path.outline.rect(x, y, width, height);
  },
  roundRect,
  arcTo(path, x1, y1, x2, y2, radius) {
    checkRadius("arcTo", radius);
    path.outline.arcTo(x1, y1, x2, y2, radius);
  },
  arc(path, x, y, radius, start, end, anticlockwise = 0) {
    checkRadius("arc", radius);
    path.outline.ellipse(x, y, radius, radius, 0, start, end, Boolean(anticlockwise));
  },
  ellipse(path, x, y, rx, ry, tilt, start, end, anticlockwise = 0) {
    checkRadius("ellipse", Math.min(rx, ry));
    path.outline.ellipse(x, y, rx, ry, tilt, start, end, Boolean(anticlockwise));
  },
};

/** @type {Interface<HasOutline>} */
export const Path2D = new Interface("Path2D", (_, from = "") => {
  const other = Path2D.find(from);
  if (other) return { outline: other.outline.transformed(IDENTITY) };
  const text = String(from);
  if (/<svg/i.exec(text)) throw violation("no-svg", "Path2D was given an SVG document.");
  return { outline: parsePath(text) };
});

Path2D.numericMethods(pathMethods);
Path2D.methods({
  addPath(path, other, transform = undefined) {
    const matrix = readMatrix(transform);
    if (toFinite("addPath", [...matrix])) {
      path.outline.append(Path2D.unwrap(other).outline.commands, matrix);
    }
  },
});
