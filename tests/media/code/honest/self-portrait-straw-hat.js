// 502x625, model-written
// Self-Portrait with a Straw Hat, after Van Gogh. An underpainting is read back to load the brush.
const UNDER = new OffscreenCanvas(502, 625), u = UNDER.getContext('2d');
let seed = 1887;
const rand = () => ((seed = Math.imul(seed ^ (seed >>> 15), 2246822507) + 3266489909 | 0) >>> 0) / 2 ** 32;

function mass(colour, ...xy) {
  u.fillStyle = colour;
  u.beginPath();
  for (let i = 0; i < xy.length; i += 2) u.lineTo(xy[i], xy[i + 1]);
  u.fill();
}
function spot(x, y, rx, ry, tilt, colour) {
  u.fillStyle = colour;
  u.beginPath();
  u.ellipse(x, y, rx, ry, tilt, 0, 2 * Math.PI);
  u.fill();
}

function background() {
  mass('#b08e78', 0, 0, 502, 0, 502, 625, 0, 625);
  spot(70, 60, 90, 60, 0, '#b08468'); spot(440, 70, 80, 70, 0, '#b48c6c'); spot(60, 320, 80, 80, 0, '#b09484');
  spot(440, 370, 70, 70, 0, '#b8947c'); spot(110, 400, 60, 22, -0.5, '#98807c'); spot(90, 235, 60, 25, 0, '#ac846c');
}
function coat() {
  mass('#858272', 0, 485, 70, 425, 175, 365, 355, 360, 390, 410, 465, 475, 502, 530, 502, 625, 0, 625);
  spot(90, 445, 75, 26, -0.6, '#6c6064'); spot(25, 550, 26, 70, 0, '#5c5444'); spot(455, 560, 40, 65, -0.2, '#68708c');
  spot(350, 470, 40, 70, 0.2, '#9c9c84'); spot(172, 430, 16, 65, 0.1, '#686c4c'); spot(110, 560, 45, 60, 0, '#84786c');
  spot(300, 580, 55, 40, 0, '#8c846c'); spot(185, 550, 55, 7, 0.9, '#54484c'); spot(410, 470, 25, 50, -0.5, '#8c94a0');
  mass('#b0a090', 200, 440, 265, 460, 255, 500, 228, 548, 205, 500);
  mass('#ece2d0', 195, 412, 250, 432, 310, 415, 350, 365, 354, 395, 310, 440, 262, 474, 252, 450, 205, 445);
}
function head() {
  mass('#dcb478', 148, 195, 350, 205, 384, 250, 372, 295, 350, 320, 348, 380, 300, 422, 250, 434, 195, 412, 165, 345, 146, 280);
  spot(310, 270, 30, 45, 0, '#e4c888'); spot(315, 370, 26, 48, 0.4, '#e0b84c'); spot(165, 290, 14, 40, -0.2, '#c49468');
  spot(225, 380, 50, 40, 0.5, '#c89038'); spot(200, 338, 38, 14, 0, '#b07030'); spot(178, 350, 13, 26, 0, '#986028');
  spot(208, 275, 13, 42, 0.1, '#ecd098'); spot(208, 318, 20, 6, 0, '#a87040'); spot(212, 358, 25, 5, 0.1, '#cc5c34');
  spot(174, 245, 20, 13, 0.2, '#a88448'); spot(262, 248, 27, 13, 0.1, '#b8945c'); spot(188, 275, 5, 32, 0.1, '#a88458');
  spot(366, 268, 15, 30, 0.3, '#d89c74'); spot(338, 255, 10, 32, 0, '#c09c40'); spot(255, 208, 105, 12, 0.1, '#b06c38');
}
function hat() {
  mass('#dcb830', 10, 165, 50, 145, 155, 135, 170, 85, 205, 50, 255, 43, 325, 66, 372, 105, 388, 138, 450, 170, 490, 225, 482, 268, 440, 298, 368, 316, 386, 260, 365, 225, 300, 203, 200, 192, 146, 200, 144, 255, 70, 228, 22, 195);
  spot(90, 200, 62, 20, 0.4, '#bc9c44'); spot(190, 110, 26, 40, 0.4, '#bca030'); spot(310, 110, 50, 36, 0.5, '#e8c834');
  spot(240, 160, 130, 14, 0.08, '#e8c428'); spot(425, 255, 38, 38, 0, '#ccac40'); spot(230, 186, 100, 7, 0.05, '#c8a868');
}

function flow(x, y) {
  if (y > 400) return x < 230 ? 2.1 : 1.2;
  const around = Math.atan2(y - 270, x - 230);
  return y > 200 && Math.abs(x - 250) < 105 ? around : around + Math.PI / 2;
}
function brushwork() {
  const { data } = u.getImageData(0, 0, 502, 625);
  ctx.lineCap = 'round';
  for (let i = 0; i < 12000; i++) {
    const x = rand() * 502, y = rand() * 625, at = ((y | 0) * 502 + (x | 0)) * 4;
    const light = (rand() - 0.5) * (y > 400 ? 80 : 46), a = flow(x, y) + rand() * 0.4 - 0.2, n = 3 + rand() * 6;
    ctx.strokeStyle = `rgb(${[0, 1, 2].map((k) => data[at + k] + light + (rand() - 0.5) * 26)})`;
    ctx.lineWidth = 1.5 + rand() * 2;
    ctx.beginPath();
    ctx.moveTo(x - n * Math.cos(a), y - n * Math.sin(a));
    ctx.lineTo(x + n * Math.cos(a), y + n * Math.sin(a));
    ctx.stroke();
  }
}
function eyes() {
  for (const [x, y] of [[176, 247], [266, 251]]) {
    ctx.fillStyle = '#707848'; ctx.beginPath(); ctx.ellipse(x, y, 10, 7, 0, 0, 7); ctx.fill();
    ctx.fillStyle = '#2c2c28'; ctx.beginPath(); ctx.arc(x, y - 1, 4, 0, 7); ctx.fill();
  }
}

background(); coat(); head(); hat();
ctx.scale(canvas.width / 502, canvas.height / 625);
ctx.drawImage(UNDER, 0, 0);
brushwork();
eyes();
ctx.fillStyle = '#060404';
ctx.fill(new Path2D('M0 0H5L2 200 8 620 502 622V625H0ZM490 0H502V625L498 300Z'));
