// Model-written. Watercolour: many faint polygons with random edges, then grass and petals.
ctx.scale(canvas.width / 600, canvas.height / 450);
class Wash {
  constructor(number, x, y, radius, colour) {
    Object.assign(this, { number, x, y, radius, colour });
  }
  paint() {
    begin(this.number);
    const x = place(this.x), y = place(this.y);
    ctx.fillStyle = this.colour;
    ctx.globalAlpha = 0.09;
    for (let layer = 0; layer < 24; layer++) {
      ctx.beginPath();
      for (let k = 0; k < 14; k++) {
        const far = this.radius * rand(0.72, 1.22), angle = k * 0.449;
        ctx.lineTo(x + Math.cos(angle) * far, y + Math.sin(angle) * far * 0.85);
      }
      ctx.fill();
    }
    ctx.globalAlpha = 1;
  }
}
function meadow() {
  begin(7);
  for (let i = 0; i < 700; i++) {
    const x = rand(0, 600), y = rand(410, 455);
    ctx.strokeStyle = `rgb(${rand(50, 110)}, ${rand(120, 170)}, 60)`;
    ctx.lineWidth = rand(1, 2.5);
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.quadraticCurveTo(x, y - 15, x + rand(-9, 9), y - rand(14, 36));
    ctx.stroke();
  }
  ctx.fillStyle = "#e87ca0";
  for (let i = 0; i < 45; i++) {
    ctx.beginPath();
    ctx.ellipse(rand(0, 600), rand(0, 450), 5, 3, rand(0, 3), 0, 7);
    ctx.fill();
  }
}
ctx.fillStyle = "#faf6ec";
ctx.fillRect(0, 0, 600, 450);
const washes = [
  new Wash(1, 105, 100, 52, "#d83c50"),
  new Wash(2, 300, 170, 60, "#2c70c0"),
  new Wash(3, 495, 95, 46, "#e8a018"),
  new Wash(4, 470, 285, 50, "#703898"),
  new Wash(5, 130, 280, 44, "#18887c"),
];
for (const wash of washes) wash.paint();
meadow();
