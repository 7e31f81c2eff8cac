// DOMMatrix and DOMPoint, in two dimensions.

import { parseAngle, parseCalls, parseLength } from "./css.js";
import { IDENTITY, invert, isInvertible, mapPoint, multiply } from "./matrix.js";
import { rotation, scaling, translation } from "./matrix.js";
import { DOMException, quote, unsupported } from "./report.js";

/** @typedef {import("./matrix.js").Matrix} Matrix */

const LETTERS = [..."abcdef"];
const CELLS = ["m11", "m12", "m21", "m22", "m41", "m42"];
const DEPTH = { m13: 0, m14: 0, m23: 0, m24: 0, m31: 0, m32: 0, m33: 1, m34: 0, m43: 0, m44: 1 };
const DEGREE = Math.PI / 180;

/** Read anything that the standard accepts as a matrix. @param {any} init @returns {Matrix} */
export function readMatrix(init) {
  if (init !== undefined && typeof init !== "object") throw new TypeError("A matrix is needed.");
  return IDENTITY.map((unit, i) => {
    const given = [init?.[LETTERS[i]], init?.[CELLS[i]]].filter((cell) => cell !== undefined);
    const [first = unit, second = first] = given.map((cell) => +cell);
    if (first === second || Object.is(first, second)) return first;
    throw new TypeError(`The matrix has different values for ${LETTERS[i]} and ${CELLS[i]}.`);
  });
}

/** @param {boolean} isFlat */
function needFlat(isFlat) {
  if (!isFlat) throw unsupported("A 3D DOMMatrix");
}

/** @type {(x: number, y: number) => Matrix} */
const skewing = (x, y) => [1, Math.tan(y), Math.tan(x), 1, 0, 0];

/** @type {Record<string, (...args: string[]) => Matrix>} */
const CSS_TRANSFORMS = {
  matrix: (...cells) => cells.map(Number),
  translate: (x, y = "0") => translation(parseLength(x), parseLength(y)),
  translatex: (x) => translation(parseLength(x), 0),
  translatey: (y) => translation(0, parseLength(y)),
  scale: (x, y = x) => scaling(Number(x), Number(y)),
  scalex: (x) => scaling(Number(x), 1),
  scaley: (y) => scaling(1, Number(y)),
  rotate: (angle) => rotation(parseAngle(angle) * DEGREE),
  skew: (x, y = "0") => skewing(parseAngle(x) * DEGREE, parseAngle(y) * DEGREE),
  skewx: (x) => skewing(parseAngle(x) * DEGREE, 0),
  skewy: (y) => skewing(0, parseAngle(y) * DEGREE),
};

/** @param {string} text */
function parseTransform(text) {
  const steps = parseCalls(text)?.map(([name, args]) => {
    if (!Object.hasOwn(CSS_TRANSFORMS, name)) throw unsupported(`The transform ${name}()`);
    return CSS_TRANSFORMS[name](...args.split(",").map((arg) => arg.trim()));
  });
  const matrix = steps?.reduce(multiply, IDENTITY);
  if (matrix?.every(Number.isFinite)) return matrix;
  throw new DOMException(`${quote(text)} is not a transform.`, "SyntaxError");
}

/** @type {(self: DOMMatrix, m: Matrix) => DOMMatrix} */
const assign = (self, [a, b, c, d, e, f]) => Object.assign(self, { a, b, c, d, e, f });

/** Each gives a method that returns a copy, and one ending in `Self` that works in place.
 * @type {Record<string, (...args: any[]) => Matrix>} */
const STEPS = {
  multiply: readMatrix,
  translate(x = 0, y = 0, z = 0) {
    needFlat(z === 0);
    return translation(x, y);
  },
  scale(x = 1, y = x, z = 1, originX = 0, originY = 0) {
    needFlat(z === 1);
    return [x, 0, 0, y, originX * (1 - x), originY * (1 - y)];
  },
  rotate(x = 0, y = undefined, z = undefined) {
    const planar = y === undefined && z === undefined;
    needFlat(planar || (!x && !y));
    return rotation((planar ? x : (z ?? 0)) * DEGREE);
  },
  rotateFromVector: (x = 0, y = 0) => rotation(Math.atan2(y, x)),
  skewX: (angle = 0) => skewing(angle * DEGREE, 0),
  skewY: (angle = 0) => skewing(0, angle * DEGREE),
};

export class DOMPoint {
  constructor(x = 0, y = 0, z = 0, w = 1) {
    Object.assign(this, { x: +x, y: +y, z: +z, w: +w });
  }
  /** @param {any} [point] */
  static fromPoint(point) {
    return new DOMPoint(point?.x, point?.y, point?.z, point?.w);
  }
  /** @param {unknown} matrix */
  matrixTransform(matrix) {
    return DOMMatrix.fromMatrix(matrix).transformPoint(this);
  }
}

export class DOMMatrix {
  /** @param {string | Iterable<number>} init */
  constructor(init = IDENTITY) {
    const cells = typeof init === "string" ? parseTransform(init) : Array.from(init, Number);
    needFlat(cells.length !== 16);
    if (cells.length !== 6) throw new TypeError("A DOMMatrix takes six numbers.");
    assign(this, cells);
  }
  /** @param {unknown} other */
  static fromMatrix(other) {
    return new DOMMatrix(readMatrix(other));
  }
  /** @param {Float32Array} cells */
  static fromFloat32Array(cells) {
    return new DOMMatrix(cells);
  }
  /** @param {Float64Array} cells */
  static fromFloat64Array(cells) {
    return new DOMMatrix(cells);
  }
  get is2D() {
    return true;
  }
  get isIdentity() {
    return readMatrix(this).every((cell, i) => cell === IDENTITY[i]);
  }
  /** @param {unknown} other */
  preMultiplySelf(other) {
    return assign(this, multiply(readMatrix(other), readMatrix(this)));
  }
  invertSelf() {
    const matrix = readMatrix(this);
    return assign(this, isInvertible(matrix) ? invert(matrix) : matrix.map(() => NaN));
  }
  inverse() {
    return DOMMatrix.fromMatrix(this).invertSelf();
  }
  flipX() {
    return new DOMMatrix(multiply(readMatrix(this), scaling(-1, 1)));
  }
  flipY() {
    return new DOMMatrix(multiply(readMatrix(this), scaling(1, -1)));
  }
  /** @param {any} [point] */
  transformPoint({ x = 0, y = 0, z = 0, w = 1 } = {}) {
    const [a, b, c, d, e, f] = readMatrix(this);
    return new DOMPoint(...mapPoint([a, b, c, d, e * w, f * w], x, y), z, w);
  }
  toString() {
    return `matrix(${readMatrix(this).join(", ")})`;
  }
}

const prototype = /** @type {any} */ (DOMMatrix.prototype);
for (const [name, step] of Object.entries(STEPS)) {
  prototype[name] = function (/** @type {unknown[]} */ ...args) {
    return new DOMMatrix(multiply(readMatrix(this), step(...args)));
  };
  prototype[`${name}Self`] = function (/** @type {unknown[]} */ ...args) {
    return assign(this, multiply(readMatrix(this), step(...args)));
  };
}
CELLS.forEach((cell, i) =>
  Object.defineProperty(prototype, cell, {
    get() {
      return this[LETTERS[i]];
    },
    set(value) {
      this[LETTERS[i]] = Number(value);
    },
  }),
);
for (const [cell, unit] of Object.entries(DEPTH)) {
  Object.defineProperty(prototype, cell, {
    get: () => unit,
    set(to) {
      needFlat(to === unit);
    },
  });
}
