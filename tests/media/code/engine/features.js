// Each section is one program for a 160×120 canvas. All of them begin with this preamble.
const grid = (items, draw, columns = 4, step = 40) =>
  items.forEach((item, i) => {
    ctx.save();
    ctx.translate((i % columns) * step, Math.floor(i / columns) * step);
    ctx.beginPath();
    draw(item, i);
    ctx.restore();
  });
function tile(width = 16, height = 12) {
  const element = Object.assign(document.createElement("canvas"), { width, height });
  const c = element.getContext("2d");
  c.fillStyle = "#d4442e";
  c.fillRect(0, 0, width / 2, height);
  c.fillStyle = "rgba(20, 90, 200, 0.6)";
  c.arc(width / 2, height / 2, height / 2.5, 0, 7);
  c.fill();
  return element;
}
function stops(gradient) {
  gradient.addColorStop(0.8, "rgba(0, 60, 200, 0.3)");
  gradient.addColorStop(0.1, "gold");
  gradient.addColorStop(0.5, "crimson");
  gradient.addColorStop(0.5, "teal");
  return gradient;
}
function backdrop() {
  ctx.fillStyle = "rgba(230, 160, 40, 0.8)";
  for (let x = 5; x < 160; x += 40) ctx.fillRect(x, 0, 18, 120);
}
const attempt = (action) => {
  try {
    const value = action();
    console.log(typeof value === "number" ? Number(value.toFixed(3)) + 0 : String(value));
  } catch (error) {
    console.log(error.name);
  }
};
ctx.fillStyle = "#2a7f62";
ctx.strokeStyle = "#402060";

// == rectangles
ctx.fillRect(5.5, 5.25, 40, 30);
ctx.fillRect(100, 50, -30, -40);
ctx.lineWidth = 5;
ctx.strokeRect(20, 60, 50.5, 40);
ctx.lineJoin = "round";
ctx.strokeRect(110, 20, 0, 60);
ctx.strokeRect(130, 20, 0, 0);
ctx.clearRect(15.5, 15.25, 70, 8);
ctx.rotate(0.2);
ctx.clearRect(30, 50, 30, 30);

// == curves
ctx.lineTo(10, 10);
ctx.quadraticCurveTo(80, -20, 140, 40);
ctx.bezierCurveTo(200, 120, 20, 20, 60, 110);
ctx.closePath();
ctx.lineTo(20, 100);
ctx.lineTo(NaN, 3);
ctx.lineTo("5", "60");
ctx.fill();
ctx.stroke();

// == arcs
const sweeps = [[0, 7], [0, 2 * Math.PI], [1, 4], [4, 1], [-1, -9], [2, 2]];
grid([false, true].flatMap((back) => sweeps.map((s) => [...s, back])), (args) => {
  ctx.arc(20, 20, 15, ...args);
  ctx.fill();
  ctx.lineWidth = 3;
  ctx.stroke();
});

// == ellipses
grid([...Array(12).keys()], (i) => {
  if (i % 3 === 0) ctx.moveTo(20, 20);
  ctx.ellipse(20, 20, 17, i === 5 ? 0 : 9, i * 0.4, i * 0.7, i * 0.7 + 1 + i * 0.6, i % 2);
  ctx.fill();
  ctx.lineWidth = 2;
  ctx.stroke();
});

// == arcTo
grid([[35, 35, 12], [5, 35, 6], [39, 5, 9], [35, 35, 0], [30, 5, 8], [10, 20, 3], [20, 38, 14]], ([x, y, r]) => {
  ctx.moveTo(3, 5);
  ctx.arcTo(30, 5, x, y, r);
  ctx.lineTo(x, y);
  ctx.lineWidth = 3;
  ctx.stroke();
});

