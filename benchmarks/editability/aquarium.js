// Model-written. Fish covered in scales, among bubbles and ripples, drawn from an object of settings.
ctx.scale(canvas.width / 600, canvas.height / 450);
const FISH = {
  clown: { seed: 1, x: 130, y: 110, size: 52, body: [240, 120, 30] },
  tang: { seed: 2, x: 430, y: 120, size: 46, body: [250, 220, 50] },
  ruby: { seed: 3, x: 270, y: 260, size: 58, body: [200, 40, 80] },
  pearl: { seed: 4, x: 480, y: 335, size: 42, body: [235, 235, 240] },
};
const shade = (rgb, by) => `rgb(${rgb.map((value) => value + by)})`;
function water() {
  begin(0);
  ctx.fillStyle = "#0f5f80";
  ctx.fillRect(0, 0, 600, 450);
}
function fish({ seed, x, y, size, body }) {
  begin(seed);
  const cx = place(x), cy = place(y);
  ctx.fillStyle = shade(body, -15);
  ctx.beginPath();
  ctx.ellipse(cx, cy, size, size * 0.58, 0, 0, 7);
  ctx.moveTo(cx - size * 0.8, cy);
  ctx.lineTo(cx - size * 1.5, cy + size * rand(0.4, 0.5));
  ctx.lineTo(cx - size * 1.5, cy - size * rand(0.4, 0.5));
  ctx.fill();
  for (let i = 0; i < 160; i++) {
    const angle = rand(0, 7), far = Math.sqrt(rand()) * size * 0.9;
    ctx.fillStyle = shade(body, rand(-55, 45));
    ctx.beginPath();
    ctx.arc(cx + Math.cos(angle) * far, cy + Math.sin(angle) * far * 0.55, 5, -1.5, 1.5);
    ctx.fill();
  }
  ctx.fillStyle = "#111";
  ctx.fillRect(cx + size * 0.55, cy - 9, 7, 7);
}
function bubbles() {
  begin(5);
  ctx.strokeStyle = "rgba(220, 245, 255, 0.7)";
  for (let i = 0; i < 70; i++) {
    ctx.beginPath();
    ctx.arc(rand(0, 600), rand(0, 450), rand(2, 9), 0, 7);
    ctx.stroke();
  }
  ctx.fillStyle = "rgba(150, 220, 235, 0.16)";
  for (let i = 0; i < 260; i++) ctx.fillRect(rand(-40, 600), rand(0, 450), rand(30, 90), rand(2, 6));
}
water();
Object.values(FISH).forEach(fish);
bubbles();
