// What the worker calls: `prepare`, `start`, then the program, `step` until it is false, and `finish`.

import { bitmaps, forgetBitmaps } from "./bitmap.js";
import { HTMLCanvasElement, OffscreenCanvas, createImageBitmap } from "./canvas.js";
import { chanceGlobals, vary } from "./chance.js";
import { Context2D } from "./context.js";
import { loop, step, timerGlobals, uncaught } from "./events.js";
import { forbiddenGlobals, program, trapHostNames } from "./forbidden.js";
import { DOMMatrix, DOMPoint } from "./geometry.js";
import { ImageBitmap, ImageData } from "./images.js";
import { labels, labelsOf } from "./labels.js";
import { lockDown } from "./lockdown.js";
import { forgetMarks, marks, surfaceOf } from "./marks.js";
import { attached, pageGlobals } from "./page.js";
import { Path2D } from "./path.js";
import { promiseGlobals, watch } from "./promises.js";
import { report, warn } from "./report.js";
import { installStackFormat } from "./stack.js";
import { CanvasGradient, CanvasPattern } from "./styles.js";
import { trace } from "./trace.js";
import { utilityGlobals } from "./utilities.js";

const INTERFACES = [
  ...[HTMLCanvasElement, OffscreenCanvas, Context2D, Path2D],
  ...[CanvasGradient, CanvasPattern, ImageData, ImageBitmap],
];

/** The size that was asked for. */
let [width, height] = [0, 0];

/** @param {import("./lockdown.js").Additions | null} additions */
function prepare(additions) {
  installStackFormat();
  Object.assign(globalThis, {
    ...Object.fromEntries(INTERFACES.map(({ name, Shell }) => [name, Shell])),
    OffscreenCanvasRenderingContext2D: Context2D.Shell,
    DOMMatrix,
    DOMMatrixReadOnly: DOMMatrix,
    DOMPoint,
    DOMPointReadOnly: DOMPoint,
    createImageBitmap,
    ...chanceGlobals(),
    ...timerGlobals(),
    ...promiseGlobals(),
    ...utilityGlobals(),
    ...forbiddenGlobals(),
  });
  trapHostNames();
  lockDown(additions);
}

/**
 * @param {{ source: string, width: number, height: number, variation: number,
 *   traced?: boolean, marked?: boolean, labelled?: boolean }} job
 */
function start(job) {
  ({ width, height } = job);
  program.source = job.source;
  trace.enabled = Boolean(job.traced);
  marks.enabled = Boolean(job.marked);
  labels.enabled = Boolean(job.labelled);
  vary(job.variation, () => loop.time);
  Object.assign(globalThis, pageGlobals(width, height));
}

/** Forget the warm-up. This is no defence: a realm that has run a user's program is dropped. */
function forget() {
  forgetBitmaps();
  forgetMarks();
  trace.calls = 0;
  attached.length = 0;
  Object.assign(loop, { time: 0, made: 0, ran: 0 });
  /^/.exec(""); // Clears `RegExp.lastMatch`.
}

/** The given canvas, unless the program left it alone and put its own on the page. */
const shownBitmap = () => attached.find(({ painted }) => painted) ?? attached[0];

/** RGBA bytes of the picture over white, at the size that was asked for. */
function pixels() {
  const shown = shownBitmap();
  if (attached.some((other) => other.painted && other !== shown)) {
    warn("Only one canvas is the picture; copy the others onto it with drawImage.");
  }
  if (shown.width !== width || shown.height !== height) {
    warn(
      `The canvas was resized to ${shown.width}×${shown.height}, and is stretched to ${width}×${height}.`,
    );
  }
  return shown.overWhite(width, height);
}

function finish() {
  const results = {
    pixels: pixels(),
    rows: trace.rows.bytes,
    marks: marks.rows.bytes,
    labels: labels.enabled ? labelsOf(shownBitmap()).overWhite(width, height) : new ArrayBuffer(0),
  };
  const sizes = bitmaps.map((bitmap) => [bitmap.width, bitmap.height]);
  const details = trace.enabled ? { stacks: trace.stacks, sizes, shown: shownBitmap().id } : {};
  const surfaces = marks.enabled
    ? { page: surfaceOf(shownBitmap()).id, surfaces: marks.surfaces }
    : {};
  return { ...results, summary: JSON.stringify({ ...report, ...details, ...surfaces }) };
}

export const api = { prepare, start, watch, uncaught, step, finish, forget };
