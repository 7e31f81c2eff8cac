// Filling, stroking, clipping and hit tests.

import { fillBrush, strokeBrush } from "./brush.js";
import { skia } from "./host.js";
import { boxOf, invert, isInvertible, mapBox, mapPoint } from "./matrix.js";
import { paint } from "./painter.js";
import { Path2D } from "./path.js";
import { quote } from "./report.js";
import { CAPS, JOINS } from "./state.js";
import { Operation, record } from "./trace.js";

/** @typedef {import("./context.js").Context} Context */
/** @typedef {import("./outline.js").Outline} Outline */
/** @typedef {import("./brush.js").Brush} Brush */

const eraser = new skia.Paint();

/** @param {unknown} rule */
function isEvenOdd(rule = "nonzero") {
  if (rule === "nonzero" || rule === "evenodd") return rule === "evenodd";
  throw new TypeError(`${quote(rule)} is neither a Path2D nor a fill rule.`);
}

/** Take a leading Path2D off the arguments, or else use the context's own path. */
function takeOutline(/** @type {Context} */ context, /** @type {unknown[]} */ args) {
  const given = Path2D.find(args[0]);
  if (given) args.shift();
  return (given ?? context).outline;
}

/** @param {Context} context @param {Brush} brush @param {Outline} outline */
function paintOutline(context, brush, outline, evenOdd = false) {
  if (outline.isEmpty) return;
  const path = outline.toSkia(evenOdd);
  paint(context, {
    operation: brush.strokes ? Operation.stroke : Operation.fill,
    brush,
    segments: outline.segments,
    bounds: () => [...path.computeTightBounds()],
    draw: (canvas, ink) => canvas.drawPath(path, ink),
  });
  path.delete();
}

/** @param {Context} context @param {Brush} brush @param {import("./matrix.js").Box} box */
function paintRect(context, brush, box) {
  const [left, top, right, bottom] = box;
  const isLine = brush.strokes && (left === right) !== (top === bottom);
  paint(context, {
    operation: brush.strokes ? Operation.strokeRect : Operation.fillRect,
    brush,
    bounds: () => box,
    draw(canvas, ink) {
      if (!isLine) return canvas.drawRect4f(left, top, right, bottom, ink);
      const line = new skia.PathBuilder().moveTo(left, top).lineTo(right, bottom);
      line.close();
      const path = line.detachAndDelete();
      canvas.drawPath(path, ink);
      path.delete();
    },
  });
}

/** @type {Record<string, (context: Context, ...area: number[]) => void>} */
export const rectMethods = {
  fillRect: (context, x, y, w, h) => paintRect(context, fillBrush, boxOf(x, y, w, h)),
  strokeRect(context, x, y, w, h) {
    if (w !== 0 || h !== 0) paintRect(context, strokeBrush, boxOf(x, y, w, h));
  },
  clearRect({ bitmap, state }, x, y, w, h) {
    const box = boxOf(x, y, w, h);
    const operation = Operation.clearRect;
    record(() => ({ operation, canvas: bitmap.id, box: mapBox(state.matrix, box) }));
    eraser.setBlendMode(bitmap.opaque ? skia.BlendMode.Src : skia.BlendMode.Clear);
    bitmap.open(state.clip, state.matrix).drawRect([...box], eraser);
  },
};

/** Say whether a path covers a point of the canvas, and delete the path.
 * @param {Context} context @param {import("canvaskit-wasm").Path | null} path @param {number[]} point */
function hits({ state }, path, [x, y]) {
  const hit = isInvertible(state.matrix) && path?.contains(...mapPoint(invert(state.matrix), x, y));
  path?.delete();
  return Boolean(hit);
}

/** @param {import("./state.js").State} state @param {Outline} outline */
function strokedPath(state, outline) {
  const whole = outline.toSkia();
  const [on, off] = state.lineDash;
  const dashed = on + off > 0 ? whole.makeDashed(on, off, state.lineDashOffset) : null;
  const stroked = (dashed ?? whole).makeStroked({
    width: state.lineWidth,
    miter_limit: state.miterLimit,
    cap: CAPS[state.lineCap],
    join: JOINS[state.lineJoin],
  });
  dashed?.delete();
  whole.delete();
  return stroked;
}

/** @type {Record<string, (context: Context, ...args: any[]) => unknown>} */
export const shapeMethods = {
  fill(context, ...args) {
    const outline = takeOutline(context, args);
    paintOutline(context, fillBrush, outline, isEvenOdd(args[0]));
  },
  stroke(context, ...args) {
    paintOutline(
      context,
      strokeBrush,
      (args.length > 0 ? Path2D.unwrap(args[0]) : context).outline,
    );
  },
  clip(context, ...args) {
    const { state } = context;
    const outline = takeOutline(context, args).transformed(state.matrix);
    const depth = (state.clip?.depth ?? 0) + 1;
    state.clip = { outline, evenOdd: isEvenOdd(args[0]), parent: state.clip, depth };
  },
  isPointInPath(context, ...args) {
    const outline = takeOutline(context, args);
    const point = [+args[0], +args[1]];
    return hits(context, outline.toSkia(isEvenOdd(args[2])), point);
  },
  isPointInStroke(context, ...args) {
    const outline = takeOutline(context, args);
    const point = [+args[0], +args[1]];
    return hits(context, strokedPath(context.state, outline), point);
  },
};
