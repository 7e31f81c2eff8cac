// A record of every painting call, with the program's stack at that moment.

import { limits } from "./host.js";
import { IDENTITY } from "./matrix.js";
import { violation } from "./report.js";
import { Rows } from "./rows.js";
import { callSites } from "./stack.js";

/** In the order of `OPERATIONS` in result.py. */
export const Operation = {
  fill: 0,
  stroke: 1,
  fillRect: 2,
  strokeRect: 3,
  clearRect: 4,
  fillText: 5,
  strokeText: 6,
  drawImage: 7,
  putImageData: 8,
};

const NO_COLOUR = [NaN, NaN, NaN, NaN];

export const trace = {
  enabled: false,
  calls: 0,
  rows: new Rows(15),
  /** @type {number[][][]} */
  stacks: [],
};

/** @type {Map<string, number>} */
const stackIds = new Map();

/** @param {import("./stack.js").CallSite[]} sites */
function stackId(sites) {
  let key = "";
  for (const site of sites) key += `${site.getPosition()},`;
  let id = stackIds.get(key);
  if (id === undefined) {
    id = trace.stacks.push(sites.map((site) => [site.getLineNumber(), site.getColumnNumber()])) - 1;
    stackIds.set(key, id);
  }
  return id;
}

let callerStack = 0;

/**
 * Note from where the program called a painting method. V8 is slow to describe each frame, so this
 * is done before the engine adds its own.
 * @param {Function} method
 */
export function noteCaller(method) {
  callerStack = stackId(callSites(method));
}

/**
 * @typedef {object} Call
 * @property {number} operation
 * @property {number} canvas
 * @property {import("./matrix.js").Box} box
 * @property {readonly number[]} [colour]
 * @property {number} [source]
 * @property {number} [segments]
 * @property {readonly number[]} [matrix]
 * @property {boolean} [indirect] True if it is not what the program called, as when it resizes.
 */

/** Count a call before it paints, and keep it if tracing. @param {() => Call} describe */
export function record(describe) {
  if (trace.calls >= limits.painting_calls) {
    const most = limits.painting_calls.toLocaleString("en");
    throw violation("completes", `The program makes more than ${most} painting calls.`);
  }
  if (trace.enabled) {
    const call = describe();
    const { operation, canvas, box, colour = NO_COLOUR, source = -1, segments = 0 } = call;
    const m = call.matrix ?? IDENTITY;
    const at = trace.rows.add();
    const { numbers } = trace.rows;
    numbers[at] = operation;
    numbers[at + 1] = canvas;
    numbers[at + 2] = source;
    numbers[at + 3] = segments;
    numbers[at + 4] = call.indirect ? stackId(callSites()) : callerStack;
    for (let i = 0; i < 4; i++) numbers[at + 5 + i] = box[i];
    for (let i = 0; i < 4; i++) numbers[at + 9 + i] = colour[i];
    numbers[at + 13] = Math.hypot(m[0], m[1]);
    numbers[at + 14] = Math.hypot(m[2], m[3]);
  }
  trace.calls++;
}
