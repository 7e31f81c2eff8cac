// A context's drawing state, and the properties that set it.

import { BLACK, TRANSPARENT, formatColour, parseColour } from "./colour.js";
import { parseLength } from "./css.js";
import { NO_FILTER, parseFilter } from "./filter.js";
import { DEFAULT_FONT, parseFont } from "./font.js";
import { skia } from "./host.js";
import { IDENTITY } from "./matrix.js";
import { ignored } from "./report.js";
import { CanvasGradient, CanvasPattern, Shading } from "./styles.js";

/** @typedef {import("./colour.js").Colour | Shading} Style */
/** @typedef {import("./context.js").Context} Context */
/** @typedef {ReturnType<typeof initialState>} State */

const { BlendMode, StrokeCap, StrokeJoin } = skia;

/** @type {Record<string, import("canvaskit-wasm").BlendMode>} */
export const BLEND_MODES = {
  "source-over": BlendMode.SrcOver,
  "source-in": BlendMode.SrcIn,
  "source-out": BlendMode.SrcOut,
  "source-atop": BlendMode.SrcATop,
  "destination-over": BlendMode.DstOver,
  "destination-in": BlendMode.DstIn,
  "destination-out": BlendMode.DstOut,
  "destination-atop": BlendMode.DstATop,
  clear: BlendMode.Clear,
  copy: BlendMode.Src,
  xor: BlendMode.Xor,
  lighter: BlendMode.Plus,
  multiply: BlendMode.Multiply,
  screen: BlendMode.Screen,
  overlay: BlendMode.Overlay,
  darken: BlendMode.Darken,
  lighten: BlendMode.Lighten,
  "color-dodge": BlendMode.ColorDodge,
  "color-burn": BlendMode.ColorBurn,
  "hard-light": BlendMode.HardLight,
  "soft-light": BlendMode.SoftLight,
  difference: BlendMode.Difference,
  exclusion: BlendMode.Exclusion,
  hue: BlendMode.Hue,
  saturation: BlendMode.Saturation,
  color: BlendMode.Color,
  luminosity: BlendMode.Luminosity,
};
/** @type {Record<string, import("canvaskit-wasm").StrokeCap>} */
export const CAPS = { butt: StrokeCap.Butt, round: StrokeCap.Round, square: StrokeCap.Square };
/** @type {Record<string, import("canvaskit-wasm").StrokeJoin>} */
export const JOINS = { miter: StrokeJoin.Miter, round: StrokeJoin.Round, bevel: StrokeJoin.Bevel };

/** Its values are replaced, never changed, so a shallow copy saves it. */
export const initialState = () => ({
  matrix: IDENTITY,
  clip: /** @type {import("./bitmap.js").Clip | null} */ (null),
  fillStyle: /** @type {Style} */ (BLACK),
  strokeStyle: /** @type {Style} */ (BLACK),
  globalAlpha: 1,
  globalCompositeOperation: "source-over",
  filter: NO_FILTER,
  imageSmoothingEnabled: true,
  imageSmoothingQuality: "low",
  lineWidth: 1,
  lineCap: "butt",
  lineJoin: "miter",
  miterLimit: 10,
  lineDash: /** @type {number[]} */ ([]),
  lineDashOffset: 0,
  shadowColor: TRANSPARENT,
  shadowBlur: 0,
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  font: DEFAULT_FONT,
  fontKerning: "auto",
  fontStretch: "normal",
  fontVariantCaps: "normal",
  textAlign: "start",
  textBaseline: "alphabetic",
  textRendering: "auto",
  direction: "ltr",
  letterSpacing: "0px",
  wordSpacing: "0px",
});

/** @typedef {{ read: (value: any, context: Context) => unknown, show?: (value: any) => unknown }} Kind */

/** @param {(value: number) => boolean} allows @returns {Kind} */
const number = (allows = () => true) => ({
  read: (value) => (Number.isFinite((value = +value)) && allows(value) ? value : null),
});
/** @param {string[]} words @returns {Kind} */
const oneOf = (...words) => ({ read: (value) => words[words.indexOf(String(value))] ?? null });
/** @param {(text: string) => unknown} parse @returns {Kind} */
const parsed = (parse) => ({ read: (value) => parse(String(value)), show: ({ text }) => text });
/** @type {Kind} */
const spacing = {
  read: (value) => (Number.isNaN(parseLength((value = String(value)))) ? null : value),
};
/** @type {Kind} */
const colour = {
  read: (value, context) => parseColour(String(value), context.currentColour),
  show: formatColour,
};
const widths = ["ultra-", "extra-", "", "semi-"].flatMap((n) => [`${n}condensed`, `${n}expanded`]);

