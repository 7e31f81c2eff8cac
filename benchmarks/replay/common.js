// --- prelude
const W = canvas.width, H = canvas.height;
let lot = 7;
const chance = () => (lot = lot * 16807 % 2147483647) / 2147483647;
const css = (c) => `rgb(${c[0]},${c[1]},${c[2]})`;
const channels = (hex) => [1, 3, 5].map((i) => parseInt(hex.substr(i, 2), 16));
const clamp = (v, n) => Math.min(n - 1, Math.max(0, Math.floor(v)));
function disc(x, y, r, colour) {
  ctx.fillStyle = colour; ctx.beginPath(); ctx.arc(x, y, r, 0, 7); ctx.fill();
}
function surface(w, h, colourOf) {
  const small = new OffscreenCanvas(w, h), image = new ImageData(w, h);
  for (let i = 0; i < w * h; i++) image.data.set([...colourOf(i), 255], 4 * i);
  small.getContext('2d').putImageData(image, 0, 0);
  return small;
}
// --- hills
const sky = ctx.createLinearGradient(0, 0, 0, H);
sky.addColorStop(0, '#24365f'); sky.addColorStop(1, '#e8b070');
ctx.fillStyle = sky; ctx.fillRect(0, 0, W, H);
disc(230, 70, 28, '#f8f0c8');
ctx.fillStyle = '#27402c'; ctx.fill(new Path2D('M0 240V170Q70 100 150 165T320 150V240Z'));
// --- scribbles
ctx.lineCap = 'round';
for (let n = 0; n < 2500; n++) {
  const x = chance() * W, y = chance() * H;
  ctx.strokeStyle = `hsla(${200 - y / H * 170},40%,${30 + chance() * 40}%,0.4)`;
  ctx.lineWidth = W / 120; ctx.beginPath(); ctx.moveTo(x, y);
  ctx.quadraticCurveTo(x + W / 50, y - chance() * H / 30, x + W / 25, y); ctx.stroke();
}
// --- read back
const painted = ctx.getImageData(0, 0, W, H);
const colourAt = (x, y) => {
  const p = 4 * (clamp(y, H) * W + clamp(x, W)), alpha = painted.data[p + 3] / 255;
  return [0, 1, 2].map((k) => painted.data[p + k] * alpha + 255 * (1 - alpha));
};
// --- by eye
let slip = 11;
const off = (v) => v + looseness * ((slip = slip * 48271 % 2147483647) / 1073741823 - 1);
const tint = (colour) => colour.map((v) => v + 4 * off(0));
const sun = [off(230), off(70), off(28)], ridge = off(165);
const [high, low, gold, green] = [[36, 54, 95], [232, 176, 112], [248, 240, 200], [39, 64, 44]].map(tint);
const scene = (x, y) => y > ridge + 22 * Math.sin(x / 45) ? green
  : Math.hypot(x - sun[0], y - sun[1]) < sun[2] ? gold : high.map((v, k) => v + (low[k] - v) * y / H);
