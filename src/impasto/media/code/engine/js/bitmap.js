// The pixels of one canvas, made when first needed and counted against the limits.

import { limits, skia } from "./host.js";
import { IDENTITY, boxOf } from "./matrix.js";
import { addressOf, clipPath, concat, deletePath, restoreToCount, save } from "./native.js";
import { violation } from "./report.js";

/** @typedef {import("canvaskit-wasm").Surface} Surface */
/** @typedef {import("canvaskit-wasm").Canvas} SkiaCanvas */
/** @typedef {import("canvaskit-wasm").Image} Image */
/** @typedef {import("./matrix.js").Matrix} Matrix */
/**
 * @typedef {object} Clip The newest of a chain of clips.
 * @property {import("./outline.js").Outline} outline In the canvas's own pixels.
 * @property {boolean} evenOdd
 * @property {Clip | null} parent
 * @property {number} depth
 * @property {import("./matrix.js").Box} [box] The bounds of the whole chain, once they are needed.
 */

/** @type {Bitmap[]} Every bitmap, by id. */
export const bitmaps = [];
let pixelsInUse = 0;

export function forgetBitmaps() {
  for (const bitmap of bitmaps.splice(0)) bitmap.resize(0, 0);
  pixelsInUse = 0;
}

/** CanvasKit makes copy-on-write surfaces only from another surface. */
const ancestor = /** @type {Surface} */ (skia.MakeSurface(1, 1));

/** @type {(width: number, height: number, alphaType?: any) => import("canvaskit-wasm").ImageInfo} */
const layout = (width, height, alphaType = skia.AlphaType.Premul) => ({
  width,
  height,
  alphaType,
  colorType: skia.ColorType.RGBA_8888,
  colorSpace: skia.ColorSpace.SRGB,
});

/** @param {number} width @param {number} height */
export function checkSize(width, height) {
  if (Math.max(width, height) <= limits.canvas_side && width * height <= limits.canvas_pixels) {
    return;
  }
  const [side, pixels] = [limits.canvas_side, limits.canvas_pixels].map((n) =>
    n.toLocaleString("en"),
  );
  const limit = `${side} pixels a side and ${pixels} in all`;
  throw violation("completes", `A canvas of ${width}×${height} is beyond the limit of ${limit}.`);
}

/** @param {number} pixels */
function reserve(pixels) {
  if (pixelsInUse + pixels > limits.total_pixels) {
    const most = limits.total_pixels.toLocaleString("en");
    throw violation(
      "completes",
      `The canvases hold more than ${most} pixels together; reuse them.`,
    );
  }
  pixelsInUse += pixels;
}

/** Keep the clips that both chains share, and add the rest.
 * @param {number} canvas @param {Clip | null} present @param {Clip | null} wanted */
function changeClip(canvas, present, wanted) {
  const missing = [];
  while (wanted !== present) {
    if (wanted && wanted.depth >= (present?.depth ?? 0)) {
      missing.push(wanted);
      wanted = wanted.parent;
    } else present = present?.parent ?? null;
  }
  restoreToCount(canvas, 1 + (present?.depth ?? 0));
  for (const { outline, evenOdd } of missing.reverse()) {
    const path = outline.toNative(evenOdd);
    save(canvas);
    clipPath(canvas, path, skia.ClipOp.Intersect.value, 1);
    deletePath(path);
  }
}

export class Bitmap {
  id = bitmaps.push(this) - 1;
  width = 0;
  height = 0;
  opaque = false;
  painted = false;
  /** @type {import("./marks.js").Surface | null} */
  surface = null;
  /** @type {Bitmap | null} See labels.js. */
  labels = null;
  /** @type {{ surface: Surface, canvas: SkiaCanvas } | null} */
  #store = null;
  /** @type {Image | null} */
  #image = null;
  /** @type {Image | null} A picture that outlives later painting, for patterns. */
  #kept = null;
  /** @type {Clip | null} */
  #clip = null;
  #matrix = IDENTITY;

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.resize(width, height);
  }

  get isEmpty() {
    return this.width === 0 || this.height === 0;
  }

  /** Also clears it. @param {number} width @param {number} height */
  resize(width, height) {
    checkSize(width, height);
    this.#forgetImages();
    this.labels?.resize(width, height);
    if (this.#store) {
      this.#store.surface.delete();
      pixelsInUse -= this.width * this.height;
    }
    this.#store = this.surface = null;
    this.#clip = null;
    this.#matrix = IDENTITY;
    this.painted = false;
    this.width = width;
    this.height = height;
  }

  /**
   * Skia's canvas, ready to paint on. It holds one saved level a clip, and one for the matrix.
   * @param {Clip | null} clip
   * @param {Matrix} matrix
   */
  open(clip, matrix) {
    const { canvas } = this.#allocate();
    this.#forgetImages();
    this.painted = true;
    if (clip === this.#clip && matrix === this.#matrix) return canvas;
    const address = addressOf(canvas);
    if (clip === this.#clip) restoreToCount(address, 1 + (clip?.depth ?? 0));
    else changeClip(address, this.#clip, clip);
    save(address);
    if (matrix !== IDENTITY) concat(address, matrix);
    this.#clip = clip;
    this.#matrix = matrix;
    return canvas;
  }

  /** The picture as it is now, valid until the next painting call on this bitmap. */
  image() {
    return (this.#image ??= this.#allocate().surface.makeImageSnapshot());
  }

  /** The picture as it is now, for good. */
  keep() {
    if (!this.#kept) {
      reserve(this.width * this.height);
      this.#kept = this.#allocate().surface.makeImageSnapshot();
    }
    return this.#kept;
  }

  /** Unpremultiplied RGBA; transparent beyond the edges. @type {(...area: number[]) => Uint8ClampedArray} */
  read(x, y, width, height) {
    const data = new Uint8ClampedArray(width * height * 4);
    const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
    const across = Math.min(x + width, this.width) - left;
    const down = Math.min(y + height, this.height) - top;
    if (across <= 0 || down <= 0) return data;
    const info = layout(across, down, skia.AlphaType.Unpremul);
    const inside = /** @type {Uint8Array} */ (this.#allocate().canvas.readPixels(left, top, info));
    for (let row = 0; row < down; row++) {
      const line = inside.subarray(row * across * 4, (row + 1) * across * 4);
      data.set(line, ((top - y + row) * width + left - x) * 4);
    }
    return data;
  }

  /** RGBA bytes of the picture on a white page. @param {number} width @param {number} height */
  overWhite(width, height) {
    const page = ancestor.makeSurface(layout(width, height)).getCanvas();
    page.clear(skia.WHITE);
    if (this.#store) {
      const [from, to] = [boxOf(0, 0, this.width, this.height), boxOf(0, 0, width, height)];
      const { FilterMode, MipmapMode } = skia;
      page.drawImageRectOptions(
        this.image(),
        [...from],
        [...to],
        FilterMode.Linear,
        MipmapMode.Linear,
      );
    }
    return /** @type {Uint8Array} */ (page.readPixels(0, 0, layout(width, height))).buffer;
  }

  #allocate() {
    if (!this.#store) {
      reserve(this.width * this.height);
      const surface = ancestor.makeSurface(layout(this.width || 1, this.height || 1));
      this.#store = { surface, canvas: surface.getCanvas() };
      if (this.opaque) this.#store.canvas.clear(skia.BLACK);
    }
    return this.#store;
  }

  #forgetImages() {
    this.#image?.delete();
    this.#image = this.#kept = null;
  }
}