// == roundRect
const radii = [undefined, 8, [2, 12], [2, 8, 14], [0, 5, 10, 15], 90, { x: 14, y: 5 }, [{ x: 40, y: 9 }, 3]];
grid([...radii, ...radii.slice(3, 7)], (r, i) => {
  if (i < 8) ctx.roundRect(4, 4, 32, 28, r);
  else ctx.roundRect(36, i % 2 ? 32 : 4, -32, i % 2 ? -28 : 28, r);
  ctx.fill();
  ctx.lineWidth = 2;
  ctx.stroke();
});

// == fill rules
grid(["nonzero", "evenodd", "nonzero", "evenodd"], (rule, i) => {
  for (let k = 0; k < 5; k++) ctx.lineTo(30 + 28 * Math.sin(k * 2.513), 30 - 28 * Math.cos(k * 2.513));
  if (i < 2) return ctx.fill(rule);
  ctx.clip(rule);
  ctx.fillRect(0, 0, 60, 60);
}, 2, 60);

// == path strings
grid([
  "M5 5H35V35h-20v-10z", "m5,5 30,5-10,25z l5 30", "M5 30C5 0 20 0 20 20S35 40 35 5", "M2 20q8-25 16 0t16 0",
  "M5 20A12 8 30 1 0 30 20", "M5 20a10 10 0 0130 0z", "M5 5L35 5 20 35 oops L0 40", "M.5.5 3e1 1e1 20 35",
  "M5 20A0 5 0 0 0 30 30", "L5 5 30 30", "M5 5T20 30S30 5 35 35", "M5 5 35 10 20 35 9",
], (text) => {
  ctx.fill(new Path2D(text));
  ctx.lineWidth = 2;
  ctx.stroke(new Path2D(text));
});

// == Path2D
const leaf = new Path2D("M0 0Q20-20 40 0Q20 20 0 0");
const flower = new Path2D(leaf);
flower.rect(5, 30, 20, 20);
for (let i = 0; i < 6; i++) flower.addPath(leaf, new DOMMatrix().translate(90, 60).rotate(i * 60).scale(1.2, 0.7));
flower.addPath(leaf, { e: 10, f: 100 });
ctx.fill(flower, "evenodd");
ctx.stroke(flower);

// == nested clips
ctx.arc(70, 60, 55, 0, 7);
ctx.clip();
ctx.save();
ctx.rotate(0.3);
ctx.clip(new Path2D("M30 0h90v60h-90z"));
ctx.resetTransform();
ctx.fillRect(0, 0, 160, 120);
ctx.restore();
ctx.fillStyle = "#c036";
ctx.fillRect(0, 50, 160, 120);
ctx.beginPath();
ctx.clip();
ctx.fillRect(0, 0, 160, 120);

// == transforms
ctx.moveTo(10, 10);
ctx.translate(40, 10);
ctx.lineTo(30, 0);
ctx.rotate(0.6);
ctx.arc(50, 20, 20, 0, 4);
ctx.scale(3, 1);
ctx.lineWidth = 4;
ctx.stroke();
ctx.setTransform(1, 0.2, -0.4, 1, 60, 70);
ctx.fillRect(0, 0, 40, 30);
ctx.save();
ctx.scale(0, 0);
ctx.fillRect(0, 0, 400, 400);
ctx.restore();
ctx.setTransform(new DOMMatrix("translate(20px, 90px) rotate(20deg)").skewX(20));
ctx.transform(-1, 0, 0, 1, 10, 0);
ctx.fillRect(0, 0, 20, 20);

// == caps and joins
const ends = ["butt", "round", "square"].flatMap((cap) => ["miter", "round", "bevel", 2].map((join) => [cap, join]));
grid(ends, ([cap, join]) => {
  Object.assign(ctx, { lineWidth: 6, lineCap: cap }, join === 2 ? { miterLimit: 2 } : { lineJoin: join });
  [[8, 34], [16, 12], [24, 34]].forEach((point) => ctx.lineTo(...point));
  ctx.moveTo(33, 10);
  ctx.lineTo(33, 10);
  ctx.stroke();
});

