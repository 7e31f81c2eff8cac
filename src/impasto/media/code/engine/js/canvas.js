// Canvas elements and OffscreenCanvas.

import { Interface } from "./bindings.js";
import { Bitmap } from "./bitmap.js";
import { Context, Context2D } from "./context.js";
import { ImageData, checkColourSpace, imageSources, toImageBitmap } from "./images.js";
import { quote, unsupported, violation, warn } from "./report.js";

/** @typedef {{ context: Context, shell?: unknown }} Canvas */

const OTHER_CONTEXTS = ["webgl", "webgl2", "experimental-webgl", "webgpu", "bitmaprenderer"];

/** @param {any} value @param {number} fallback */
function toSide(value, fallback) {
  const side = Math.trunc(+value) || 0;
  return side >= 0 ? side : fallback;
}

/** @type {Interface<Canvas>} */
export const HTMLCanvasElement = new Interface("HTMLCanvasElement");
/** @type {Interface<Canvas>} */
export const OffscreenCanvas = new Interface("OffscreenCanvas", (element, width, height) => {
  if (!(width >= 0 && height >= 0))
    throw new TypeError("OffscreenCanvas needs a width and a height.");
  return makeCanvas(element, toSide(width, 0), toSide(height, 0));
});

/** @param {object} element @param {number} width @param {number} height @returns {Canvas} */
function makeCanvas(element, width, height) {
  const bitmap = new Bitmap(width, height);
  imageSources.set(element, bitmap);
  return { context: new Context(bitmap, element) };
}

/** @param {number} width @param {number} height */
export const createCanvasElement = (width, height) =>
  HTMLCanvasElement.make((element) => makeCanvas(element, width, height));

/** @param {string} method */
const encodes = (method) => () => {
  throw unsupported(`${method} (copy a canvas with drawImage)`);
};

for (const kind of [HTMLCanvasElement, OffscreenCanvas]) {
  kind.properties({
    width: {
      get: ({ context }) => context.bitmap.width,
      set: ({ context }, width) => context.reset(toSide(width, 300), undefined),
    },
    height: {
      get: ({ context }) => context.bitmap.height,
      set: ({ context }, height) => context.reset(undefined, toSide(height, 150)),
    },
  });
  kind.methods({
    getContext(canvas, type, settings = undefined) {
      const name = String(type);
      if (OTHER_CONTEXTS.includes(name)) throw unsupported(`The context ${quote(name)}`);
      if (name !== "2d") {
        const message = `${quote(name)} is not a context; use "2d".`;
        if (kind === OffscreenCanvas) throw new TypeError(message);
        warn(message);
        return null;
      }
      if (typeof settings === "object") checkColourSpace(settings);
      if (!canvas.shell) {
        canvas.context.bitmap.opaque = !(settings?.alpha ?? true);
        canvas.shell = Context2D.wrap(canvas.context);
      }
      return canvas.shell;
    },
  });
}

HTMLCanvasElement.methods({
  toDataURL({ context: { bitmap } }) {
    warn("A data URL cannot be loaded again; copy a canvas with drawImage.");
    if (bitmap.isEmpty) return "data:,";
    const png = /** @type {any} */ (bitmap.image().encodeToBytes());
    return `data:image/png;base64,${png.toBase64()}`;
  },
  toBlob: encodes("toBlob"),
  transferControlToOffscreen: ({ context }) => context.element,
});
OffscreenCanvas.methods({
  convertToBlob: encodes("convertToBlob"),
  transferToImageBitmap({ context }) {
    const image = toImageBitmap(context.element);
    context.clear();
    return image;
  },
});

/** @param {any} source @param {unknown[]} options */
export function createImageBitmap(source, ...options) {
  if (options.length > 0) throw unsupported("createImageBitmap with a crop or options");
  if (!imageSources.has(source) && !ImageData.find(source)) {
    throw violation("no-raster", "createImageBitmap was asked to decode an image.");
  }
  return Promise.resolve(toImageBitmap(source));
}
