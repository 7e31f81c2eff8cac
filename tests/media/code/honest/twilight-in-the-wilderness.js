// 843x525, model-written
// Twilight in the Wilderness, after Church, shaded one pixel at a time.
const W = canvas.width, H = canvas.height;
const clamp = (t) => Math.max(0, Math.min(1, t));
const mix = (a, b, t) => a.map((v, i) => v + (b[i] - v) * t);
function hash(x, y) {
  let h = Math.imul(x, 374761393) + Math.imul(y, 668265263);
  h = Math.imul(h ^ (h >>> 13), 1274126177);
  return ((h ^ (h >>> 16)) >>> 0) / 4294967296;
}
function noise(x, y) {
  const i = Math.floor(x), j = Math.floor(y), u = x - i, v = y - j;
  const top = hash(i, j) * (1 - u) + hash(i + 1, j) * u;
  return top * (1 - v) + (hash(i, j + 1) * (1 - u) + hash(i + 1, j + 1) * u) * v;
}
const fbm = (x, y) => noise(x, y) * 0.55 + noise(x * 2.1, y * 2.1) * 0.3 + noise(x * 4.7, y * 4.7) * 0.15;
function along(points, x) {
  let i = 2;
  while (i < points.length - 2 && points[i] < x) i += 2;
  return points[i - 1] + (points[i + 1] - points[i - 1]) * (x - points[i - 2]) / (points[i] - points[i - 2]);
}

const SKY = [[0, 66, 44, 36], [200, 74, 50, 38], [265, 108, 60, 42], [303, 150, 84, 54], [316, 150, 138, 78], [360, 176, 160, 76]];
// x, y, length, breadth, tilt, red, green, blue
const CLOUDS = [
  [20, 100, 60, 45, 0, 58, 100, 106], [90, 30, 70, 28, -0.4, 56, 66, 70], [130, 160, 60, 24, -0.7, 66, 70, 68],
  [255, 45, 40, 14, -0.9, 62, 70, 74], [715, 45, 85, 30, -0.5, 56, 98, 106], [820, 30, 45, 40, 0, 48, 90, 102],
  [190, 70, 90, 22, -0.8, 116, 42, 34], [340, 50, 100, 42, -0.7, 156, 36, 26], [420, 35, 70, 26, -0.8, 170, 38, 26],
  [305, 170, 110, 20, -0.6, 160, 52, 34], [210, 200, 80, 18, -0.7, 128, 52, 40], [330, 115, 70, 14, -0.8, 76, 44, 32],
  [420, 100, 70, 16, -0.8, 54, 42, 32], [560, 45, 90, 26, -0.7, 104, 36, 28], [730, 95, 70, 18, -0.4, 104, 44, 36],
  [785, 42, 34, 14, -0.2, 96, 48, 42], [15, 240, 45, 20, 0, 96, 130, 106], [75, 240, 26, 12, -0.7, 104, 116, 92],
  [152, 281, 16, 10, 0.4, 132, 146, 110], [105, 305, 42, 9, 0.4, 146, 140, 96], [270, 268, 70, 14, -0.1, 186, 84, 50],
  [308, 260, 28, 6, -0.1, 230, 130, 38], [350, 298, 110, 9, 0, 190, 112, 68], [520, 265, 55, 10, 0, 150, 64, 44],
  [557, 150, 17, 7, -0.5, 78, 92, 84], [760, 260, 50, 5, 0, 104, 116, 82], [410, 345, 110, 24, 0, 226, 212, 104],
  [60, 190, 60, 16, -0.4, 92, 48, 42], [470, 200, 130, 40, -0.3, 72, 52, 38], [780, 325, 70, 14, 0, 104, 96, 56],
];
const FAR = [0, 380, 330, 356, 350, 351, 400, 358, 430, 355, 455, 349, 490, 354, 530, 356, 843, 380];
const HILLS = [0, 340, 180, 343, 205, 336, 240, 340, 277, 332, 310, 346, 360, 365, 440, 370, 490, 364, 540, 355, 843, 340];
const NEAR = [0, 308, 25, 304, 70, 322, 105, 318, 150, 336, 190, 356, 260, 395, 350, 424, 420, 470, 440, 430, 480, 400, 530, 385, 570, 352, 610, 345, 635, 326, 680, 338, 740, 350, 843, 335];
const SHORE = [0, 530, 130, 500, 180, 465, 260, 445, 350, 434, 362, 422, 445, 420, 452, 424, 453, 470, 500, 495, 520, 530, 843, 540];

