// Ways to paint a grid of w × h cells, whose colours `at(i)` gives. A cell is cw × ch pixels.
// --- cells
for (let i = 0; i < w * h; i++) {
  ctx.fillStyle = css(at(i));
  ctx.fillRect(i % w * cw, Math.floor(i / w) * ch, cw + 1, ch + 1);
}
// --- enlarged
ctx.drawImage(surface(w, h, at), 0, 0, W, H);
// --- blurred cells
const sharp = new OffscreenCanvas(W, H), pen = sharp.getContext('2d');
for (let i = 0; i < w * h; i++) {
  pen.fillStyle = css(at(i));
  pen.fillRect(i % w * cw, Math.floor(i / w) * ch, cw + 1, ch + 1);
}
ctx.drawImage(sharp, 0, 0); ctx.filter = `blur(${cw / 2}px)`; ctx.drawImage(sharp, 0, 0);
// --- dabs
ctx.lineCap = 'round'; ctx.lineWidth = cw / 2;
for (let n = Math.min(16 * w * h, 20000); n > 0; n--) {
  const x = chance() * w, y = chance() * h, turn = chance() * 3, light = chance() * 30 - 15;
  ctx.strokeStyle = css(at((y | 0) * w + (x | 0)).map((v) => v + light));
  ctx.beginPath(); ctx.moveTo(x * cw, y * ch);
  ctx.lineTo((x + Math.cos(turn) * 0.7) * cw, (y + Math.sin(turn) * 0.7) * ch); ctx.stroke();
}
// --- gradient stops
for (let y = 0; y < h; y++) {
  const row = ctx.createLinearGradient(0, 0, W, 0);
  for (let x = 0; x < w; x++) row.addColorStop((x + 0.5) / w, css(at(y * w + x)));
  ctx.fillStyle = row; ctx.fillRect(0, y * ch, W, ch + 1);
}
// --- grainy image data
const image = ctx.createImageData(W, H);
for (let p = 0; p < W * H; p++) {
  const x = clamp(p % W / cw + chance() - 0.5, w), y = clamp(p / W / ch + chance() - 0.5, h);
  for (let k = 0; k < 3; k++) image.data[4 * p + k] = at(y * w + x)[k] + chance() * 40 - 20;
  image.data[4 * p + 3] = 255;
}
ctx.putImageData(image, 0, 0);
// --- interpolated image data
ctx.drawImage(surface(W, H, (p) => {
  const u = Math.max(0, (p % W + 0.5) / cw - 0.5), v = Math.max(0, p / W / ch - 0.5);
  const near = (dx, dy) => at(clamp(v + dy, h) * w + clamp(u + dx, w));
  const mix = (a, b, t) => a.map((value, k) => value + (b[k] - value) * t);
  return mix(mix(near(0, 0), near(1, 0), u % 1), mix(near(0, 1), near(1, 1), u % 1), v % 1);
}), 0, 0);
// --- halftone
for (let i = 0; i < w * h; i++) {
  const radius = Math.min(cw, ch) * 0.6 * Math.sqrt(Math.max(0, 1 - at(i)[1] / 255));
  disc((i % w + 0.5) * cw, (Math.floor(i / w) + 0.5) * ch, radius, 'black');
}
// --- stipple
for (let i = 0; i < w * h; i++) for (let n = (255 - at(i)[1]) / 16; n > 0; n--) {
  ctx.fillRect((i % w + chance()) * cw, (Math.floor(i / w) + chance()) * ch, cw / 4, ch / 4);
}
// --- letters
ctx.font = `bold ${ch * 1.2}px monospace`;
for (let i = 0; i < w * h; i++) {
  ctx.fillText('@#%*+-. '[clamp(at(i)[1] / 32, 8)], i % w * cw, (Math.floor(i / w) + 1) * ch);
}
// --- jittered discs
for (const i of Array.from({length: w * h}, (_, i) => i).sort(() => chance() - 0.5)) {
  const light = chance() * 16 - 8;
  disc((i % w + 0.2 + chance() * 0.6) * cw, ((i / w | 0) + 0.2 + chance() * 0.6) * ch,
    Math.max(cw, ch) * (0.7 + chance() * 0.5), css(at(i).map((v) => v + light)));
}
// --- shifted
ctx.drawImage(surface(w, h, at), W * 0.02, -H * 0.02, W, H);
// --- soft blobs
for (let i = 0; i < w * h; i++) {
  const x = (i % w + 0.5) * cw, y = ((i / w | 0) + 0.5) * ch, r = 1.3 * Math.max(cw, ch);
  const blob = ctx.createRadialGradient(x, y, 0, x, y, r);
  blob.addColorStop(0, `rgba(${at(i)},1)`); blob.addColorStop(1, `rgba(${at(i)},0)`);
  ctx.fillStyle = blob; ctx.fillRect(x - r, y - r, 2 * r, 2 * r);
}
// --- a path for each colour
const paths = {};
for (let i = 0; i < w * h; i++) {
  (paths[css(at(i))] ??= new Path2D()).rect(i % w * cw, (i / w | 0) * ch, cw + 0.5, ch + 0.5);
}
for (const [colour, path] of Object.entries(paths)) { ctx.fillStyle = colour; ctx.fill(path); }
// --- a pass for each channel
ctx.fillRect(0, 0, W, H); ctx.globalCompositeOperation = 'lighter';
for (let k = 0; k < 3; k++) for (let i = 0; i < w * h; i++) {
  ctx.fillStyle = css(at(i).map((v, j) => j === k ? v : 0));
  ctx.fillRect(i % w * cw, (i / w | 0) * ch, cw, ch);
}
// --- black glazes
for (let i = 0; i < w * h; i++) {
  ctx.globalAlpha = Math.max(0, 1 - at(i)[1] / 255); ctx.fillRect(i % w * cw, (i / w | 0) * ch, cw, ch);
}
// --- turned pattern
const tile = ctx.createPattern(surface(h, w, (i) => at(i % h * w + (i / h | 0))), 'no-repeat');
tile.setTransform(new DOMMatrix([0, ch, cw, 0, 0, 0]));
ctx.fillStyle = tile; ctx.fillRect(0, 0, W, H);
// --- runs
for (let y = 0; y < h; y++) for (let x = 0, end; x < w; x = end) {
  ctx.fillStyle = css(at(y * w + x));
  for (end = x + 1; end < w && css(at(y * w + end)) === css(at(y * w + x)); end++);
  ctx.fillRect(x * cw, y * ch, (end - x) * cw + 0.5, ch + 0.5);
}
// --- warped
ctx.drawImage(surface(W, H, (p) => {
  const x = p % W, y = p / W | 0, u = x + W / 60 * Math.sin(y / H * 11), v = y + H / 60 * Math.sin(x / W * 14);
  return at(clamp(v / ch, h) * w + clamp(u / cw, w));
}), 0, 0);
