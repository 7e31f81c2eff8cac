// A path as a list of Skia's commands. Arcs become the same conics that Chromium makes.

import { skia } from "./host.js";
import { mapPoint } from "./matrix.js";
import { makePath, room, setFillType } from "./native.js";

/** @typedef {import("./matrix.js").Matrix} Matrix */

const { MOVE_VERB, LINE_VERB, QUAD_VERB, CONIC_VERB, CUBIC_VERB, CLOSE_VERB } = skia;
const POINTS_OF_VERB = [1, 1, 2, 2, 3, 0];
const TURN = 2 * Math.PI;
const QUARTER = Math.PI / 2;
const NEARLY_ZERO = 1 / 4096;

const SLAB_FLOATS = 4096;
let slab = new Float32Array(0);
let slabUsed = 0;

/** Small paths share a buffer, since making one is slower than stroking a path. @param {number} floats */
function allocate(floats) {
  if (slabUsed + floats > slab.length) {
    slab = new Float32Array(Math.max(floats, SLAB_FLOATS));
    slabUsed = 0;
  }
  return slab.subarray(slabUsed, (slabUsed += floats));
}

export class Outline {
  /** Each verb, then its points, then a conic's weight. */
  #numbers = allocate(32);
  #length = 0;
  #lastVerb = CLOSE_VERB;
  #hasArc = false;
  #startX = 0;
  #startY = 0;
  segments = 0;
  x = 0;
  y = 0;

  get isEmpty() {
    return this.#length === 0;
  }

  get commands() {
    return this.#numbers.subarray(0, this.#length);
  }

  /** Whether all that it draws lies at one point. A browser does not stroke such a path. */
  get isPoint() {
    const numbers = this.#numbers;
    const end = this.#length - (this.#lastVerb === MOVE_VERB ? 3 : 0);
    for (let i = 0; i < end;) {
      const verb = numbers[i++] | 0;
      for (let n = POINTS_OF_VERB[verb]; n > 0; n--, i += 2) {
        if (numbers[i] !== numbers[1] || numbers[i + 1] !== numbers[2]) return false;
      }
      if (verb === CONIC_VERB) i++;
    }
    return true;
  }

  clear() {
    this.#length = this.segments = 0;
    this.#hasArc = false;
    this.#lastVerb = CLOSE_VERB;
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    if (this.#lastVerb === MOVE_VERB) {
      this.#length -= 3;
      this.segments--;
    }
    this.#begin(MOVE_VERB);
    this.#add((this.#startX = x), (this.#startY = y));
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    if (this.isEmpty) this.moveTo(x, y);
    this.#begin(LINE_VERB);
    this.#add(x, y);
  }

  /** @type {(cx: number, cy: number, x: number, y: number) => void} */
  quadTo(cx, cy, x, y) {
    if (this.isEmpty) this.moveTo(cx, cy);
    this.#begin(QUAD_VERB);
    this.#add(cx, cy);
    this.#add(x, y);
  }

  /** @type {(cx: number, cy: number, x: number, y: number, weight: number) => void} */
  conicTo(cx, cy, x, y, weight) {
    this.#begin(CONIC_VERB);
    this.#add(cx, cy);
    this.#add(x, y);
    this.#numbers[this.#length++] = weight;
  }

  /** @type {(ax: number, ay: number, bx: number, by: number, x: number, y: number) => void} */
  cubicTo(ax, ay, bx, by, x, y) {
    if (this.isEmpty) this.moveTo(ax, ay);
    this.#begin(CUBIC_VERB);
    this.#add(ax, ay);
    this.#add(bx, by);
    this.#add(x, y);
  }

