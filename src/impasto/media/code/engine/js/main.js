// What the worker calls: `start`, then the program, `step` until it is false, and `finish`.

import { bitmaps } from "./bitmap.js";
import { HTMLCanvasElement, OffscreenCanvas, createImageBitmap } from "./canvas.js";
import { chanceGlobals } from "./chance.js";
import { Context2D } from "./context.js";
import { loop, step, timerGlobals, uncaught } from "./events.js";
import { forbiddenGlobals, trapHostNames } from "./forbidden.js";
import { DOMMatrix, DOMPoint } from "./geometry.js";
import { ImageBitmap, ImageData } from "./images.js";
import { labels, labelsOf } from "./labels.js";
import { lockDown } from "./lockdown.js";
import { marks, surfaceOf } from "./marks.js";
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

/** @param {string} json */
function start(json) {
  const { source, width, height, variation, traced, marked, labelled } = JSON.parse(json);
  trace.enabled = traced;
  marks.enabled = marked;
  labels.enabled = labelled;
  installStackFormat();
  const chance = chanceGlobals(variation, () => loop.time);
  Object.assign(globalThis, {
    ...Object.fromEntries(INTERFACES.map(({ name, Shell }) => [name, Shell])),
    OffscreenCanvasRenderingContext2D: Context2D.Shell,
    DOMMatrix,
    DOMMatrixReadOnly: DOMMatrix,
    DOMPoint,
    DOMPointReadOnly: DOMPoint,
    createImageBitmap,
    ...chance,
    ...timerGlobals(chance.performance.now),
    ...pageGlobals(width, height),
    ...promiseGlobals(),
    ...utilityGlobals(),
    ...forbiddenGlobals(),
  });
  trapHostNames(source);
  lockDown(source);
}

/** The given canvas, unless the program left it alone and put its own on the page. */
const shownBitmap = () => attached.find(({ painted }) => painted) ?? attached[0];

/** RGBA bytes of the picture over white, at the size that was asked for. */
function pixels(/** @type {number} */ width, /** @type {number} */ height) {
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

/** @param {number} width @param {number} height */
function finish(width, height) {
  const results = {
    pixels: pixels(width, height),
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

export const api = { start, watch, uncaught, step, finish };
