// The kind of program that a small model writes: a house, a sun and a fence.
function outline(colour, path) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = 2;
  ctx.stroke(new Path2D(path));
}

outline("#23395b", "M60 130H170V220H60Z");
outline("#d9503c", "M50 130L115 70L180 130");
outline("#7a4b2a", "M100 220V170H130V220");
ctx.fillStyle = "#d08a12";
ctx.beginPath();
ctx.arc(210, 45, 20, 0, 2 * Math.PI);
ctx.fill();
for (let x = 180; x < 250; x += 10) outline("#17807a", `M${x} 220V195`);
