// 400x300, model-written. Plain shapes, with their coordinates and colours stated in many ways.
const W = 400, H = 300;
ctx.scale(canvas.width / W, canvas.height / H);
const COLOURS = { wall: '#e9d8b4', roof: '#a8402c', door: '#4a2f1c', sail: 'white' };

function polygon(points, colour) {
  ctx.fillStyle = colour;
  ctx.beginPath();
  points.forEach(([x, y]) => ctx.lineTo(x, y));
  ctx.fill();
}

function paintSky() {
  const sky = ctx.createLinearGradient(0, 0, 0, H * 0.6);
  sky.addColorStop(0, '#5b9bd8');
  sky.addColorStop(1, '#cfe6f2');
  ctx.fillStyle = sky;
  ctx.fillRect(0, 0, W, H);
}

function paintSun() {
  const x = W * 0.82, y = H * 0.17;
  const glow = ctx.createRadialGradient(x, y, 20, x, y, 48);
  glow.addColorStop(0, 'rgba(255, 230, 120, 0.7)');
  glow.addColorStop(1, 'rgba(255, 230, 120, 0)');
  ctx.fillStyle = glow;
  ctx.fillRect(x - 48, y - 48, 96, 96);
  ctx.fillStyle = 'hsl(45, 100%, 58%)';
  ctx.beginPath();
  ctx.arc(x, y, 24, 0, Math.PI * 2);
  ctx.fill();
}

function paintCloud(x, y, size) {
  ctx.fillStyle = '#fafcff';
  for (const [dx, dy, r] of [[0, 0, 14], [16, -7, 17], [34, 0, 13]]) {
    ctx.beginPath();
    ctx.arc(x + dx * size, y + dy * size, r * size, 0, Math.PI * 2);
    ctx.fill();
  }
}

function paintLand() {
  polygon([[0, 170], [W, 180], [W, H], [0, H]], '#78a850');
  polygon([[0, 240], [W, 215], [W, H], [0, H]], '#2c6498');
}

function paintHouse() {
  ctx.fillStyle = COLOURS.wall;
  ctx.fillRect(50, 145, 80, 60);
  polygon([[40, 146], [90, 105], [140, 146]], COLOURS.roof);
  ctx.fillStyle = COLOURS.door;
  ctx.fillRect(80, 172, 18, 33);
}

function paintTree({ x, y, hue }) {
  ctx.fillStyle = '#5a3a20';
  ctx.fillRect(x - 4, y, 8, 55);
  for (let i = 0; i < 40; i++) {
    ctx.fillStyle = `hsl(${hue + (i % 5) * 4}, 55%, ${20 + (i % 7) * 2}%)`;
    ctx.beginPath();
    ctx.arc(x + Math.cos(i * 2.4) * Math.sqrt(i) * 4, y + Math.sin(i * 2.4) * Math.sqrt(i) * 4, 8, 0, 7);
    ctx.fill();
  }
}

function paintBoat() {
  ctx.save();
  ctx.translate(300, 262);
  polygon([[-42, 0], [42, 0], [28, 18], [-28, 18]], '#d07828');
  polygon([[0, -62], [34, -4], [0, -4]], COLOURS.sail);
  ctx.restore();
}

paintSky();
paintSun();
paintCloud(50, 45, 1);
paintCloud(170, 60, 1.2);
paintLand();
paintHouse();
paintTree({ x: 210, y: 140, hue: 130 });
paintBoat();