// == thin lines
for (let i = 0; i < 14; i++) {
  ctx.lineWidth = 0.1 + i * 0.15;
  ctx.beginPath();
  ctx.moveTo(5 + i * 10, 5);
  ctx.lineTo(5 + i * 11, 60);
  ctx.stroke();
  ctx.stroke(new Path2D(`M${5 + i * 11} 65q20 25 0 50`));
}

// == dashes
grid([[6, 3], [4], [8, 2, 2], [0, 7], [0, 0], []].flatMap((d) => [d, d]), (dashes, i) => {
  ctx.setLineDash(dashes);
  Object.assign(ctx, { lineWidth: 3, lineDashOffset: i - 4, lineCap: i % 2 ? "round" : "butt" });
  if (i % 2) ctx.arc(20, 20, 14, 0, 2 * Math.PI);
  else ctx.rect(5, 5, 30, 30);
  ctx.stroke();
});

// == linear gradients
ctx.fillStyle = stops(ctx.createLinearGradient(10, 0, 150, 40));
ctx.fillRect(0, 0, 160, 50);
ctx.fillStyle.addColorStop(1, "black");
ctx.globalAlpha = 0.7;
ctx.fillRect(0, 50, 160, 20);
ctx.strokeStyle = ctx.fillStyle;
ctx.lineWidth = 12;
ctx.scale(0.5, 1);
ctx.strokeRect(20, 85, 270, 25);
ctx.fillStyle = stops(ctx.createLinearGradient(5, 5, 5, 5));
ctx.fillRect(0, 0, 100, 100);
ctx.fillStyle = ctx.createLinearGradient(0, 0, 50, 5);
ctx.fillRect(0, 0, 100, 100);

// == radial gradients
grid([[20, 20, 0, 20, 20, 20], [12, 12, 3, 20, 20, 18], [5, 20, 4, 32, 20, 9], [20, 20, 18, 20, 20, 2], [9, 9, 6, 30, 30, 6], [20, 20, 9, 20, 20, 9]], (circles) => {
  ctx.fillStyle = stops(ctx.createRadialGradient(...circles));
  ctx.fillRect(0, 0, 40, 40);
});

// == conic gradients
grid([0, 1, -2.5, 9], (angle) => {
  ctx.fillStyle = stops(ctx.createConicGradient(angle, 30.2, 25.1));
  ctx.fillRect(0, 0, 60, 60);
}, 2, 60);

// == patterns
grid(["repeat", "repeat-x", "repeat-y", "no-repeat", null, "", "repeat", "no-repeat", "repeat"], (repetition, i) => {
  const source = tile();
  ctx.fillStyle = ctx.createPattern(source, repetition);
  source.getContext("2d").clearRect(0, 0, 99, 99);
  if (i > 3) ctx.fillStyle.setTransform(new DOMMatrix().rotate(i * 3).scale(1.37));
  ctx.imageSmoothingEnabled = i !== 6;
  ctx.globalAlpha = i === 8 ? 0.5 : 1;
  ctx.fillRect(0, 0, 38, 38);
});

// == colours
grid([
  "#f80", "#f808", "#12ab9c", "#12AB9C80", " RebeccaPurple ", "transparent", "currentColor", "rgb(10.6, 200.4, 300)",
  "rgba(10%, 50%, 90%, 40%)", "rgb(200 30 90 / .5)", "rgb(50% 30 none)", "rgba(1e2,0,0,2)", "rgb(0,90,200", "rgb(0, 50%, 9)",
  "hsl(-40, 80%, 40%)", "hsla(0.3turn 60% 50% / 70%)", "hsl(2rad, 120%, 30%)", "hsl(200 50 50)", "hsl(200, 50, 50)",
  "hwb(40 10% 30%)", "hwb(0 70% 70%)", "lab(55 40 -30)", "lch(70% 50 130)", "oklab(0.6 -0.1 0.08)",
  "oklch(70% 0.15 40 / 0.8)", "oklch(0.7 0.35 150)", "color(srgb 0.2 0.4 0.9)", "color(srgb-linear 0.2 0.4 0.9)",
  "color(display-p3 0.7 0.4 0.3)", "color-mix(in srgb, red 30%, #00f8)", "color-mix(in oklab, gold, navy)",
  "color-mix(in srgb, red 20%, blue 20%)", "rgb(NaN, 0, 0)", "#12345", "constructor", ["#08f"],
], (colour) => {
  ctx.fillStyle = colour;
  ctx.fillRect(0, 0, 20, 20);
}, 8, 20);

