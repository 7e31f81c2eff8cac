// SVG path data. As in a browser, everything before the first mistake is kept.

import { skia } from "./host.js";
import { IDENTITY } from "./matrix.js";
import { Outline } from "./outline.js";
import { quote, warn } from "./report.js";

/** What each command takes: x and y (moved by a relative command), a number, or a flag.
 * @type {Record<string, string>} */
const ARGUMENTS = {
  m: "xy",
  l: "xy",
  h: "x",
  v: "y",
  c: "xyxyxy",
  s: "xyxy",
  q: "xyxy",
  t: "xy",
  a: "nnnffxy",
  z: "",
};
const COMMAND = /\s*([mlhvcsqtaz])/iy;
const NUMBER = /\s*([+-]?(?:\d*\.\d+|\d+(?![\d.]))(?:e[+-]?\d+)?)\s*,?/iy;
const FLAG = /\s*([01])\s*,?/y;

/** @param {Outline} outline @param {number[]} args */
function addArc(outline, [rx, ry, tilt, large, clockwise, x, y]) {
  const path = new skia.PathBuilder()
    .moveTo(outline.x, outline.y)
    .arcToRotated(rx, ry, tilt, !large, !clockwise, x, y)
    .detachAndDelete();
  outline.append(path.toCmds().subarray(3), IDENTITY);
  path.delete();
}

/** @param {string} text */
export function parsePath(text) {
  const outline = new Outline();
  let position = 0;
  let command = "";
  let previous = "";
  let control = [0, 0];

  const take = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) position = pattern.lastIndex;
    return match?.[1];
  };
  /** The mirror image of the last control point, if the last command was one of these. */
  const mirrored = (/** @type {string} */ kinds) =>
    kinds.includes(previous)
      ? [2 * outline.x - control[0], 2 * outline.y - control[1]]
      : [outline.x, outline.y];

  for (const end = text.trimEnd().length; position < end;) {
    const start = position;
    const written = take(COMMAND);
    command = written ?? (command === "M" ? "L" : command === "m" ? "l" : command);
    const kind = command.toLowerCase();
    const args = [];
    for (const role of ARGUMENTS[kind] ?? "") {
      const origin = command !== kind ? 0 : role === "x" ? outline.x : role === "y" ? outline.y : 0;
      args.push(origin + Number(take(role === "f" ? FLAG : NUMBER)));
    }
    if (position === start || !args.every(Number.isFinite) || (outline.isEmpty && kind !== "m")) {
      warn(`Path2D stopped reading at ${quote(text.slice(start).trim())}.`);
      break;
    }
    if (kind === "s") args.unshift(...mirrored("cs"));
    if (kind === "t") args.unshift(...mirrored("qt"));
    if (kind === "h") args.push(outline.y);
    if (kind === "v") args.unshift(outline.x);

    if (kind === "z") outline.close();
    else if (kind === "a") addArc(outline, args);
    else if (kind === "m") outline.moveTo(args[0], args[1]);
    else if (args.length === 2) outline.lineTo(args[0], args[1]);
    else if (args.length === 4) outline.quadTo(args[0], args[1], args[2], args[3]);
    else outline.cubicTo(args[0], args[1], args[2], args[3], args[4], args[5]);
    control = args.slice(-4, -2);
    previous = kind;
  }
  return outline;
}
