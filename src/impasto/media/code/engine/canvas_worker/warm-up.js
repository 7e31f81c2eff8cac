// A program that a worker paints before it is copied, so that each copy starts with compiled code.
// It uses each common feature once, and the calls of a brush stroke many times.
// It must leave no trace that a program could see: no global name, and no change to a built-in.

(() => {
  const layer = Object.assign(document.createElement("canvas"), { width: 32, height: 32 });
  const other = layer.getContext("2d");
  const shape = new Path2D("M4 4 l30 2 Q50 9 40 30 c-5 9 -20 9 -25 0 H9 V20 A6 6 0 0 1 4 9Z");
  const ramps = [
    ctx.createLinearGradient(0, 0, 60, 40),
    ctx.createLinearGradient(0, 0, 0, 40),
    ctx.createRadialGradient(20, 20, 0, 20, 20, 30),
    ctx.createRadialGradient(15, 15, 2, 20, 20, 30),
    ctx.createConicGradient(1, 20, 20),
  ];
  ramps.forEach((ramp, i) => {
    ramp.addColorStop(0, "gold");
    if (i > 0) ramp.addColorStop(0.3, "#2468");
    ramp.addColorStop(1, "rgb(20 40 90)");
  });
  other.fillStyle = ramps[0];
  other.fillRect(0, 0, 32, 32);

  function everyMark() {
    ctx.fillRect(1.5, 2.5, 30, 20);
    ctx.fill(shape);
    ctx.stroke(shape);
    ctx.drawImage(layer, 3, 3, 20, 24);
  }
  function under(settings) {
    ctx.save();
    Object.assign(ctx, settings);
    everyMark();
    ctx.restore();
  }

  function brushwork(count) {
    for (let i = 0; i < count; i++) {
      const [x, y] = [(i * 7.3) % 90, (i * 3.7) % 60];
      const colour = [
        `rgba(${i % 256}, 90, 40, ${(i % 9) / 10 + 0.1})`,
        `hsla(${x * 4},${y}%,50.5%,0.5)`,
        `rgb(${x}, ${y}, 7)`,
        "#3f609f",
        "#a52",
      ][i % 5];
      const moved = i % 7 === 0;
      if (moved) {
        ctx.save();
        ctx.translate(0.5, y / 50);
        ctx.rotate(x / 900);
        ctx.scale(1.1, 0.9);
        ctx.globalAlpha = 0.8;
      }
      ctx.beginPath();
      const path = i % 11 === 0 ? new Path2D() : ctx;
      if (i % 4 === 0) path.ellipse(x, y, 2.5, 1.5, x, 0, 2 * Math.PI);
      else if (i % 4 === 1) path.arc(x, y, 1.5, 0, i % 6);
      else {
        path.moveTo(x, y);
        path.lineTo(x + 2, y + 1);
        if (i % 4 === 2) path.quadraticCurveTo(x + 3, y, x + 4, y + 3);
        else path.bezierCurveTo(x + 3, y, x + 4, y + 1, x + 2, y + 3);
        if (i % 13 === 0) path.closePath();
      }
      if (i % 3 === 0) {
        ctx.strokeStyle = colour;
        ctx.lineWidth = 0.6 + (i % 4);
        ctx.lineCap = ["round", "butt", "round", "square"][(i >> 2) % 4];
        ctx.lineJoin = ["round", "miter", "round", "bevel"][(i >> 4) % 4];
        if (path === ctx) ctx.stroke();
        else ctx.stroke(path);
      } else {
        ctx.fillStyle = colour;
        if (i % 3 === 1) ctx.fillRect(x, y, 2.5, 1);
        else if (path === ctx) ctx.fill();
        else ctx.fill(path);
      }
      if (moved) ctx.restore();
    }
  }

  // Skia chooses its way by the kind of colour, the shape and its size.
  function largeShapes() {
    const paint = (build) => {
      ctx.beginPath();
      build();
      ctx.fill();
      ctx.stroke();
    };
    ctx.fillRect(0, 0, canvas.width, canvas.height);
    ctx.fillRect(10, 10, 50, 40);
    ctx.strokeRect(5, 5, 70, 60);
    paint(() => ctx.rect(20.5, 20, 60, 50.2));
    paint(() => ctx.arc(60, 60, 45, 0, 7));
    paint(() => ctx.ellipse(250, 90, 60, 30, 1, 0, 4));
    paint(() => [-9, 80, 30, 300].forEach((x, i) => ctx.lineTo(x, 40 + (i % 2) * 50)));
    paint(() => {
      ctx.arc(50, 50, 20, 0, 7);
      ctx.moveTo(-20, 9);
      ctx.bezierCurveTo(90, -40, 20, 220, 120, 70);
      ctx.quadraticCurveTo(60, 240, -9, 60);
      ctx.closePath();
    });
  }

  ["black", "#eed", "rgba(200, 40, 40, 0.5)", ramps[1], ramps[2]].forEach((style, i) => {
    ctx.fillStyle = ctx.strokeStyle = style;
    for (ctx.lineWidth of i < 3 ? [1, 5] : [2]) largeShapes();
  });
  ctx.clearRect(0, 0, 9, 9);
  for (const style of [...ramps, ctx.createPattern(layer, "repeat")]) {
    under({ fillStyle: style, strokeStyle: style, lineWidth: 3 });
  }
  for (const mode of ["multiply", "screen", "overlay", "soft-light", "lighter", "source-atop"]) {
    under({ globalCompositeOperation: mode });
  }
  under({ globalCompositeOperation: "destination-out", globalAlpha: 0.5 });
  under({ shadowColor: "navy", shadowBlur: 8 });
  under({ filter: "blur(1px)" });
  under({ filter: "blur(6px) hue-rotate(40deg)" });

  ctx.save();
  ctx.clip(shape);
  ctx.beginPath();
  ctx.rect(2, 2, 30, 30);
  ctx.roundRect(4, 4, 40, 30, 5);
  ctx.arcTo(50, 4, 50, 40, 6);
  ctx.clip();
  brushwork(100);
  ctx.setLineDash([3, 2]);
  ctx.rotate(0.1);
  everyMark();
  ctx.restore();

  ctx.isPointInPath(shape, 20, 20);
  ctx.strokeRect(5, 5, 20, 20);
  ctx.font = "14px serif";
  ctx.fillText("Wave 浪", 4, 30);
  ctx.strokeText("Wave", 4, 50);
  ctx.putImageData(ctx.getImageData(0, 0, 40, 40), 2, 2);
  brushwork(3000);
})();