// == faint glazes
for (let i = 0; i < 150; i++) {
  ctx.fillStyle = i % 2 ? `rgba(200, 40, 90, ${0.004 + i / 9000})` : `hsla(200, 70%, 40%, 0.013)`;
  ctx.globalAlpha = i % 3 ? 1 : 0.6;
  ctx.fillRect(i, 0, 160, 60);
  ctx.beginPath();
  ctx.ellipse(i, 90, 60, 25, 0, 0, 7);
  ctx.fill();
}

// == composite modes
backdrop();
grid([
  "source-over", "source-in", "source-out", "source-atop", "destination-over", "destination-in", "destination-out",
  "destination-atop", "copy", "xor", "lighter", "multiply", "screen", "overlay", "darken", "lighten", "color-dodge",
  "color-burn", "hard-light", "soft-light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "clear",
], (mode) => {
  ctx.clip(new Path2D("M0 0h20v20h-20z"));
  ctx.fillStyle = "#c33d";
  ctx.fillRect(0, 0, 20, 9);
  ctx.globalCompositeOperation = mode;
  ctx.fillStyle = "rgba(40, 120, 220, 0.8)";
  ctx.fillRect(3, 3, 14, 14);
}, 8, 20);

// == shadows
grid([...Array(12).keys()], (i) => {
  Object.assign(ctx, { shadowColor: i % 2 ? "#c008" : "navy", shadowBlur: i, shadowOffsetX: 4, shadowOffsetY: i - 5 });
  if (i === 3) ctx.globalAlpha = 0.5;
  if (i === 5) ctx.fillStyle = stops(ctx.createLinearGradient(0, 0, 30, 0));
  if (i === 7) ctx.fillStyle = ctx.createPattern(tile(), "repeat");
  if (i === 8) ctx.scale(1.4, 0.6);
  ctx.arc(18, 20, 11, 0, 5);
  if (i % 4 === 2) ctx.strokeRect(8, 8, 20, 20);
  else if (i === 9) ctx.drawImage(tile(), 8, 8);
  else if (i === 11) ctx.fillRect(8, 8, 20, 20);
  else ctx.fill();
});

// == shadows with composite modes
backdrop();
grid(["source-atop", "destination-over", "destination-out", "xor", "lighter", "multiply", "screen", "copy", "source-in", "destination-atop", "difference", "color"], (mode) => {
  ctx.clip(new Path2D("M0 0h40v40h-40z"));
  Object.assign(ctx, { shadowColor: "#00f9", shadowBlur: 4, shadowOffsetX: 6, shadowOffsetY: 5 });
  Object.assign(ctx, { globalCompositeOperation: mode, fillStyle: "#2a7f62cc" });
  ctx.fillRect(6, 6, 22, 22);
});

// == shadow of a shape beyond the edge
Object.assign(ctx, { shadowColor: "black", shadowBlur: 12, shadowOffsetX: 500 });
ctx.arc(-460, 60, 25, 0, 7);
ctx.fill();
ctx.drawImage(tile(40, 40), -400, 40);

