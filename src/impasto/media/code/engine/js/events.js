// The page's event loop. Nothing really waits: callbacks run in the order in which they fall due.

import { now } from "./chance.js";
import { limits } from "./host.js";
import { unhandledRejection, watch } from "./promises.js";
import { report, unsupported, violation } from "./report.js";
import { currentLine, lineOfError } from "./stack.js";

const FRAME = 1000 / 60;

/** @typedef {{ due: number, line: number | null, run: () => unknown, period?: number }} Task */

/** @type {Map<number, Task>} */
const tasks = new Map();
export const loop = { time: 0, made: 0, ran: 0, failed: false };

/** @param {() => unknown} run @param {number} [period] */
export function schedule(run, delay = 0, period = undefined) {
  tasks.set(++loop.made, { due: loop.time + delay, line: currentLine(), run, period });
  return loop.made;
}

/** The program threw, and nothing caught it. @param {any} error */
function fail(error) {
  loop.failed = true;
  let text = "The program threw a value that cannot be shown.";
  let line = null;
  try {
    line = lineOfError(error);
    text = String(error);
  } finally {
    uncaught(text, line);
  }
}

/** @param {string} text @param {number | null} line */
export function uncaught(text, line) {
  loop.failed = true;
  // The error of a violation, left uncaught, is no second fault.
  if (report.violations.some(({ message }) => text === `Error: ${message}`)) return;
  if (!report.fault) violation("completes", text, line);
}

/** Run the next callback, if there is one. Promises settle between calls. */
export function step() {
  let id = 0;
  let task;
  for (const [key, other] of tasks) if (!task || other.due < task.due) [id, task] = [key, other];
  if (loop.failed) return false;
  // A later callback may still handle a rejection, so only those that are left at the end count.
  if (!task) {
    const rejection = unhandledRejection();
    if (rejection) fail(rejection.error);
    return false;
  }
  if (++loop.ran > limits.callbacks) {
    const most = limits.callbacks.toLocaleString("en");
    violation(
      "completes",
      `Timers or animation frames were still running after ${most} callbacks.`,
      task.line,
    );
    return false;
  }
  loop.time = task.due;
  if (task.period === undefined) tasks.delete(id);
  else task.due += task.period;
  try {
    const { run } = task;
    watch(run());
  } catch (error) {
    fail(error);
  }
  return true;
}

/** @param {boolean} repeats */
const timer =
  (repeats) =>
  (/** @type {any} */ callback, delay = 0, /** @type {unknown[]} */ ...args) => {
    if (typeof callback === "string") throw unsupported("A timer with a string of code");
    const wait = Math.max(delay | 0, 1);
    return schedule(() => callback?.(...args), wait, repeats ? wait : undefined);
  };

/** @param {number} id */
const cancel = (id) => void tasks.delete(id);

export const timerGlobals = () => ({
  setTimeout: timer(false),
  setInterval: timer(true),
  requestAnimationFrame: (/** @type {(time: number) => unknown} */ callback) =>
    schedule(() => callback(now()), FRAME),
  queueMicrotask: (/** @type {() => unknown} */ callback) =>
    void Promise.resolve().then(() => callback()),
  clearTimeout: cancel,
  clearInterval: cancel,
  cancelAnimationFrame: cancel,
});
