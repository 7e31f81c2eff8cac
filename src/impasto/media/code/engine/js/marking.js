// Turning one painting call into marks, each with a box and a single colour.

import { Kind, addCopy, addMark, meanColour, surfaceOf } from "./marks.js";
import { boxOf, grow, invert, mapBox, mapPoint, multiply } from "./matrix.js";
import { Shading } from "./styles.js";

/** @typedef {import("./matrix.js").Box} Box */
/** @typedef {import("./colour.js").Colour} Colour */
/** @typedef {import("./bitmap.js").Bitmap} Bitmap */
/** @typedef {import("./styles.js").Ramp} Ramp */

/** A copy of no more pixels than this is a stamp, which counts as a mark of its mean colour. */
const STAMP_PIXELS = 128 * 128;
/** A linear gradient with this many stops gives a mark for each. */
const MANY_STOPS = 6;

/** @type {(a: Box, b: Box) => Box} */
const overlap = (a, b) => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];

/** @type {(clip: import("./bitmap.js").Clip) => Box} */
function clipBox(clip) {
  if (!clip.box) {
    const own = [Infinity, Infinity, -Infinity, -Infinity];
    clip.outline.eachSubpath((box) => {
      for (const i of [0, 1]) own[i] = Math.min(own[i], box[i]);
      for (const i of [2, 3]) own[i] = Math.max(own[i], box[i]);
    });
    clip.box = clip.parent ? overlap(own, clipBox(clip.parent)) : own;
  }
  return clip.box;
}

/** @type {WeakMap<object, Map<string, Colour>>} By the image of a bitmap, then by the part. */
const stampColours = new WeakMap();

/** @param {Bitmap} bitmap @param {Box} part */
function stampColour(bitmap, part) {
  const [left, top] = [Math.floor(part[0]), Math.floor(part[1])];
  const [width, height] = [Math.ceil(part[2]) - left, Math.ceil(part[3]) - top];
  if (width * height > STAMP_PIXELS) return undefined;
  const known = stampColours.get(bitmap.image()) ?? new Map();
  stampColours.set(bitmap.image(), known);
  const key = `${left} ${top} ${width} ${height}`;
  if (!known.has(key)) {
    known.set(key, meanColour(bitmap.read(left, top, width, height), width, [0, 0, width, height]));
  }
  return known.get(key);
}

/** @type {(stops: Ramp["stops"], offset: number) => Colour} */
function colourAt(stops, offset) {
  const next = stops.findIndex((stop) => stop.offset > offset);
  if (next <= 0) return stops[next === 0 ? 0 : stops.length - 1].colour;
  const [from, to] = [stops[next - 1], stops[next]];
  const share = (offset - from.offset) / (to.offset - from.offset);
  return from.colour.map((value, i) => value + (to.colour[i] - value) * share);
}

/**
 * Cut a box into one slice for each stop of a linear gradient.
 * @param {Ramp} ramp @param {import("./matrix.js").Matrix} matrix @param {Box} box
 * @param {(box: Box, colour: Colour) => void} add
 */
function eachStop({ stops, line = [] }, matrix, box, add) {
  const [from, to] = [mapPoint(matrix, line[0], line[1]), mapPoint(matrix, line[2], line[3])];
  const axis = Math.abs(to[0] - from[0]) >= Math.abs(to[1] - from[1]) ? 0 : 1;
  stops.forEach(({ offset, colour }, i) => {
    const [start, end] = [stops[i - 1], stops[i + 1]].map(
      (other) => from[axis] + ((to[axis] - from[axis]) * (offset + (other?.offset ?? offset))) / 2,
    );
    const slice = axis
      ? boxOf(box[0], start, box[2] - box[0], end - start)
      : boxOf(start, box[1], end - start, box[3] - box[1]);
    add(overlap(slice, box), colour);
  });
}

/**
 * @param {import("./context.js").Context} context
 * @param {import("./painter.js").Mark} call
 * @param {import("./state.js").Style} style
 * @param {boolean} shadowed
 */
export function addMarks({ bitmap, state }, call, style, shadowed) {
  const { matrix, globalAlpha } = state;
  const kind = call.brush.strokes ? Kind.stroke : Kind.fill;
  const shading = style instanceof Shading ? style : undefined;
  let plain = style instanceof Shading ? undefined : style;
  if (call.copied) {
    addCopy(surfaceOf(call.copied.bitmap), bitmap, multiply(matrix, call.copied.matrix));
    plain = stampColour(call.copied.bitmap, call.copied.part);
  } else if (shading?.tile) {
    addCopy(shading.tile.surface, bitmap, multiply(matrix, shading.tile.matrix));
  }
  const ramp = shading?.ramp?.stops.length ? shading.ramp : undefined;
  ramp?.stops.sort((a, b) => a.offset - b.offset);
  const clipped = (/** @type {Box} */ box) =>
    state.clip ? overlap(box, clipBox(state.clip)) : box;

  const add = (/** @type {Box} */ bounds) => {
    const whole = mapBox(matrix, call.brush.strokes ? grow(bounds, state.lineWidth / 2) : bounds);
    const box = clipped(whole);
    if (shadowed) {
      const moved = whole.map(
        (edge, i) => edge + (i % 2 ? state.shadowOffsetY : state.shadowOffsetX),
      );
      addMark(bitmap, kind, clipped(moved), state.shadowColor, globalAlpha);
    }
    if (plain) addMark(bitmap, kind, box, plain, globalAlpha);
    else if (ramp?.line && ramp.stops.length >= MANY_STOPS) {
      eachStop(ramp, matrix, box, (slice, colour) =>
        addMark(bitmap, Kind.stop, slice, colour, globalAlpha),
      );
    } else if (ramp) {
      const centre = mapPoint(invert(matrix), (box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
      addMark(bitmap, kind, box, colourAt(ramp.stops, ramp.offsetAt(...centre)), globalAlpha);
    }
  };
  if (call.outline) call.outline.eachSubpath(add);
  else add(call.bounds());
}
