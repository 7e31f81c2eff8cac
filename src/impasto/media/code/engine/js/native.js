// Direct calls into CanvasKit's WebAssembly, for the few that every brush stroke makes.
// Its JavaScript wrappers cost more than painting a small stroke does.

import { registry, skia } from "./host.js";

/** @param {number} address */
function nameAt(address) {
  const end = skia.HEAPU8.indexOf(0, address);
  return String.fromCharCode(...skia.HEAPU8.subarray(address, end));
}

/** @param {string} owner */
function classNamed(owner) {
  const found = registry.classes.find(({ name }) => nameAt(name) === owner);
  if (!found) throw new Error(`CanvasKit has no class ${owner}.`);
  return found;
}

/**
 * A C++ method. It takes the object's address first, unless it is static.
 * @param {string} owner @param {string} method @returns {(...args: number[]) => number}
 */
function bind(owner, method) {
  const { type } = classNamed(owner);
  const found = registry.methods.find((m) => m.type === type && nameAt(m.name) === method);
  if (!found) throw new Error(`CanvasKit has no method ${owner}.${method}.`);
  return registry.table.get(found.invoker).bind(null, found.context);
}

/** Where a wrapper's C++ object lies. These are the minified names in the pinned release. */
export const addressOf = (/** @type {any} */ wrapper) => /** @type {number} */ (wrapper.Fd.Md);

export const save = bind("Canvas", "save");
export const restoreToCount = bind("Canvas", "restoreToCount");
export const clipPath = bind("Canvas", "clipPath");
export const drawPath = bind("Canvas", "_drawPath");
export const drawRect = bind("Canvas", "_drawRect4f");
export const setStrokeWidth = bind("Paint", "setStrokeWidth");
export const setFillType = bind("Path", "setFillType");
/** @type {(path: number) => void} */
export const deletePath = registry.table.get(classNamed("Path").destructor);
export const makePath = bind("Path", "_MakeFromVerbsPointsWeights");
const concatAt = bind("Canvas", "_concat");
const setColourAt = bind("Paint", "_setColor");
const tightBoundsAt = bind("Path", "_computeTightBounds");

let scratch = { address: 0, floats: 0 };

/** The address of room for arguments, good until the next call. @param {number} floats */
export function room(floats) {
  if (floats > scratch.floats) {
    skia._free(scratch.address);
    scratch = { address: skia._malloc(floats * 8), floats: floats * 2 };
  }
  return scratch.address;
}

/** @param {number} canvas @param {import("./matrix.js").Matrix} m */
export function concat(canvas, m) {
  const address = room(16);
  const heap = skia.HEAPF32;
  const at = address >>> 2;
  for (let i = 0; i < 16; i++) heap[at + i] = i % 5 === 0 ? 1 : 0;
  heap[at] = m[0];
  heap[at + 1] = m[2];
  heap[at + 3] = m[4];
  heap[at + 4] = m[1];
  heap[at + 5] = m[3];
  heap[at + 7] = m[5];
  concatAt(canvas, address);
}

/** @param {number} paint @param {import("./colour.js").Colour} colour @param {number} opacity */
export function setColour(paint, colour, opacity) {
  const address = room(4);
  const heap = skia.HEAPF32;
  const at = address >>> 2;
  heap[at] = colour[0] / 255;
  heap[at + 1] = colour[1] / 255;
  heap[at + 2] = colour[2] / 255;
  heap[at + 3] = colour[3] * opacity;
  setColourAt(paint, address, 0);
}

/** @param {number} path */
export function tightBounds(path) {
  const at = room(4) >>> 2;
  tightBoundsAt(path, at * 4);
  const heap = skia.HEAPF32;
  return [heap[at], heap[at + 1], heap[at + 2], heap[at + 3]];
}