// == filters
grid([
  "blur(1px)", "blur(4px)", "brightness(150%)", "contrast(0.4)", "grayscale(0.8)", "hue-rotate(100deg)", "invert()",
  "opacity(.4)", "saturate(3)", "sepia(90%)", "drop-shadow(3px 4px 2px rgba(0, 0, 90, .7))", "blur(2px)contrast(3) sepia(1)",
], (filter) => {
  ctx.filter = filter;
  ctx.fillStyle = stops(ctx.createLinearGradient(5, 0, 35, 0));
  ctx.fillRect(7, 7, 26, 26);
});

// == filters with everything else
backdrop();
grid([...Array(8).keys()], (i) => {
  ctx.filter = "blur(2.5px)";
  if (i === 0) ctx.scale(2, 0.5);
  if (i === 1) ctx.globalCompositeOperation = "multiply";
  if (i === 2) Object.assign(ctx, { shadowColor: "red", shadowOffsetX: 6, shadowBlur: 3 });
  if (i === 3) ctx.clip(new Path2D("M0 0L40 0 0 40z"));
  if (i === 4) ctx.translate(-22, 0);
  if (i === 5) ctx.filter = "blur(3)";
  ctx.globalAlpha = 0.8;
  ctx.lineWidth = 7;
  if (i === 6) ctx.drawImage(tile(), 4, 4, 32, 24);
  else ctx.stroke(new Path2D("M8 35L18 15 28 35"));
});
ctx.filter = "blur(30px)";
ctx.fillRect(100, 90, 90, 60);

// == drawImage
const picture = tile();
grid([[4, 4], [4.5, 4.25], [2, 2, 35, 30], [36, 36, -30, -30], [4, 2, 8, 8, 2, 2, 36, 36], [-8, -6, 32, 24, 0, 0, 40, 40], [5, 5, 7, 5]], (args) => ctx.drawImage(picture, ...args));
ctx.drawImage(canvas, 0, 0, 160, 40, 0, 80, 100, 25);
ctx.rotate(0.3);
ctx.globalAlpha = 0.6;
ctx.drawImage(picture, 130, 20, 32, 24);

// == image smoothing
grid([false, "low", "medium", "high"].flatMap((q) => [[q, 8], [q, 150], [q, 61]]), ([quality, side]) => {
  ctx.imageSmoothingEnabled = Boolean(quality);
  ctx.imageSmoothingQuality = quality || "low";
  ctx.drawImage(tile(side, side), 2, 2, 37, 37);
}, 4);

// == offscreen canvases
const offscreen = new OffscreenCanvas(50, 50);
const other = offscreen.getContext("2d");
other.drawImage(tile(), 0, 0, 48, 48);
ctx.drawImage(offscreen.transferToImageBitmap(), 5, 5);
other.fillRect(0, 0, 9, 9);
ctx.drawImage(offscreen, 60, 5);
const solid = new OffscreenCanvas(50, 50).getContext("2d", { alpha: false });
solid.drawImage(tile(), 0, 0, 48, 48);
solid.clearRect(5, 5, 10, 10);
ctx.drawImage(solid.canvas, 60, 60);

// == image data
backdrop();
const data = ctx.getImageData(-10, -10, 60, 50);
data.data.forEach((value, i) => (data.data[i] = i % 4 === 2 ? i % 251 : value));
ctx.globalAlpha = 0.1;
ctx.translate(30, 30);
ctx.putImageData(data, 90.7, 60);
ctx.putImageData(data, 0, 60, 40, 40, -22, -22);
ctx.putImageData(new ImageData(new Uint8ClampedArray(1600).fill(130), 20), -5, -5);
ctx.putImageData(ctx.createImageData(10, 10), 48, 10);

// == resetting
ctx.translate(50, 50);
ctx.fillRect(0, 0, 50, 50);
canvas.width = 160;
ctx.fillRect(0, 0, 30, 30);
ctx.rect(0, 0, 5, 5);
ctx.clip();
ctx.reset();
ctx.restore();
ctx.fillRect(40, 10, 30, 30);