function sky(x, y) {
  let k = 1;
  while (k < SKY.length - 1 && SKY[k][0] < y) k++;
  let colour = mix(SKY[k - 1], SKY[k], clamp((y - SKY[k - 1][0]) / (SKY[k][0] - SKY[k - 1][0]))).slice(1);
  const streak = fbm((x - y) / 60, (y + x * 0.6 * clamp(1 - y / 300)) / 11);
  for (const cloud of BANKS) {
    const dx = x - cloud.x, dy = y - cloud.y;
    const d = ((dx * cloud.cos + dy * cloud.sin) / cloud.a) ** 2 + ((dy * cloud.cos - dx * cloud.sin) / cloud.b) ** 2;
    if (d < 4) colour = mix(colour, cloud.colour, clamp(Math.exp(-d) * (y > 315 ? 1 : 0.3 + 1.7 * streak)));
  }
  return colour;
}
const BANKS = CLOUDS.map(([x, y, a, b, tilt, ...colour]) => ({ x, y, a, b, cos: Math.cos(tilt), sin: Math.sin(tilt), colour }));

function shade(x, y) {
  const rough = fbm(x / 7, y / 7);
  if (y > along(SHORE, x)) return mix([88, 44, 28], [36, 28, 18], clamp(Math.abs(x - 380) / 260 + (y - 430) / 130));
  if (y > along(NEAR, x) + rough * 8 - 4) return mix([16, 14, 8], [38, 34, 16], rough * clamp((560 - y) / 160));
  if (y > along(HILLS, x)) return mix([46, 34, 26], [34, 28, 18], rough);
  return y > along(FAR, x) ? [84, 72, 72] : sky(x, y);
}

const image = ctx.createImageData(W, H);
for (let y = 0; y < H; y++) {
  for (let x = 0; x < W; x++) {
    const [r, g, b] = shade(x * 843 / W, y * 525 / H), grain = hash(x, y) * 6 - 3, at = (y * W + x) * 4;
    image.data.set([r + grain, g + grain, b + grain, 255], at);
  }
}
ctx.putImageData(image, 0, 0);

let twig = 0;
function branch(x, y, angle, length, width, leafy) {
  const nx = x + Math.cos(angle) * length, ny = y + Math.sin(angle) * length;
  ctx.lineWidth = width;
  ctx.beginPath(); ctx.moveTo(x, y); ctx.lineTo(nx, ny); ctx.stroke();
  if (width < 0.9) { if (leafy) ctx.fillRect(nx - 7, ny - 3, 14, 6); return; }
  branch(nx, ny, angle + hash(twig++, 1) * 0.4 - 0.2, length * 0.76, width * 0.72, leafy);
  branch(nx, ny, angle + (hash(twig++, 2) < 0.5 ? -1 : 1), length * 0.45, width * 0.5, leafy);
}
ctx.scale(W / 843, H / 525);
ctx.strokeStyle = '#20160c'; ctx.fillStyle = '#26221299'; ctx.lineCap = 'round';
branch(770, 470, -1.95, 95, 15, true);
branch(792, 400, -1.35, 85, 14, true);
branch(692, 390, -1.68, 90, 8, true);
branch(35, 510, -1.6, 90, 7, false);
ctx.strokeStyle = '#4a2820'; ctx.lineWidth = 7; ctx.strokeRect(0, 0, 843, 525);
