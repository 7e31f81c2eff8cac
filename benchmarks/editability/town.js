// Model-written. Long-hand top-level code: wobbly blocks with lit windows, on speckled paper.
ctx.scale(canvas.width / 600, canvas.height / 450);
function wobbly(corners, colour) {
  ctx.fillStyle = colour;
  ctx.beginPath();
  corners.forEach(([x, y], i) => {
    const [u, v] = corners[(i + 1) % corners.length];
    for (let t = 0; t < 1; t += 0.125) {
      ctx.lineTo(x + (u - x) * t + rand(-3, 3), y + (v - y) * t + rand(-3, 3));
    }
  });
  ctx.fill();
}
function building(number, left, top, width, height, colour) {
  begin(number);
  const x = place(left), y = place(top);
  wobbly([[x, y], [x + width, y], [x + width, y + height], [x, y + height]], colour);
  for (let v = 12; v < height - 12; v += 15) {
    for (let u = 9; u < width - 10; u += 13) {
      ctx.fillStyle = rand() < 0.4 ? "#ffe28a" : "rgba(0, 0, 0, 0.3)";
      ctx.fillRect(x + u, y + v, 6, 8);
    }
  }
}
ctx.fillStyle = "#f2c9a8";
ctx.fillRect(0, 0, 600, 450);
building(1, 45, 210, 80, 170, "#36446c");
building(2, 190, 130, 66, 230, "#8a3a3c");
building(3, 325, 270, 110, 110, "#2e6a5c");
building(4, 495, 190, 62, 160, "#5a3c74");
begin(5);
const mx = place(400), my = place(80);
wobbly([[mx - 34, my], [mx - 18, my - 30], [mx + 18, my - 30], [mx + 34, my], [mx, my + 34]], "#e8502c");
begin(6);
for (let i = 0; i < 9000; i++) {
  ctx.fillStyle = `rgba(60, 40, 20, ${rand(0.05, 0.3)})`;
  ctx.fillRect(rand(0, 600), rand(0, 450), rand(1, 4), rand(1, 4));
}
