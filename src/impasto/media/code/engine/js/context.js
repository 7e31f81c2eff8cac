// CanvasRenderingContext2D.

import { Interface, toFinite } from "./bindings.js";
import { BLACK } from "./colour.js";
import { clamp } from "./css.js";
import { DOMMatrix, readMatrix } from "./geometry.js";
import { imageMethods } from "./images.js";
import { IDENTITY, invert, isInvertible, multiply } from "./matrix.js";
import { rotation, scaling, translation } from "./matrix.js";
import { Outline } from "./outline.js";
import { pathMethods } from "./path.js";
import { ignored } from "./report.js";
import { rectMethods, shapeMethods } from "./shapes.js";
import { initialState, stateProperties } from "./state.js";
import { gradientMethods } from "./styles.js";
import { textMethods } from "./text.js";
import { Operation, record } from "./trace.js";

const LARGEST_FLOAT = 3.4028234663852886e38;
/** Like Chromium, keep a transform's numbers within the range of a float. @param {number} value */
const bounded = (value) => clamp(value, -LARGEST_FLOAT, LARGEST_FLOAT);

export class Context {
  state = initialState();
  /** @type {import("./state.js").State[]} */
  saved = [];
  /** The CSS colour of its element. */
  currentColour = () => BLACK;
  #outline = new Outline();
  #outlineMatrix = IDENTITY;

  /** @param {import("./bitmap.js").Bitmap} bitmap @param {unknown} element */
  constructor(bitmap, element) {
    this.bitmap = bitmap;
    this.element = element;
  }

  /** The current path in the current coordinates. On the canvas it stays where it was put. */
  get outline() {
    const { matrix } = this.state;
    if (matrix !== this.#outlineMatrix) {
      if (!isInvertible(matrix)) return new Outline();
      if (!this.#outline.isEmpty) {
        this.#outline = this.#outline.transformed(multiply(invert(matrix), this.#outlineMatrix));
      }
      this.#outlineMatrix = matrix;
    }
    return this.#outline;
  }

  beginPath() {
    this.#outline.clear();
  }

  clear(width = this.bitmap.width, height = this.bitmap.height) {
    const { bitmap } = this;
    if (bitmap.painted) {
      const box = [0, 0, bitmap.width, bitmap.height];
      record(() => ({ operation: Operation.clearRect, canvas: bitmap.id, box, indirect: true }));
    }
    bitmap.resize(width, height);
  }

  /** Clear the canvas and forget all state. @param {number} [width] @param {number} [height] */
  reset(width, height) {
    this.clear(width, height);
    this.state = initialState();
    this.saved = [];
    this.beginPath();
  }

  /** @param {import("./matrix.js").Matrix} matrix */
  transform(matrix) {
    this.state.matrix = multiply(this.state.matrix, matrix);
  }
}

/** @type {Interface<Context>} */
export const Context2D = new Interface("CanvasRenderingContext2D");

Context2D.properties({ ...stateProperties, canvas: { get: ({ element }) => element } });

Context2D.numericMethods({
  ...pathMethods,
  ...rectMethods,
  translate: (context, x, y) => context.transform(translation(bounded(x), bounded(y))),
  scale: (context, x, y) => context.transform(scaling(bounded(x), bounded(y))),
  rotate: (context, angle) => context.transform(rotation(angle)),
  transform: (context, a, b, c, d, e, f) => context.transform([a, b, c, d, e, f].map(bounded)),
});

Context2D.methods({
  ...shapeMethods,
  ...gradientMethods,
  ...imageMethods,
  ...textMethods,
  beginPath: (context) => context.beginPath(),
  reset: (context) => context.reset(),
  save(context) {
    context.saved.push({ ...context.state });
  },
  restore(context) {
    context.state = context.saved.pop() ?? context.state;
  },
  getTransform: ({ state }) => new DOMMatrix([...state.matrix]),
  setTransform(context, ...args) {
    if (args.length > 1 && args.length < 6) throw new TypeError("setTransform needs 6 numbers.");
    const matrix = args.length > 1 ? args.slice(0, 6) : [...readMatrix(args[0])];
    if (toFinite("setTransform", matrix)) context.state.matrix = matrix.map(bounded);
  },
  resetTransform({ state }) {
    state.matrix = IDENTITY;
  },
  getLineDash: ({ state }) => [...state.lineDash],
  setLineDash(context, lengths) {
    const dashes = [...lengths].map(Number);
    if (!dashes.every((length) => length >= 0 && length < Infinity)) ignored("setLineDash", dashes);
    else context.state.lineDash = dashes.length % 2 ? [...dashes, ...dashes] : dashes;
  },
  getContextAttributes: ({ bitmap }) => ({ alpha: !bitmap.opaque, colorSpace: "srgb" }),
  isContextLost: () => false,
});
