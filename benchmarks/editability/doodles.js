// Model-written. Scribbles in coloured crayon: one long random line for each shape.
ctx.scale(canvas.width / 600, canvas.height / 450);
function scribble(number, cx, cy, width, height, colour) {
  begin(number);
  const x = place(cx), y = place(cy);
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1.6;
  ctx.lineJoin = "round";
  ctx.beginPath();
  for (let i = 0; i < 46; i++) {
    const angle = i * 2.4 + rand(-0.4, 0.4), far = rand(0.8, 1);
    ctx.lineTo(x + Math.cos(angle) * width * far, y + Math.sin(angle) * height * far);
  }
  ctx.stroke();
}
ctx.fillStyle = "white";
ctx.fillRect(0, 0, 600, 450);
scribble(1, 110, 110, 55, 55, "crimson");
scribble(2, 330, 100, 75, 36, "royalblue");
scribble(3, 490, 280, 42, 78, "forestgreen");
scribble(4, 220, 325, 64, 50, "black");