// == values of properties
ctx.fillRect(0, 0, 9, 9);
for (const [name, ...values] of [
  ["fillStyle", "RED", "rgba(1,2,3,0.5)", "#1234", "hsl(10 50% 50% / 0.123)", "nonsense", null],
  ["lineWidth", "3", 0, -1, NaN], ["globalAlpha", 0.25, 2], ["lineCap", "round", "ROUND"], ["shadowBlur", -1],
  ["shadowColor", "x"], ["filter", "blur(2px)", "blur(-1px)", "", "none"], ["globalCompositeOperation", "add"],
  ["font", "bold 12pt Arial", "12px", "italic 2em/3 serif"], ["textAlign", "middle"], ["letterSpacing", "2px", "2"],
]) for (const value of values) attempt(() => ((ctx[name] = value), ctx[name]));
attempt(() => (ctx.setLineDash([1, 2, 3]), ctx.setLineDash([-1]), ctx.getLineDash()));
attempt(() => ctx.canvas === canvas && ctx instanceof CanvasRenderingContext2D);
attempt(() => ctx.getImageData(4, 4, 1, 1).data);

// == values of matrices
ctx.fillRect(0, 0, 9, 9);
ctx.translate(3, 4);
ctx.rotate(0.5);
const m = ctx.getTransform().scale(2, 3, 1, 5, 5).skewY(10).flipX().multiply(new DOMMatrix([1, 2, 3, 4, 5, 6]));
for (const matrix of [m, m.inverse(), new DOMMatrix().rotateFromVector(1, 2).translateSelf(2, 1).preMultiplySelf(m)]) {
  for (const cell of ["a", "m12", "c", "m22", "e", "m42", "m33", "isIdentity"]) attempt(() => (+matrix[cell]).toFixed(2));
}
attempt(() => new DOMPoint(1, 2).matrixTransform(m).x.toFixed(2));

// == hit tests
const ring = new Path2D("M10 10h60v60h-60zM25 25h30v30h-30z");
ctx.translate(20, 0);
ctx.fill(ring);
ctx.arc(100, 40, 20, 0, 7);
ctx.lineWidth = 8;
for (const [x, y] of [[35, 15], [60, 40], [15, 15], [120, 40], [142, 40], [28, 40], [NaN, 0]]) {
  console.log(ctx.isPointInPath(x, y), ctx.isPointInPath(ring, x, y), ctx.isPointInPath(ring, x, y, "evenodd"));
  console.log(ctx.isPointInStroke(x, y), ctx.isPointInStroke(ring, x, y));
}
for (const dashes of [[10, 6], [9, 3, 2, 12]]) {
  ctx.setLineDash(dashes);
  console.log(Array.from({ length: 50 }, (_, i) => +ctx.isPointInStroke(ring, 36.5 + i, 10)).join(""));
}

