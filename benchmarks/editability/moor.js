// Model-written. Muted colours and broad strokes, so that the brushwork is as strong as the shapes.
ctx.scale(canvas.width / 600, canvas.height / 450);
ctx.lineCap = "round";
function brushed(number, left, top, d, width, height, [r, g, b]) {
  begin(number);
  const outline = new Path2D(d);
  ctx.save();
  ctx.translate(number ? place(left) : left, number ? place(top) : top);
  ctx.fillStyle = `rgb(${r}, ${g}, ${b})`;
  ctx.fill(outline);
  ctx.clip(outline);
  for (let i = (width * height) / 110; i > 0; i--) {
    const x = rand(-10, width), y = rand(0, height), light = rand(-28, 28);
    ctx.strokeStyle = `rgb(${r + light + rand(-10, 10)}, ${g + light}, ${b + light + rand(-10, 10)})`;
    ctx.lineWidth = rand(4, 10);
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.lineTo(x + rand(10, 28), y + rand(-7, 7));
    ctx.stroke();
  }
  ctx.restore();
}
brushed(0, 0, 0, "M0 0H600V450H0Z", 600, 450, [165, 165, 150]);
brushed(1, 50, 60, "M0 110L80 0 170 110Z", 170, 110, [110, 120, 150]);
brushed(2, 400, 50, "M0 45A45 45 0 1 0 90 45A45 45 0 1 0 0 45", 90, 90, [220, 200, 140]);
brushed(3, 80, 280, "M0 40L55 0 110 40V110H0Z", 110, 110, [150, 105, 90]);
brushed(4, 330, 270, "M0 90Q10 0 85 0Q160 0 170 90Z", 170, 90, [100, 130, 95]);
