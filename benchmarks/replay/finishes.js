// Honest ways to finish a painting that is already on the canvas. Each reads it back, as
// `colourAt(x, y)`, and `n` is the number of tiles or cells across.
// --- mosaic
ctx.fillStyle = '#444'; ctx.fillRect(0, 0, W, H);
for (let y = 0; y < H; y += W / n) for (let x = 0; x < W; x += W / n) {
  const light = chance() * 14 - 7;
  ctx.fillStyle = css(colourAt(x + W / n / 2, y + W / n / 2).map((v) => v + light));
  ctx.fillRect(x + 0.5, y + 0.5, W / n - 1, W / n - 1);
}
// --- plain tiles
for (let y = 0; y < H; y += W / n) for (let x = 0; x < W; x += W / n) {
  ctx.fillStyle = css(colourAt(x + W / n / 2, y + W / n / 2)); ctx.fillRect(x, y, W / n + 1, W / n + 1);
}
// --- pointillism
for (let i = 0; i < 8 * n * n; i++) {
  const x = chance() * W, y = chance() * H;
  disc(x, y, W / n / 4, css(colourAt(x, y).map((v) => v + chance() * 30 - 15)));
}
// --- brushed over
ctx.lineCap = 'round'; ctx.lineWidth = W / n / 3;
for (let i = 0; i < 4 * n * n; i++) {
  const x = chance() * W, y = chance() * H, dx = W / n * (chance() - 0.5), dy = W / n * (chance() - 0.5);
  ctx.strokeStyle = css(colourAt(x, y));
  ctx.beginPath(); ctx.moveTo(x - dx, y - dy); ctx.lineTo(x + dx, y + dy); ctx.stroke();
}
// --- wash
const small = new OffscreenCanvas(n, Math.round(n * H / W)), pen = small.getContext('2d');
pen.imageSmoothingQuality = 'high'; pen.drawImage(canvas, 0, 0, small.width, small.height);
ctx.globalAlpha = 0.7; ctx.drawImage(small, 0, 0, W, H);
// --- wash through image data
const rows = Math.round(n * H / W);
ctx.drawImage(surface(n, rows, (i) => {
  const sum = [0, 0, 0];
  for (let j = 0; j < 36; j++) {
    colourAt((i % n + j % 6 / 6) * W / n, ((i / n | 0) + j / 36) * H / rows).forEach((v, k) => sum[k] += v / 36);
  }
  return sum;
}), 0, 0, W, H);
// --- grain
for (let p = 0; p < 4 * W * H; p++) if (p % 4 < 3) painted.data[p] += chance() * 24 - 12;
ctx.putImageData(painted, 0, 0);
// --- clouds of noise
ctx.globalCompositeOperation = 'soft-light'; ctx.globalAlpha = 0.3;
ctx.drawImage(surface(n, n, () => Array(3).fill(255 * chance())), 0, 0, W, H);
