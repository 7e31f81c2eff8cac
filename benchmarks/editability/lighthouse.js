// Model-written. A table of things, filled with gradients and scumbled, under stars and rain.
ctx.scale(canvas.width / 600, canvas.height / 450);
const THINGS = [
  { n: 1, x: 110, y: 90, hue: 52, light: 78, d: "M-34 0A34 34 0 1 0 34 0A34 34 0 1 0 -34 0" },
  { n: 2, x: 470, y: 215, hue: 4, light: 55, d: "M-16 -90H16L28 70H-28Z" },
  { n: 3, x: 250, y: 330, hue: 28, light: 50, d: "M-62 -12H62L40 22H-44Z" },
  { n: 4, x: 300, y: 120, hue: 280, light: 68, d: "M-60 15Q-60 -15 -25 -12Q0 -42 28 -14Q66 -12 60 15Z" },
  { n: 5, x: 85, y: 375, hue: 140, light: 42, d: "M-45 30L-25 -22 8 -34 44 30Z" },
];
function paintNight() {
  begin(0);
  const sky = ctx.createLinearGradient(0, 0, 0, 450);
  sky.addColorStop(0, "#0b1030");
  sky.addColorStop(1, "#22406a");
  ctx.fillStyle = sky;
  ctx.fillRect(0, 0, 600, 450);
}
function paintThing({ n, x, y, hue, light, d }) {
  begin(n);
  const path = new Path2D(d), fill = ctx.createLinearGradient(-50, -50, 50, 50);
  fill.addColorStop(0, `hsl(${hue}, 70%, ${light + 6}%)`);
  fill.addColorStop(1, `hsl(${hue}, 70%, ${light - 8}%)`);
  ctx.save();
  ctx.translate(place(x), place(y));
  ctx.fillStyle = fill;
  ctx.fill(path);
  ctx.clip(path);
  for (let i = 0; i < 500; i++) {
    ctx.fillStyle = `hsla(${hue + rand(-14, 14)}, 65%, ${light + rand(-20, 20)}%, 0.55)`;
    ctx.fillRect(rand(-70, 60), rand(-95, 75), rand(5, 18), rand(2, 6));
  }
  ctx.restore();
}
function paintWeather() {
  begin(6);
  ctx.fillStyle = "#fff";
  for (let i = 0; i < 90; i++) ctx.fillRect(rand(0, 600), rand(0, 200), rand(1, 3), rand(1, 3));
  ctx.strokeStyle = "rgba(200, 220, 255, 0.45)";
  for (let i = 0; i < 350; i++) {
    const x = rand(0, 620), y = rand(-20, 450);
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.lineTo(x - 6, y + rand(14, 30));
    ctx.stroke();
  }
}
paintNight();
THINGS.forEach(paintThing);
paintWeather();
