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

export function forgetTrace() {
  trace.calls = trace.rows.count = trace.stacks.length = 0;
  stackIds.clear();
}

function stackId() {
  const sites = callSites();
  let key = "";
  for (const site of sites) key += `${site.getPosition()},`;
  let id = stackIds.get(key);
  if (id === undefined) {
    id = trace.stacks.push(sites.map((site) => [site.getLineNumber(), site.getColumnNumber()])) - 1;
    stackIds.set(key, id);
  }
  return id;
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
    const [a, b, c, d] = call.matrix ?? IDENTITY;
    const scales = [Math.hypot(a, b), Math.hypot(c, d)];
    const row = [operation, canvas, source, segments, stackId(), ...box, ...colour, ...scales];
    const at = trace.rows.add();
    trace.rows.numbers.set(row, at);
  }
  trace.calls++;
}
