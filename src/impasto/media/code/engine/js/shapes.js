// Filling, stroking, clipping and hit tests.

import { fillBrush, strokeBrush } from "./brush.js";
import { clamp } from "./css.js";
import { skia } from "./host.js";
import { boxOf, invert, isInvertible, mapBox, mapPoint } from "./matrix.js";
import { addressOf, deletePath, drawPath, drawRect, tightBounds } from "./native.js";
import { Outline } from "./outline.js";
import { paint } from "./painter.js";
import { Path2D } from "./path.js";
import { quote } from "./report.js";
import { CAPS, JOINS } from "./state.js";
import { Operation, record } from "./trace.js";

/** @typedef {import("./context.js").Context} Context */
/** @typedef {import("./brush.js").Brush} Brush */

const MOST_PRECISION = 1e4;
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

/** @param {Context} context @param {number} operation @param {Outline} outline */
function paintOutline(context, operation, outline, evenOdd = false) {
  if (outline.isEmpty || (operation === Operation.stroke && outline.isPoint)) return;
  const path = outline.toNative(evenOdd);
  paint(context, {
    operation,
    brush: operation === Operation.fill ? fillBrush : strokeBrush,
    outline,
    bounds: () => tightBounds(path),
    draw: (canvas, ink) => drawPath(addressOf(canvas), path, addressOf(ink)),
  });
  deletePath(path);
}

/** @param {Context} context @param {Brush} brush @param {import("./matrix.js").Box} box */
function paintRect(context, brush, box) {
  paint(context, {
    operation: brush.strokes ? Operation.strokeRect : Operation.fillRect,
    brush,
    bounds: () => box,
    draw: (canvas, ink) =>
      drawRect(addressOf(canvas), box[0], box[1], box[2], box[3], addressOf(ink)),
  });
}

/** @type {Record<string, (context: Context, ...area: number[]) => void>} */
export const rectMethods = {
  fillRect: (context, x, y, w, h) => paintRect(context, fillBrush, boxOf(x, y, w, h)),
  strokeRect(context, x, y, w, h) {
    if (w !== 0 && h !== 0) paintRect(context, strokeBrush, boxOf(x, y, w, h));
    else if (w !== 0 || h !== 0) {
      const line = new Outline();
      line.moveTo(x, y);
      line.lineTo(x + w, y + h);
      line.close();
      paintOutline(context, Operation.strokeRect, line);
    }
  },
  clearRect({ bitmap, state }, x, y, w, h) {
    const box = boxOf(x, y, w, h);
    const operation = Operation.clearRect;
    record(() => ({ operation, canvas: bitmap.id, box: mapBox(state.matrix, box) }));
    eraser.setBlendMode(bitmap.opaque ? skia.BlendMode.Src : skia.BlendMode.Clear);
    bitmap.open(state.clip, state.matrix).drawRect([...box], eraser);
    bitmap.labels?.open(state.clip, state.matrix).drawRect([...box], eraser);
  },
};

/** @param {Outline} outline */
function wrappedPath(outline, evenOdd = false) {
  const path = /** @type {import("canvaskit-wasm").Path} */ (
    skia.Path.MakeFromCmds(outline.commands)
  );
  if (evenOdd) path.setFillType(skia.FillType.EvenOdd);
  return path;
}

/** Say whether a path covers a point of the canvas, and delete the path.
 * @param {Context} context @param {import("canvaskit-wasm").Path | null} path @param {number[]} point */
function hits({ state }, path, [x, y]) {
  const hit = isInvertible(state.matrix) && path?.contains(...mapPoint(invert(state.matrix), x, y));
  path?.delete();
  return Boolean(hit);
}

/** The dashes of a path, which is deleted. CanvasKit's own `makeDashed` takes only two lengths.
 * @param {import("./state.js").State} state @param {import("canvaskit-wasm").Path} path
 * @param {number} precision */
function dashed({ lineDash, lineDashOffset }, path, precision) {
  const period = lineDash.reduce((sum, length) => sum + length, 0);
  if (period === 0) return path;
  const dashes = new skia.PathBuilder();
  const contours = new skia.ContourMeasureIter(path, false, precision);
  for (let contour; (contour = contours.next()); contour.delete()) {
    let at = -(((lineDashOffset % period) + period) % period);
    for (let i = 0; at < contour.length(); i++) {
      const start = at;
      at += lineDash[i % lineDash.length];
      if (i % 2 === 1 || at < 0) continue;
      const dash = contour.getSegment(start, at, true);
      dashes.addPath(dash);
      dash.delete();
    }
  }
  contours.delete();
  path.delete();
  return dashes.detachAndDelete();
}

/** @param {import("./state.js").State} state @param {Outline} outline */
function strokedPath(state, outline) {
  // Curves are followed to within a fraction of the canvas's pixel, not of the path's unit.
  const [a, b, c, d] = state.matrix;
  const precision = clamp(Math.max(Math.hypot(a, b), Math.hypot(c, d)), 1, MOST_PRECISION);
  const line = dashed(state, wrappedPath(outline), precision);
  const stroked = line.makeStroked({
    precision,
    width: state.lineWidth,
    miter_limit: state.miterLimit,
    cap: CAPS[state.lineCap],
    join: JOINS[state.lineJoin],
  });
  line.delete();
  return stroked;
}

/** @type {Record<string, (context: Context, ...args: any[]) => unknown>} */
export const shapeMethods = {
  fill(context, first = undefined, second = undefined) {
    const given = Path2D.find(first);
    const evenOdd = isEvenOdd(given ? second : first);
    paintOutline(context, Operation.fill, (given ?? context).outline, evenOdd);
  },
  stroke(context, ...args) {
    paintOutline(
      context,
      Operation.stroke,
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
    return hits(context, wrappedPath(outline, isEvenOdd(args[2])), point);
  },
  isPointInStroke(context, ...args) {
    const outline = takeOutline(context, args);
    const point = [+args[0], +args[1]];
    return hits(context, strokedPath(context.state, outline), point);
  },
};
