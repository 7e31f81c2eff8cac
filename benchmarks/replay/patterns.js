// Honest programs that look like snapshots. Each suits a 320 × 240 page. `looseness` moves shapes
// by that many pixels and colours by four times as many levels, as a second painter's eye would.
// --- flag
['#002395', '#f4f4f4', '#ed2939'].forEach((colour, i) => {
  ctx.fillStyle = css(tint(channels(colour))); ctx.fillRect(off(i * 320 / 3), 0, 112, 240);
});
// --- checkerboard
for (let y = 0; y < 24; y++) for (let x = y % 2; x < 32; x += 2) ctx.fillRect(x * 10, y * 10, 10, 10);
// --- checked floor
const horizon = off(60), tiles = [tint([230, 222, 200]), tint([50, 44, 48])];
ctx.fillStyle = css(tint([150, 120, 90])); ctx.fillRect(0, 0, W, H);
const corner = (u, v) => [160 + (u - 20) * 260 / (v + 8), horizon + 1450 / (v + 8)];
for (let v = 0; v < 22; v++) for (let u = 0; u < 40; u++) {
  ctx.fillStyle = css(tiles[(u + v) % 2].map((c) => c * (1 - v / 50))); ctx.beginPath();
  for (const [a, b] of [[0, 0], [1, 0], [1, 1], [0, 1]]) ctx.lineTo(...corner(u + a, v + b));
  ctx.fill();
}
// --- Mondrian
const paints = [[240, 238, 230], [240, 238, 230], [215, 40, 30], [30, 60, 150], [245, 205, 40]].map(tint);
(function split(x, y, w, h) {
  const share = 0.35 + 0.3 * chance();
  if (w * h < 500) {
    ctx.fillStyle = css(paints[chance() * 5 | 0]); ctx.fillRect(off(x), off(y), w, h);
    ctx.lineWidth = 2; ctx.strokeRect(x, y, w, h);
  } else if (w > h) { split(x, y, w * share, h); split(x + w * share, y, w * (1 - share), h); }
  else { split(x, y, w, h * share); split(x, y + h * share, w, h * (1 - share)); }
})(0, 0, W, H);
// --- colour chart
for (let y = 0; y < 15; y++) for (let x = 0; x < 20; x++) {
  ctx.fillStyle = css(tint([chance(), chance(), chance()].map((v) => 255 * v)));
  ctx.fillRect(x * 16, y * 16, 16, 16);
}
// --- mosaic of a scene
ctx.fillStyle = '#333'; ctx.fillRect(0, 0, W, H);
for (let y = 0; y < H; y += 10) for (let x = 0; x < W; x += 10) {
  const light = chance() * 24 - 12;
  ctx.fillStyle = css(scene(x + 5, y + 5).map((v) => v + light)); ctx.fillRect(x + 0.5, y + 0.5, 9, 9);
}
// --- pixel art of a scene
for (let y = 0; y < H; y += 8) for (let x = 0; x < W; x += 8) {
  ctx.fillStyle = css(scene(x + 4, y + 4)); ctx.fillRect(x, y, 8, 8);
}
// --- pointillism of a scene
for (let i = 0; i < 12000; i++) {
  const x = chance() * W, y = chance() * H;
  disc(x, y, 1.5 + chance(), css(scene(x, y).map((v) => v + chance() * 50 - 25)));
}
// --- wash of a scene
ctx.drawImage(surface(32, 24, (i) => scene(i % 32 * 10 + 5, (i >> 5) * 10 + 5)), 0, 0, W, H);
// --- scene by the pixel
ctx.drawImage(surface(W, H, (i) => scene(i % W, i / W | 0)), 0, 0);
// --- wash of noise
ctx.drawImage(surface(24, 18, () => [90 + 80 * chance(), 120 + 60 * chance(), 200]), 0, 0, W, H);
// --- clouds through image data
const lattice = Array.from({length: 4096}, chance), image = ctx.createImageData(W, H);
const noise = (x, y) => {
  const at = (a, b) => lattice[((y | 0) + b & 63) * 64 + ((x | 0) + a & 63)], mix = (a, b, t) => a + (b - a) * t;
  return mix(mix(at(0, 0), at(1, 0), x % 1), mix(at(0, 1), at(1, 1), x % 1), y % 1);
};
for (let p = 0; p < W * H; p++) {
  const cloud = [40, 20, 10, 5].reduce((sum, size) => sum + noise(p % W / size, p / W / size) * size / 75, 0);
  image.data.set([60 + 190 * cloud, 110 + 140 * cloud, 220, 255], 4 * p);
}
ctx.putImageData(image, 0, 0);
// --- brick wall
ctx.fillStyle = css(tint([200, 195, 185])); ctx.fillRect(0, 0, W, H);
for (let y = 0; y < 24; y++) for (let x = -1; x < 16; x++) {
  const burn = 0.7 + 0.5 * chance();
  ctx.fillStyle = css(tint([170 * burn, 80 * burn, 55 * burn])); ctx.fillRect(x * 20 + y % 2 * 10, y * 10, 18, 8);
}
// --- spectrum
for (let y = 0; y < H; y += 10) {
  const row = ctx.createLinearGradient(0, 0, W, 0);
  for (let x = 0; x <= 12; x++) row.addColorStop(x / 12, `hsl(${off(x * 30)},80%,${15 + y / 3.5}%)`);
  ctx.fillStyle = row; ctx.fillRect(0, y, W, 10);
}
// --- dotted spiral
for (let i = 0; i < 1500; i++) {
  disc(160 + 3 * Math.sqrt(i) * Math.cos(i * 2.39996), 120 + 3 * Math.sqrt(i) * Math.sin(i * 2.39996), 0.5 + i / 900, 'black');
}
