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

/** @typedef {{ read: (value: any) => unknown, show?: (value: any) => unknown }} Kind */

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
const style = {
  read: (value) =>
    typeof value === "string"
      ? parseColour(value)
      : ((CanvasGradient.find(value) ?? CanvasPattern.find(value))?.shading ??
        parseColour(String(value))),
  show: (value) => (value instanceof Shading ? value.shell : formatColour(value)),
};
const widths = ["ultra-", "extra-", "", "semi-"].flatMap((n) => [`${n}condensed`, `${n}expanded`]);

/** @type {Partial<Record<keyof State, Kind>>} */
const KINDS = {
  fillStyle: style,
  strokeStyle: style,
  globalAlpha: number((alpha) => alpha >= 0 && alpha <= 1),
  globalCompositeOperation: oneOf(...Object.keys(BLEND_MODES)),
  filter: parsed(parseFilter),
  imageSmoothingEnabled: { read: Boolean },
  imageSmoothingQuality: oneOf("low", "medium", "high"),
  lineWidth: number((width) => width > 0),
  lineCap: oneOf(...Object.keys(CAPS)),
  lineJoin: oneOf(...Object.keys(JOINS)),
  miterLimit: number((limit) => limit > 0),
  lineDashOffset: number(),
  shadowColor: { read: (value) => parseColour(String(value)), show: formatColour },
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

/** @type {Record<string, import("./bindings.js").Property<{ state: Record<string, any> }>>} */
export const stateProperties = Object.fromEntries(
  Object.entries(KINDS).map(([name, { read, show }]) => [
    name,
    {
      get: ({ state }) => (show ? show(state[name]) : state[name]),
      set(context, given) {
        const value = read(given);
        if (value === null) ignored(name, given);
        else context.state[name] = value;
      },
    },
  ]),
);