/** @type {Partial<Record<keyof State, Kind>>} */
const KINDS = {
  globalCompositeOperation: oneOf(...Object.keys(BLEND_MODES)),
  filter: parsed(parseFilter),
  imageSmoothingEnabled: { read: Boolean },
  imageSmoothingQuality: oneOf("low", "medium", "high"),
  miterLimit: number((limit) => limit > 0),
  lineDashOffset: number(),
  shadowColor: colour,
  shadowBlur: number((blur) => blur >= 0),
  shadowOffsetX: number(),
  shadowOffsetY: number(),
  font: parsed(parseFont),
  fontKerning: oneOf("auto", "normal", "none"),
  fontStretch: oneOf("normal", ...widths),
  fontVariantCaps: oneOf(
    ...["normal", "small-caps", "all-small-caps", "petite-caps", "all-petite-caps"],
    ...["unicase", "titling-caps"],
  ),
  textAlign: oneOf("start", "end", "left", "right", "center"),
  textBaseline: oneOf("alphabetic", "top", "hanging", "middle", "ideographic", "bottom"),
  textRendering: oneOf("auto", "optimizeSpeed", "optimizeLegibility", "geometricPrecision"),
  direction: oneOf("ltr", "rtl", "inherit"),
  letterSpacing: spacing,
  wordSpacing: spacing,
};

/** @type {(name: string, context: Context, given: unknown) => Style | null} */
function readStyle(name, context, given) {
  const style =
    typeof given === "string"
      ? parseColour(given, context.currentColour)
      : ((CanvasGradient.find(given) ?? CanvasPattern.find(given))?.shading ??
        parseColour(String(given), context.currentColour));
  if (!style) ignored(name, given);
  return style;
}

/** @param {Style} style */
const showStyle = (style) => (style instanceof Shading ? style.shell : formatColour(style));

/**
 * Those that a brush stroke sets are written out, since V8 is slow to store under a computed name.
 * @type {Record<string, import("./bindings.js").Property<Context>>}
 */
export const stateProperties = {
  fillStyle: {
    get: ({ state }) => showStyle(state.fillStyle),
    set(context, given) {
      const style = readStyle("fillStyle", context, given);
      if (style) context.state.fillStyle = style;
    },
  },
  strokeStyle: {
    get: ({ state }) => showStyle(state.strokeStyle),
    set(context, given) {
      const style = readStyle("strokeStyle", context, given);
      if (style) context.state.strokeStyle = style;
    },
  },
  globalAlpha: {
    get: ({ state }) => state.globalAlpha,
    set(context, given) {
      const alpha = +given;
      if (alpha >= 0 && alpha <= 1) context.state.globalAlpha = alpha;
      else ignored("globalAlpha", given);
    },
  },
  lineWidth: {
    get: ({ state }) => state.lineWidth,
    set(context, given) {
      const width = +given;
      if (width > 0 && width < Infinity) context.state.lineWidth = width;
      else ignored("lineWidth", given);
    },
  },
  lineCap: {
    get: ({ state }) => state.lineCap,
    set(context, given) {
      const cap = String(given);
      if (cap === "round" || cap === "butt" || cap === "square") context.state.lineCap = cap;
      else ignored("lineCap", given);
    },
  },
  lineJoin: {
    get: ({ state }) => state.lineJoin,
    set(context, given) {
      const join = String(given);
      if (join === "round" || join === "miter" || join === "bevel") context.state.lineJoin = join;
      else ignored("lineJoin", given);
    },
  },
};

for (const [name, { read, show }] of Object.entries(KINDS)) {
  const values = (/** @type {Context} */ { state }) => /** @type {Record<string, any>} */ (state);
  stateProperties[name] = {
    get: (context) => (show ? show(values(context)[name]) : values(context)[name]),
    set(context, given) {
      const value = read(given, context);
      if (value === null) ignored(name, given);
      else values(context)[name] = value;
    },
  };
}
