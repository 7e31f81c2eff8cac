// Model-written. A pencil sketch in one grey: shaky outlines and hatching, a function for each thing.
ctx.scale(canvas.width / 600, canvas.height / 450);
function line(x0, y0, x1, y1, colour) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = rand(1, 2);
  ctx.beginPath();
  ctx.moveTo(x0 + rand(-2, 2), y0 + rand(-2, 2));
  ctx.lineTo(x1 + rand(-2, 2), y1 + rand(-2, 2));
  ctx.stroke();
}
function outline(x, y, corners, colour) {
  corners.forEach(([a, b], i) => {
    const [c, d] = corners[(i + 1) % corners.length];
    for (let pass = 0; pass < 2; pass++) line(x + a, y + b, x + c, y + d, colour);
  });
}
function crate() {
  begin(1);
  const x = place(120), y = place(320);
  outline(x, y, [[-50, -40], [50, -40], [50, 40], [-50, 40]], "#444");
  for (let i = -44; i < 40; i += 9) line(x + i, y + 36, x + i + 10, y - 36, "#444");
}
function kite() {
  begin(2);
  const x = place(300), y = place(110);
  outline(x, y, [[0, -55], [38, -10], [0, 55], [-38, -10]], "#444");
  outline(x, y, [[0, -55], [0, 55]], "#444");
}
function tent() {
  begin(3);
  const x = place(465), y = place(320);
  outline(x, y, [[-70, 45], [0, -55], [70, 45]], "#444");
  for (let i = -20; i <= 20; i += 6) line(x, y - 20, x + i, y + 45, "#444");
}
function sun() {
  begin(4);
  const x = place(500), y = place(100);
  for (let a = 0; a < 6.2; a += 0.3) line(x, y, x + Math.cos(a) * 42, y + Math.sin(a) * 42, "#444");
}
ctx.fillStyle = "#f7f4ee";
ctx.fillRect(0, 0, 600, 450);
crate();
kite();
tent();
sun();