// == errors
ctx.fillRect(0, 0, 9, 9);
[
  () => ctx.arc(0, 0, -1, 0, 1), () => ctx.ellipse(0, 0, 1, -1, 0, 0, 1), () => ctx.arcTo(0, 0, 1, 1, -1),
  () => ctx.roundRect(0, 0, 9, 9, -1), () => ctx.roundRect(0, 0, 9, 9, []), () => ctx.fillRect(1, 2, 3),
  () => ctx.fill("odd"), () => ctx.fill(null), () => ctx.fill(undefined), () => ctx.stroke({}), () => ctx.stroke(undefined),
  () => ctx.createLinearGradient(0, 0, NaN, 1), () => ctx.createRadialGradient(0, 0, -1, 0, 0, 1),
  () => ctx.createLinearGradient(0, 0, 1, 1).addColorStop(2, "red"), () => ctx.createPattern(tile(), "mirror"),
  () => ctx.createLinearGradient(0, 0, 1, 1).addColorStop(0, "rouge"), () => ctx.drawImage({}, 0, 0),
  () => ctx.drawImage(new OffscreenCanvas(0, 5), 0, 0), () => ctx.drawImage(canvas, 0, 0, 1), () => ctx.getImageData(0, 0, 0, 1),
  () => ctx.getImageData(NaN, 0, 1, 1), () => ctx.putImageData({}, 0, 0), () => new ImageData(new Uint8ClampedArray(12), 2),
  () => ctx.setTransform(1, 2), () => ctx.setLineDash(3), () => new CanvasGradient(), () => ctx.fillText("a"),
  () => ctx.fillRect(0, 0, undefined, 1), () => ctx.fill.call({}),
].forEach(attempt);
// == errors of image data and matrices
ctx.fillRect(0, 0, 9, 9);
{
  const bytes = (count) => new Uint8ClampedArray(count);
  const pattern = ctx.createPattern(tile(), "repeat");
  const outcome = (act) => { try { return String(act()); } catch (error) { return `${error.name}:${error.code}`; } };
  const sizes = [
    [], [3], [3, 2], [-3, 2], [2.9, "2"], [NaN, 2], [3, 2, 1], [3, 2, {}], [3, 2, null], [3, 2, {}, {}],
    [3, 2, { colorSpace: "cmyk" }], [bytes(0), 1], [bytes(6), 1], [bytes(24)], [bytes(24), 0], [bytes(24), 4],
    [bytes(24), 3], [bytes(24), 3, 2], [bytes(24), 3, 3], [bytes(24), 3, undefined], [bytes(24), -3],
    [new Int8Array(24), 3, 2], [[1, 2, 3, 4], 1, 1],
  ];
  console.log(...sizes.map((args) => outcome(() => new ImageData(...args).height)));
  const matrices = [{ b: 1, m12: 2 }, { f: 3, m42: 3 }, { a: NaN, m11: NaN }, { e: 0, m41: -0 }, { d: null, m22: 1 }, { a: 1n }, 4, null];
  for (const use of [(m) => pattern.setTransform(m), (m) => ctx.setTransform(m), (m) => new Path2D().addPath(new Path2D(), m)]) {
    console.log(...matrices.map((matrix) => outcome(() => use(matrix))));
  }
  console.log(...[
    () => canvas.getContext("3d"), () => new OffscreenCanvas(1, 1).getContext("3d"), () => ctx.createPattern(new Image(), "repeat"),
    () => ctx.drawImage(new Image(), 0, 0), () => canvas.toDataURL().slice(0, 30), () => ctx.arc(0, 0, -1, 0, 1),
    () => ctx.createPattern(canvas, "tiled"), () => ctx.lineTo(1n, 1), () => ctx.createConicGradient(1n, 1, 1),
  ].map(outcome));
}
// == paths of no length
ctx.lineWidth = 7;
ctx.lineCap = "round";
[
  (p) => p.lineTo(5, 5), (p) => { p.lineTo(5, 5); p.lineTo(5, 5); }, (p) => p.quadraticCurveTo(5, 5, 5, 5),
  (p) => p.bezierCurveTo(5, 5, 5, 5, 5, 5), (p) => p.arcTo(5, 5, 9, 9, 3), (p) => p.arc(5, 5, 0, 0, 7), (p) => p.arc(2, 5, 3, 0, 0),
  (p) => p.ellipse(5, 5, 0, 0, 0, 0, 7), (p) => p.rect(5, 5, 0, 0), (p) => p.roundRect(5, 5, 0, 0, 2), (p) => p.lineTo(5.01, 5), () => {},
].forEach((dot, column) => {
  const elsewhere = (p) => { p.moveTo(-30, -200); p.lineTo(-20, -200); };
  [
    () => {}, (p) => p.closePath(), elsewhere, (p) => { p.closePath(); elsewhere(p); }, (p) => p.moveTo(9, 9),
    (p) => { p.closePath(); p.lineTo(8, 5); },
  ].forEach((after, row) => {
    for (const [half, p] of [ctx, new Path2D()].entries()) {
      ctx.setTransform(1, 0, 0, 1, column * 13, row * 10 + half * 60);
      ctx.beginPath();
      p.moveTo(5, 5);
      dot(p);
      after(p);
      if (half) ctx.stroke(p);
      else ctx.stroke();
    }
  });
});
// == spellings of colours
ctx.fillRect(0, 0, 9, 9);
for (const text of [
  "rgb(1,2,3)", "rgba(1.5, 2.49, .5, .25)", "rgb(10%,20%,30%)", "rgb(10%,20,30)", "rgb(1,2,3,50%)", "rgb(1,2)", "rgb(1,2,3,4,5)",
  "rgb(1.,2,3)", "rgb(1..2,2,3)", "rgb(1,,3)", "rgb(1,2,3", "rgb(1,2,3))", "rgb(-1,+2,3e1)", "RGB( 1 , 2 , 3 )", "rgb(0000000012.6000,2,3)",
  "hsl(400.123456789012,50%,40%)", "hsl(-30,50%,40%)", "hsl(.5turn,50%,40%)", "hsl(30%,50%,40%)", "hsla(720,100%,50%,1)", "hslaa(1,2%,3%)",
  "#abc", "#ABCD", "#a1b2c3", "#a1b2c380", " #abc ", "#abcde", "#abg", "#ab`", "#ab:", "red", "",
]) {
  ctx.fillStyle = "#123456";
  ctx.fillStyle = text;
  console.log(text, ctx.fillStyle);
}
// == the current colour
{
  const loose = tile().getContext("2d");
  const show = (c) => { c.fillStyle = c.shadowColor = "currentColor"; console.log(c.fillStyle, c.shadowColor); };
  loose.canvas.style.color = "red";
  show(loose);
  document.body.style.color = "teal";
  show(ctx);
  canvas.setAttribute("style", "border-color: red; color: orange");
  show(ctx);
  ctx.fillRect(0, 0, 30, 30);
  canvas.removeAttribute("style");
  show(ctx);
}
// == hit tests under large scales
ctx.fillRect(0, 0, 9, 9);
ctx.scale(50, 50);
ctx.lineWidth = 0.02;
ctx.setLineDash([0.5, 0.5]);
ctx.arc(1, 1, 1, 0, 6);
console.log(...[0.1, 0.47, 0.53, 0.97, 1.03, 1.47].map((a) => ctx.isPointInStroke(50 + 50 * Math.cos(a), 50 + 50 * Math.sin(a))));
ctx.setTransform(1e300, 0, 0, 1e300, 0, 0);
ctx.beginPath();
ctx.rect(-1, -1, 2, 2);
console.log(ctx.isPointInPath(0, 0));
// == additions to built-ins
{
  const samples = [[1], new Uint8ClampedArray(1), new Float32Array(1), new Map(), new Set(), new WeakMap(), /a/, () => {}, "a", 1, true,
    new Date(0), new RangeError(), Promise.resolve(), new ArrayBuffer(1), [].values(), Symbol()];
  samples.forEach((sample, i) => {
    const shared = Object.getPrototypeOf(sample);
    shared["own" + i] = () => i;
    Object.assign(shared, { twice: () => 2 * i });
    Object.defineProperty(shared, "half", { get: () => i / 2, configurable: true });
    console.log(sample["own" + i](), sample.twice(), sample.half);
  });
  console.log("later" in Array.prototype);
  Object.prototype.mapValues = function (change) { return Object.values(this).map(change); };
  Array.range = (count) => [...Array(count).keys()];
  Number.middle = (a, b) => (a + b) / 2;
  console.log(...{ a: 1, b: 2 }.mapValues((x) => x * 3), ...Array.range(2), Number.middle(1, 2));
  ctx.fillStyle = stops(ctx.createLinearGradient(0, 0, 90, 0));
  ctx.fillRect(0, 0, 90, 90);
  ctx.putImageData(ctx.getImageData(0, 0, 40, 40), 100, 60);
}
