// Model-written. Long curved strokes in several colours, over a sky of the same strokes.
ctx.scale(canvas.width / 600, canvas.height / 450);
ctx.lineCap = "round";
const pick = (list) => list[Math.floor(rand(0, list.length))];
function stroke(x, y, angle, length, colour) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = rand(3, 7);
  ctx.beginPath();
  ctx.moveTo(x, y);
  const [u, v] = [Math.cos(angle) * length, Math.sin(angle) * length];
  ctx.quadraticCurveTo(x + u / 2 - v / 5, y + v / 2 + u / 5, x + u, y + v);
  ctx.stroke();
}
function whirl(x, y, radius, colours) {
  for (let i = 0; i < radius * 7; i++) {
    const angle = rand(0, 6.28), far = radius * Math.sqrt(rand());
    stroke(x + Math.cos(angle) * far, y + Math.sin(angle) * far, angle + 1.8, rand(8, 20), pick(colours));
  }
}
const scene = {
  sky() {
    begin(0);
    ctx.fillStyle = "#2c4c94";
    ctx.fillRect(0, 0, 600, 450);
    for (let i = 0; i < 2200; i++) {
      const x = rand(-20, 600), y = rand(0, 450);
      stroke(x, y, Math.sin(x / 80 + y / 50) * 0.6, rand(15, 40), pick(["#203878", "#3c64ac", "#5c84bc"]));
    }
  },
  moon() {
    begin(1);
    whirl(place(490), place(95), 46, ["#f4dc54", "#e8b430", "#fcf0a8"]);
  },
  cloud() {
    begin(2);
    whirl(place(230), place(130), 52, ["#e4e8e8", "#c0ccd4", "#ffffff"]);
  },
  bush() {
    begin(3);
    whirl(place(110), place(335), 56, ["#14301c", "#2c5428", "#0c1810"]);
  },
  fire() {
    begin(4);
    whirl(place(400), place(330), 44, ["#d83c1c", "#f07828", "#a02018"]);
  },
};
scene.sky();
scene.moon();
scene.cloud();
scene.bush();
scene.fire();
