// Conversions to sRGB, with the constants of CSS Color 4. Channels run from 0 to 1.

/** @typedef {readonly number[]} Triple */

/** @type {(rows: Triple[], v: Triple) => number[]} */
const apply = (rows, v) => rows.map((row) => row[0] * v[0] + row[1] * v[1] + row[2] * v[2]);

/** @type {(c: number) => number} */
const encode = (c) => (c <= 0.0031308 ? 12.92 * c : 1.055 * c ** (1 / 2.4) - 0.055);
/** @type {(c: number) => number} */
const decode = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);

const XYZ_D50_TO_LINEAR = [
  [3.1341359, -1.6173859, -0.4906622],
  [-0.9787955, 1.9162543, 0.0334429],
  [0.0719554, -0.2289768, 1.405386],
];
const P3_TO_LINEAR = [
  [1.2249402, -0.2249402, 0],
  [-0.042057, 1.042057, 0],
  [-0.0196376, -0.078636, 1.0982736],
];
const OKLAB_TO_CONES = [
  [1, 0.3963377774, 0.2158037573],
  [1, -0.1055613458, -0.0638541728],
  [1, -0.0894841775, -1.291485548],
];
const CONES_TO_LINEAR = [
  [4.0767416621, -3.3077115913, 0.2309699292],
  [-1.2684380046, 2.6097574011, -0.3413193965],
  [-0.0041960863, -0.7034186147, 1.707614701],
];
const LINEAR_TO_CONES = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const CONES_TO_OKLAB = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
];

/** @type {(twelfths: number, lightness: number, reach: number) => number} */
function hslChannel(twelfths, lightness, reach) {
  const k = twelfths < 12 ? twelfths : twelfths - 12;
  return lightness - reach * Math.max(-1, Math.min(k - 3, 9 - k, 1));
}

/** @type {(hue: number, saturation: number, lightness: number) => number[]} */
export function fromHsl(hue, saturation, lightness) {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  // The remainder of two fractions is slow, so it is avoided where a subtraction gives the same.
  const raised = (Math.abs(hue) < 360 ? hue : hue % 360) + 360;
  const turn = (raised < 360 ? raised : raised === 720 ? 0 : raised - 360) / 30;
  return [
    hslChannel(turn, lightness, reach),
    hslChannel(8 + turn, lightness, reach),
    hslChannel(4 + turn, lightness, reach),
  ];
}

/** @type {(hue: number, white: number, black: number) => number[]} */
export const fromHwb = (hue, white, black) =>
  fromHsl(hue, 1, 0.5).map((c) =>
    white + black >= 1 ? white / (white + black) : c * (1 - white - black) + white,
  );

/** @param {Triple} lab */
export function fromLab([lightness, a, b]) {
  const y = (lightness + 16) / 116;
  const [fx, fy, fz] = [y + a / 500, y, y - b / 200].map((f) =>
    f > 6 / 29 ? f ** 3 : (116 * f - 16) * (27 / 24389),
  );
  return fromLinear(apply(XYZ_D50_TO_LINEAR, [fx * 0.9642957, fy, fz * 0.8251046]));
}

/** @param {Triple} lab */
export function fromOklab(lab) {
  const cones = apply(OKLAB_TO_CONES, lab).map((c) => c ** 3);
  return fromLinear(apply(CONES_TO_LINEAR, cones));
}

/** @param {Triple} rgb */
export const toOklab = (rgb) =>
  apply(CONES_TO_OKLAB, apply(LINEAR_TO_CONES, toLinear(rgb)).map(Math.cbrt));

/** @param {Triple} lch */
export function fromPolar([lightness, chroma, hue]) {
  const angle = (hue * Math.PI) / 180;
  const radius = Math.max(chroma, 0);
  return [lightness, radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** @param {Triple} rgb */
export const fromLinear = (rgb) => rgb.map(encode);

/** @param {Triple} rgb */
export const toLinear = (rgb) => rgb.map(decode);

/** @param {Triple} rgb */
export const fromP3 = (rgb) => fromLinear(apply(P3_TO_LINEAR, toLinear(rgb)));
