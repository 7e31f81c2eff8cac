// A path as a list of Skia's commands. Arcs become the same conics that Chromium makes.

import { skia } from "./host.js";
import { mapPoint, multiply, rotation, translation } from "./matrix.js";

/** @typedef {import("./matrix.js").Matrix} Matrix */

const { MOVE_VERB, LINE_VERB, QUAD_VERB, CONIC_VERB, CUBIC_VERB, CLOSE_VERB } = skia;
const POINTS_OF_VERB = [1, 1, 2, 2, 3, 0];
const TURN = 2 * Math.PI;
const QUARTER = Math.PI / 2;
const NEARLY_ZERO = 1 / 4096;

export class Outline {
  /** @type {number[]} */
  commands = [];
  segments = 0;
  x = 0;
  y = 0;
  startX = 0;
  startY = 0;

  get isEmpty() {
    return this.segments === 0;
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.commands.push(MOVE_VERB, x, y);
    this.startX = x;
    this.startY = y;
    this.#reach(x, y);
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    if (this.isEmpty) this.moveTo(x, y);
    this.commands.push(LINE_VERB, x, y);
    this.#reach(x, y);
  }

  /** @type {(cx: number, cy: number, x: number, y: number) => void} */
  quadTo(cx, cy, x, y) {
    if (this.isEmpty) this.moveTo(cx, cy);
    this.commands.push(QUAD_VERB, cx, cy, x, y);
    this.#reach(x, y);
  }

  /** @type {(cx: number, cy: number, x: number, y: number, weight: number) => void} */
  conicTo(cx, cy, x, y, weight) {
    this.commands.push(CONIC_VERB, cx, cy, x, y, weight);
    this.#reach(x, y);
  }

  /** @type {(ax: number, ay: number, bx: number, by: number, x: number, y: number) => void} */
  cubicTo(ax, ay, bx, by, x, y) {
    if (this.isEmpty) this.moveTo(ax, ay);
    this.commands.push(CUBIC_VERB, ax, ay, bx, by, x, y);
    this.#reach(x, y);
  }

  close() {
    if (this.isEmpty) return;
    this.commands.push(CLOSE_VERB);
    this.x = this.startX;
    this.y = this.startY;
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
    const place = multiply(multiply(translation(x, y), rotation(tilt)), [rx, 0, 0, ry, 0, 0]);
    /** @type {(angle: number, radius: number) => [number, number]} */
    const at = (angle, radius) =>
      mapPoint(place, radius * Math.cos(angle), radius * Math.sin(angle));
    const direction = anticlockwise ? -1 : 1;
    let left = sweep(direction * (Math.fround(end) - Math.fround(start)));
    let angle = Math.fround(start);
    const [firstX, firstY] = at(angle, 1);
    if (this.isEmpty) this.moveTo(firstX, firstY);
    else if (Math.hypot(firstX - this.x, firstY - this.y) > NEARLY_ZERO)
      this.lineTo(firstX, firstY);
    if (left === 0) this.lineTo(firstX, firstY);
    while (left > 0) {
      const step = left < QUARTER + 1e-5 ? left : QUARTER;
      const weight = Math.cos(step / 2);
      const control = at(angle + (direction * step) / 2, 1 / weight);
      angle += direction * step;
      left -= step;
      const point = at(angle, 1);
      this.conicTo(control[0], control[1], point[0], point[1], weight);
    }
  }

  /** @param {ArrayLike<number>} commands @param {Matrix} matrix */
  append(commands, matrix) {
    for (let i = 0, end = commands.length; i < end;) {
      const verb = commands[i++];
      if (verb === CLOSE_VERB) {
        this.close();
        continue;
      }
      this.commands.push(verb);
      let point = [0, 0];
      for (let n = POINTS_OF_VERB[verb]; n > 0; n--) {
        point = mapPoint(matrix, commands[i++], commands[i++]);
        this.commands.push(point[0], point[1]);
      }
      if (verb === CONIC_VERB) this.commands.push(commands[i++]);
      if (verb === MOVE_VERB) [this.startX, this.startY] = point;
      this.#reach(point[0], point[1]);
    }
  }

  /** @param {Matrix} matrix */
  transformed(matrix) {
    const outline = new Outline();
    outline.append(this.commands, matrix);
    return outline;
  }

  /** The caller deletes it. */
  toSkia(evenOdd = false) {
    const path = /** @type {import("canvaskit-wasm").Path} */ (
      skia.Path.MakeFromCmds(this.commands)
    );
    if (evenOdd) path.setFillType(skia.FillType.EvenOdd);
    return path;
  }

  /** @param {number} x @param {number} y */
  #reach(x, y) {
    this.x = x;
    this.y = y;
    this.segments++;
  }
}

/** How far an arc turns, when its end lies `ahead` of its start. @param {number} ahead */
function sweep(ahead) {
  if (ahead >= 0) return Math.min(ahead, TURN);
  // Like Chromium, draw the whole circle for the common `arc(x, y, r, 0, 2π, true)`.
  return TURN - (-ahead % Math.fround(TURN));
}