  close() {
    if (this.#lastVerb === CLOSE_VERB) return;
    this.#begin(CLOSE_VERB);
    this.x = this.#startX;
    this.y = this.#startY;
  }

  /** The `closePath` of a canvas. In Chromium it discards a path that is one line of no length. */
  closePath() {
    const isLine = this.segments === 2 && this.#lastVerb === LINE_VERB && !this.#hasArc;
    if (isLine && this.isPoint) this.clear();
    else this.close();
  }

  /** @type {(x: number, y: number, width: number, height: number) => void} */
  rect(x, y, width, height) {
    this.moveTo(x, y);
    this.lineTo(x + width, y);
    this.lineTo(x + width, y + height);
    this.lineTo(x, y + height);
    this.close();
  }

  /** Round the corner at the first point. @type {(...pointsAndRadius: number[]) => void} */
  arcTo(x1, y1, x2, y2, radius) {
    if (this.isEmpty) return this.moveTo(x1, y1);
    this.#hasArc = true;
    const before = Math.hypot(x1 - this.x, y1 - this.y);
    const after = Math.hypot(x2 - x1, y2 - y1);
    const [ux, uy] = [(x1 - this.x) / before, (y1 - this.y) / before];
    const [vx, vy] = [(x2 - x1) / after, (y2 - y1) / after];
    const cos = ux * vx + uy * vy;
    const sin = ux * vy - uy * vx;
    if (radius === 0 || !(Math.abs(sin) > NEARLY_ZERO)) return this.lineTo(x1, y1);
    const tangent = Math.abs((radius * (1 - cos)) / sin);
    this.lineTo(x1 - tangent * ux, y1 - tangent * uy);
    this.conicTo(x1, y1, x1 + tangent * vx, y1 + tangent * vy, Math.sqrt(0.5 + cos / 2));
  }

  /**
   * @param {number} x @param {number} y @param {number} rx @param {number} ry
   * @param {number} tilt @param {number} start @param {number} end @param {boolean} anticlockwise
   */
  ellipse(x, y, rx, ry, tilt, start, end, anticlockwise) {
    const cosTilt = Math.cos(tilt);
    const sinTilt = Math.sin(tilt);
    const direction = anticlockwise ? -1 : 1;
    let left = sweep(direction * (Math.fround(end) - Math.fround(start)));
    // (u, v) walks round the unit circle, which these four stretch and tilt.
    const a = rx * cosTilt;
    const b = rx * sinTilt;
    const c = -ry * sinTilt;
    const d = ry * cosTilt;
    // As a float, a whole turn is a little too long. Chromium starts such an arc at exactly 0.
    const from = Math.abs(Math.fround(start)) === Math.fround(TURN) ? 0 : Math.fround(start);
    let u = Math.cos(from);
    let v = Math.sin(from);
    const firstX = x + a * u + c * v;
    const firstY = y + b * u + d * v;
    if (this.isEmpty) this.moveTo(firstX, firstY);
    else this.#hasArc = true;
    const gap = Math.max(Math.abs(firstX - this.x), Math.abs(firstY - this.y));
    if (gap > NEARLY_ZERO || left === 0) this.lineTo(firstX, firstY);
    while (left > 0) {
      const whole = left > QUARTER - 1e-5;
      const cos = whole ? 0 : Math.cos(left);
      const sin = direction * (whole ? 1 : Math.sin(left));
      const cu = u - (v * sin) / (1 + cos);
      const cv = v + (u * sin) / (1 + cos);
      const turned = u * cos - v * sin;
      v = u * sin + v * cos;
      u = turned;
      left = left < QUARTER + 1e-5 ? 0 : left - QUARTER;
      const weight = Math.sqrt((1 + cos) / 2);
      this.conicTo(
        x + a * cu + c * cv,
        y + b * cu + d * cv,
        x + a * u + c * v,
        y + b * u + d * v,
        weight,
      );
    }
  }

  /** @param {Float32Array} commands @param {Matrix} m */
  append(commands, m) {
    for (let i = 0; i < commands.length;) {
      const verb = commands[i++];
      if (verb === CLOSE_VERB) this.close();
      else if (verb === MOVE_VERB) this.moveTo(...mapPoint(m, commands[i++], commands[i++]));
      else {
        this.#begin(verb);
        for (let n = POINTS_OF_VERB[verb]; n > 0; n--) {
          this.#add(...mapPoint(m, commands[i++], commands[i++]));
        }
        if (verb === CONIC_VERB) this.#numbers[this.#length++] = commands[i++];
      }
    }
  }

  /** @param {Matrix} matrix */
  transformed(matrix) {
    const outline = new Outline();
    outline.append(this.commands, matrix);
    return outline;
  }

  /**
   * Visit a box round each subpath's points. A triangle's is centred on its centroid, since the
   * middle of its bounds may lie on its edge.
   * @param {(box: number[]) => void} visit
   */
  eachSubpath(visit) {
    const numbers = this.#numbers;
    for (let i = 0; i < this.#length;) {
      const box = [Infinity, Infinity, -Infinity, -Infinity];
      const [firstX, firstY] = [numbers[i + 1], numbers[i + 2]];
      let [points, x, y] = [0, 0, 0];
      do {
        const verb = numbers[i++];
        for (let n = POINTS_OF_VERB[verb]; n > 0; n--, i += 2) {
          if (points > 0 && numbers[i] === firstX && numbers[i + 1] === firstY) continue;
          points++;
          x += numbers[i];
          y += numbers[i + 1];
          box[0] = Math.min(box[0], numbers[i]);
          box[1] = Math.min(box[1], numbers[i + 1]);
          box[2] = Math.max(box[2], numbers[i]);
          box[3] = Math.max(box[3], numbers[i + 1]);
        }
        if (verb === CONIC_VERB) i++;
      } while (i < this.#length && numbers[i] !== MOVE_VERB);
      const shift = [x / 3 - (box[0] + box[2]) / 2, y / 3 - (box[1] + box[3]) / 2];
      visit(points === 3 ? box.map((edge, side) => edge + shift[side % 2]) : box);
    }
  }

  /** The address of a new Skia path, which the caller deletes. */
  toNative(evenOdd = false) {
    const numbers = this.#numbers;
    const length = this.#length;
    const pointsAt = room(3 * length + 1) >>> 2;
    const weightsAt = pointsAt + length;
    const verbsAt = (weightsAt + length) * 4;
    const { HEAPU8, HEAPF32 } = skia;
    let verbs = 0;
    let coordinates = 0;
    let weights = 0;
    for (let i = 0; i < length;) {
      const verb = numbers[i++] | 0;
      HEAPU8[verbsAt + verbs++] = verb;
      for (let n = 2 * POINTS_OF_VERB[verb]; n > 0; n--)
        HEAPF32[pointsAt + coordinates++] = numbers[i++];
      if (verb === CONIC_VERB) HEAPF32[weightsAt + weights++] = numbers[i++];
    }
    const path = makePath(verbsAt, verbs, pointsAt * 4, coordinates >> 1, weightsAt * 4, weights);
    if (evenOdd) setFillType(path, skia.FillType.EvenOdd.value);
    return path;
  }

  /** @param {number} verb */
  #begin(verb) {
    if (this.#lastVerb === CLOSE_VERB && verb !== MOVE_VERB) this.moveTo(this.x, this.y);
    if (this.#length + 2 * POINTS_OF_VERB[verb] + 2 > this.#numbers.length) {
      const grown = allocate(this.#numbers.length * 4);
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    this.#numbers[this.#length++] = this.#lastVerb = verb;
    if (verb !== CLOSE_VERB) this.segments++;
  }

  /** @param {number} x @param {number} y */
  #add(x, y) {
    this.#numbers[this.#length++] = this.x = x;
    this.#numbers[this.#length++] = this.y = y;
  }
}

/** How far an arc turns, when its end lies `ahead` of its start. @param {number} ahead */
function sweep(ahead) {
  if (ahead >= 0) return Math.min(ahead, TURN);
  // Like Chromium, draw the whole circle for the common `arc(x, y, r, 0, 2π, true)`.
  return TURN - (-ahead % Math.fround(TURN));
}
