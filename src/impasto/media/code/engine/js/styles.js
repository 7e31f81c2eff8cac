// Gradients and patterns.

import { Interface } from "./bindings.js";
import { parseColour, toFloats } from "./colour.js";
import { readMatrix } from "./geometry.js";
import { skia } from "./host.js";
import { marks, surfaceOf } from "./marks.js";
import { IDENTITY, multiply, rotation, toSkia, translation } from "./matrix.js";
import { DOMException, quote } from "./report.js";

/** @typedef {import("canvaskit-wasm").Shader} Shader */
/** @typedef {import("./colour.js").Colour} Colour */
/** @typedef {(colours: Float32Array[], offsets: number[]) => Shader | null} Shade */
/**
 * @typedef {object} Ramp
 * @property {{ offset: number, colour: Colour }[]} stops
 * @property {(x: number, y: number) => number} offsetAt Roughly, for marks and never for pixels.
 * @property {number[]} [line] The two ends of a linear gradient.
 */

const { Clamp, Decal, Repeat } = skia.TileMode;
const REPETITIONS = new Map([
  ["repeat", [Repeat, Repeat]],
  ["repeat-x", [Repeat, Decal]],
  ["repeat-y", [Decal, Repeat]],
  ["no-repeat", [Decal, Decal]],
]);

/** A style that is more than a colour. */
export class Shading {
  /** Counts changes, so that a shader made earlier is known to be stale. */
  version = 0;
  /** The bitmap that it copies. */
  source = -1;
  /** @type {unknown} What the program holds. */
  shell;
  /** @type {Ramp | undefined} A gradient's colours. */
  ramp;
  /** @type {{ surface: import("./marks.js").Surface, matrix: readonly number[] } | undefined} */
  tile;

  /** @param {(smooth: boolean) => Shader | null} makeShader Null paints nothing. */
  constructor(makeShader) {
    this.makeShader = makeShader;
  }
}

/** @type {Interface<{ shading: Shading, stops: { offset: number, colour: Colour }[] }>} */
export const CanvasGradient = new Interface("CanvasGradient");
/** @type {Interface<{ shading: Shading, matrix: import("./matrix.js").Matrix }>} */
export const CanvasPattern = new Interface("CanvasPattern");

CanvasGradient.methods({
  addColorStop({ shading, stops }, position, text) {
    const [offset] = finite("addColorStop", position);
    if (offset < 0 || offset > 1) {
      throw new DOMException(`The colour stop ${offset} is outside 0 to 1.`, "IndexSizeError");
    }
    const colour = parseColour(String(text));
    if (!colour) throw new DOMException(`${quote(text)} is not a colour.`, "SyntaxError");
    stops.push({ offset, colour });
    shading.version++;
  },
});

CanvasPattern.methods({
  setTransform(pattern, transform = undefined) {
    const matrix = readMatrix(transform);
    if (matrix.every(Number.isFinite)) pattern.matrix = matrix;
    if (pattern.shading.tile) pattern.shading.tile.matrix = pattern.matrix;
    pattern.shading.version++;
  },
});

/** @param {string} method @param {unknown[]} args */
function finite(method, ...args) {
  const numbers = args.map((/** @type {any} */ arg) => +arg);
  if (numbers.every(Number.isFinite)) return numbers;
  throw new TypeError(`${method} was given a value that is not a finite number.`);
}

/** @param {Omit<Ramp, "stops">} layout @param {Shade} shade */
function gradient(layout, shade) {
  /** @type {{ offset: number, colour: Colour }[]} */
  const stops = [];
  const shading = new Shading(() => {
    if (stops.length === 0) return null;
    stops.sort((a, b) => a.offset - b.offset);
    const ends = [...stops];
    if (stops[0].offset > 0) ends.unshift({ ...stops[0], offset: 0 });
    const last = stops[stops.length - 1];
    if (last.offset < 1) ends.push({ ...last, offset: 1 });
    return shade(
      ends.map((stop) => toFloats(stop.colour)),
      ends.map((stop) => stop.offset),
    );
  });
  shading.ramp = { ...layout, stops };
  return (shading.shell = CanvasGradient.wrap({ shading, stops }));
}

/** @type {Record<string, (context: unknown, ...args: unknown[]) => unknown>} */
export const gradientMethods = {
  createLinearGradient(_, startX, startY, endX, endY) {
    const [x0, y0, x1, y1] = finite("createLinearGradient", startX, startY, endX, endY);
    const [dx, dy] = [x1 - x0, y1 - y0];
    /** @type {Ramp["offsetAt"]} */
    const offsetAt = (x, y) => ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy);
    return gradient({ offsetAt, line: [x0, y0, x1, y1] }, (colours, offsets) =>
      x0 === x1 && y0 === y1
        ? null
        : skia.Shader.MakeLinearGradient([x0, y0], [x1, y1], colours, offsets, Clamp),
    );
  },
  createRadialGradient(_, startX, startY, startRadius, endX, endY, endRadius) {
    const circles = [startX, startY, startRadius, endX, endY, endRadius];
    const [x0, y0, r0, x1, y1, r1] = finite("createRadialGradient", ...circles);
    if (r0 < 0 || r1 < 0) {
      throw new DOMException("createRadialGradient was given a negative radius.", "IndexSizeError");
    }
    /** @type {Ramp["offsetAt"]} */
    const offsetAt = (x, y) => (Math.hypot(x - x0, y - y0) - r0) / (r1 - r0);
    return gradient({ offsetAt }, (...stops) =>
      x0 === x1 && y0 === y1 && r0 === r1
        ? null
        : skia.Shader.MakeTwoPointConicalGradient([x0, y0], r0, [x1, y1], r1, ...stops, Clamp),
    );
  },
  createConicGradient(_, startAngle, centreX, centreY) {
    const [angle, x, y] = finite("createConicGradient", startAngle, centreX, centreY);
    const place = toSkia(multiply(translation(x, y), rotation(angle)));
    /** @type {Ramp["offsetAt"]} */
    const offsetAt = (across, down) => {
      const turns = (Math.atan2(down - y, across - x) - angle) / (2 * Math.PI);
      return turns - Math.floor(turns);
    };
    return gradient({ offsetAt }, (...stops) =>
      skia.Shader.MakeSweepGradient(0, 0, ...stops, Clamp, place),
    );
  },
};

/** @param {import("./bitmap.js").Bitmap} bitmap @param {unknown} repetition */
export function createPattern(bitmap, repetition) {
  const tiling = REPETITIONS.get(repetition === null ? "repeat" : String(repetition) || "repeat");
  if (!tiling) throw new DOMException(`${quote(repetition)} is not a repetition.`, "SyntaxError");
  const image = bitmap.keep();
  /** @type {Shading} */
  const shading = new Shading((smooth) => {
    const filter = smooth ? skia.FilterMode.Linear : skia.FilterMode.Nearest;
    const place = toSkia(pattern.matrix);
    return image.makeShaderOptions(tiling[0], tiling[1], filter, skia.MipmapMode.None, place);
  });
  const pattern = { shading, matrix: IDENTITY };
  shading.source = bitmap.id;
  if (marks.enabled) shading.tile = { surface: surfaceOf(bitmap), matrix: IDENTITY };
  return (shading.shell = CanvasPattern.wrap(pattern));
}
