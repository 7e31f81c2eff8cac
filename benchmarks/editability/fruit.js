// Model-written. Pointillism with no underpainting, one call for each fruit.
ctx.scale(canvas.width / 600, canvas.height / 450);
function stipple(number, cx, cy, rx, ry, colours) {
  begin(number);
  const x = place(cx), y = place(cy);
  for (let i = 0; i < (rx * ry) / 3; i++) {
    const angle = rand(0, 6.283), far = Math.sqrt(rand());
    ctx.fillStyle = colours[Math.floor(rand(0, colours.length))];
    ctx.beginPath();
    ctx.arc(x + Math.cos(angle) * rx * far, y + Math.sin(angle) * ry * far, rand(2, 5), 0, 7);
    ctx.fill();
  }
}
function cloth() {
  begin(0);
  ctx.fillStyle = "#e6dfcf";
  ctx.fillRect(0, 0, 600, 450);
  for (let i = 0; i < 3000; i++) {
    ctx.fillStyle = ["#d4cdbd", "#f4efe2", "#cfd6dc", "#e8d6c4"][i % 4];
    ctx.beginPath();
    ctx.arc(rand(0, 600), rand(0, 450), rand(3, 7), 0, 7);
    ctx.fill();
  }
}
cloth();
stipple(1, 120, 120, 48, 44, ["#c22a22", "#e2542e", "#8e1c28", "#e89a3c"]);
stipple(2, 320, 100, 62, 32, ["#f0cc28", "#e0ac18", "#f8e470"]);
stipple(3, 490, 200, 38, 58, ["#5c9a30", "#347428", "#a4c040"]);
stipple(4, 150, 330, 42, 42, ["#4a2a78", "#6c3c98", "#282460", "#9860b0"]);
stipple(5, 360, 335, 66, 40, ["#2468b0", "#3c94c8", "#184080"]);
