// Each section is one program for a 160×120 canvas. Chromium draws these in the Liberation fonts,
// which share their outlines with Tinos, Arimo and Cousine.
const lines = (items, draw) =>
  items.forEach((item, i) => {
    ctx.save();
    draw(item, 20 + i * 19);
    ctx.restore();
  });
function show(text, x, y, maxWidth) {
  ctx.fillText(text, x, y, maxWidth);
  const metrics = ctx.measureText(text);
  const sides = ["Left", "Right", "Ascent", "Descent"].map((side) => metrics[`actualBoundingBox${side}`]);
  console.log(metrics.width, ...sides, metrics.fontBoundingBoxAscent, metrics.fontBoundingBoxDescent);
}
ctx.textRendering = "geometricPrecision";
ctx.font = "18px Times New Roman";

// == families and styles
lines(["18px Arial", "bold 18px Times New Roman", "italic 18px 'Nowhere', Times New Roman", "italic 700 14pt/2 Arial", "16px Courier New", "small-caps 20px Arial"], (font, y) => {
  ctx.font = font;
  show("AVATAR, Way", 4, y);
});

// == alphabets
lines(["Hébuterne, Łódź", "Θεοτοκόπουλος", "Айвазовский", " two\tspaces  ", 1889], (text, y) => show(text, 4, y));

// == alignment
lines(["left", "center", "right", "start", "end"], (align, y) => {
  Object.assign(ctx, { textAlign: align, direction: y > 60 ? "rtl" : "ltr" });
  show("Vincent", 80, y);
});

// == baselines
["top", "hanging", "middle", "alphabetic", "ideographic", "bottom"].forEach((baseline, i) => {
  ctx.textBaseline = baseline;
  ["Times New Roman", "Arial", "Courier New"].forEach((family, row) => {
    ctx.font = `24px ${family}`;
    show("Ég", 2 + i * 26, 25 + row * 35);
  });
});

// == spacing and squeezing
lines([{ letterSpacing: "3px" }, { wordSpacing: "1em" }, { fontKerning: "none" }, { textAlign: "center" }], (settings, y) => {
  Object.assign(ctx, settings);
  show("To AVA a wave", settings.textAlign ? 80 : 4, y, settings.textAlign ? 60 : undefined);
});

// == painted like any shape
ctx.font = "bold 60px Arial";
ctx.rotate(0.2);
Object.assign(ctx, { shadowColor: "#08f", shadowBlur: 4, shadowOffsetY: 5, lineWidth: 2 });
ctx.fillStyle = ctx.createLinearGradient(0, 0, 160, 0);
["red", "gold"].forEach((colour, i) => ctx.fillStyle.addColorStop(i, colour));
show("Sun", 20, 50);
ctx.filter = "blur(1px)";
ctx.strokeText("Sea", 30, 95);
