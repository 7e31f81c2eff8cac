// Model-written. Shrubs made of leaves, on a lawn and under a sky that are both brushed.
ctx.scale(canvas.width / 600, canvas.height / 450);
function leaves(x, y, width, height, hue, saturation, light, count, size) {
  for (let i = 0; i < count; i++) {
    const u = rand(-1, 1), v = rand(-1, 1);
    if (count < 1000 && u * u + v * v > 1) continue;
    ctx.fillStyle = `hsl(${hue + rand(-12, 12)}, ${saturation}%, ${light + rand(-10, 10)}%)`;
    ctx.beginPath();
    ctx.ellipse(x + u * width, y + v * height, size, size / 2.5, rand(0, 3), 0, 7);
    ctx.fill();
  }
}
function drawBackdrop() {
  begin(0);
  ctx.fillStyle = "hsl(200, 60%, 82%)";
  ctx.fillRect(0, 0, 600, 200);
  ctx.fillStyle = "hsl(80, 40%, 62%)";
  ctx.fillRect(0, 200, 600, 250);
  leaves(300, 95, 300, 100, 200, 60, 82, 1000, 12);
  leaves(300, 330, 300, 125, 80, 40, 62, 1400, 10);
}
function drawMaple() {
  begin(1);
  const x = place(130), y = place(130);
  ctx.fillStyle = "#4c3020";
  ctx.fillRect(x - 7, y, 14, 120);
  leaves(x, y, 62, 52, 8, 75, 42, 520, 10);
}
function drawYew() {
  begin(2);
  leaves(place(480), place(170), 36, 84, 150, 50, 18, 480, 9);
}
function drawLavender() {
  begin(3);
  leaves(place(300), place(345), 60, 32, 270, 50, 52, 380, 8);
}
function drawSun() {
  begin(4);
  leaves(place(330), place(75), 30, 30, 46, 95, 56, 260, 7);
}
drawBackdrop();
drawSun();
drawMaple();
drawYew();
drawLavender();
