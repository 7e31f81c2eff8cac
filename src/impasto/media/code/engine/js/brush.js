// Skia's paint for filling or for stroking. Only what has changed is sent to it.

import { BLACK, TRANSPARENT } from "./colour.js";
import { skia } from "./host.js";
import { addressOf, setColour, setStrokeWidth } from "./native.js";
import { CAPS, JOINS } from "./state.js";
import { Shading } from "./styles.js";

/** @typedef {import("./state.js").State} State */

export class Brush {
  paint = new skia.Paint();
  #address = addressOf(this.paint);
  #mode = skia.BlendMode.SrcOver;
  /** @type {Shading | null} */
  #shading = null;
  #variant = 0;
  #blank = false;
  #line = { width: NaN, cap: "", join: "", miter: NaN, dashed: false };

  /** @param {boolean} strokes */
  constructor(strokes) {
    this.strokes = strokes;
    this.paint.setAntiAlias(true);
    if (strokes) this.paint.setStyle(skia.PaintStyle.Stroke);
  }

  /**
   * @param {State} state
   * @param {import("./state.js").Style} style
   * @param {import("canvaskit-wasm").BlendMode} mode
   */
  load(state, style, mode) {
    const shading = style instanceof Shading ? style : null;
    this.#loadShader(shading, state.imageSmoothingEnabled);
    const colour = style instanceof Shading ? (this.#blank ? TRANSPARENT : BLACK) : style;
    setColour(this.#address, colour, state.globalAlpha);
    if (mode !== this.#mode) this.paint.setBlendMode((this.#mode = mode));
    if (this.strokes) this.#loadLine(state);
    return this.paint;
  }

  /** @param {Shading | null} shading @param {boolean} smooth */
  #loadShader(shading, smooth) {
    const variant = shading ? shading.version * 2 + Number(smooth) : 0;
    if (shading === this.#shading && variant === this.#variant) return;
    const shader = shading?.makeShader(smooth) ?? null;
    this.paint.setShader(shader);
    this.paint.setDither(shading?.source === -1);
    shader?.delete();
    this.#shading = shading;
    this.#variant = variant;
    this.#blank = !shader;
  }

  /** @param {State} state */
  #loadLine({ lineWidth, lineCap, lineJoin, miterLimit, lineDash, lineDashOffset }) {
    const { paint } = this;
    const line = this.#line;
    if (line.width !== lineWidth) setStrokeWidth(this.#address, (line.width = lineWidth));
    if (line.cap !== lineCap) paint.setStrokeCap(CAPS[(line.cap = lineCap)]);
    if (line.join !== lineJoin) paint.setStrokeJoin(JOINS[(line.join = lineJoin)]);
    if (line.miter !== miterLimit) paint.setStrokeMiter((line.miter = miterLimit));
    if (line.dashed || lineDash.length > 0) {
      line.dashed = lineDash.some((length) => length > 0);
      const dashes = line.dashed ? skia.PathEffect.MakeDash(lineDash, lineDashOffset) : null;
      paint.setPathEffect(dashes);
      dashes?.delete();
    }
  }
}

export const fillBrush = new Brush(false);
export const strokeBrush = new Brush(true);
