// 504x624, model-written
// Jeanne Hebuterne, after Modigliani, in plain long-hand canvas calls.
ctx.scale(canvas.width / 504, canvas.height / 624);
function noise(n) { const s = Math.sin(n * 127.1) * 43758.5453; return s - Math.floor(s); }
function finish(fill, tints, outline) {
  ctx.closePath();
  ctx.fillStyle = fill;
  ctx.fill();
  if (outline) { ctx.strokeStyle = outline; ctx.lineWidth = 1.5; ctx.stroke(); }
  ctx.save();
  ctx.clip();
  for (let i = 0; i < 1500; i++) {
    ctx.globalAlpha = 0.05 + 0.15 * noise(i + 0.3);
    ctx.fillStyle = tints[i % tints.length];
    ctx.fillRect(504 * noise(i), 624 * noise(i + 0.7), 3 + 6 * noise(i + 0.1), 8 + 22 * noise(i + 0.5));
  }
  ctx.restore();
  ctx.beginPath();
}
function glow(x, y, r, colour) {
  const g = ctx.createRadialGradient(x, y, 0, x, y, r);
  g.addColorStop(0, colour);
  g.addColorStop(1, colour + '00');
  ctx.fillStyle = g;
  ctx.fillRect(x - r, y - r, 2 * r, 2 * r);
}

// Walls
ctx.moveTo(0, 0); ctx.lineTo(186, 0); ctx.lineTo(186, 624); ctx.lineTo(0, 624);
finish('#8c8c68', ['#a89850', '#6c7868', '#a8b898']);
glow(20, 170, 90, '#a8b890'); glow(135, 50, 80, '#8c7c44'); glow(125, 190, 70, '#60645a');
glow(55, 330, 80, '#6c7064'); glow(22, 490, 55, '#303c3c');
ctx.moveTo(186, 0); ctx.lineTo(504, 0); ctx.lineTo(504, 624); ctx.lineTo(186, 624);
finish('#9cb0b4', ['#bcc8c0', '#7c9ca8', '#8c98a0']);
glow(215, 15, 60, '#c0ccc0'); glow(470, 190, 60, '#78acb8'); glow(300, 110, 55, '#8c9ca4');

// Chair
ctx.moveTo(286, 268); ctx.bezierCurveTo(340, 262, 410, 262, 446, 270);
ctx.bezierCurveTo(480, 300, 496, 350, 498, 400); ctx.lineTo(498, 624); ctx.lineTo(280, 624);
finish('#be8412', ['#d89c18', '#9c6c14', '#c88808'], '#4c401c');
glow(360, 540, 50, '#dca428');
ctx.moveTo(498, 450); ctx.bezierCurveTo(450, 470, 410, 490, 385, 520);
ctx.quadraticCurveTo(362, 570, 364, 624); ctx.lineTo(498, 624);
finish('#68746c', ['#303838', '#8c9890']);
ctx.moveTo(380, 520); ctx.quadraticCurveTo(420, 480, 492, 456); ctx.lineTo(470, 484);
ctx.quadraticCurveTo(410, 500, 385, 550); ctx.lineTo(368, 570);
finish('#343a36', ['#505850']);
ctx.moveTo(375, 596); ctx.quadraticCurveTo(410, 585, 442, 618); ctx.lineTo(378, 620);
finish('#84481c', ['#583018']);

// Skirt and chemise
ctx.moveTo(165, 560); ctx.lineTo(305, 526); ctx.quadraticCurveTo(335, 570, 350, 620); ctx.lineTo(155, 620);
finish('#20201c', ['#58584c', '#080808']);
ctx.moveTo(120, 240); ctx.bezierCurveTo(70, 310, 45, 390, 40, 480);
ctx.quadraticCurveTo(28, 540, 36, 572); ctx.lineTo(22, 620); ctx.lineTo(158, 620);
ctx.quadraticCurveTo(165, 585, 190, 572); ctx.lineTo(272, 560); ctx.lineTo(276, 532); ctx.lineTo(305, 526);
ctx.bezierCurveTo(280, 480, 296, 400, 286, 320); ctx.lineTo(286, 240); ctx.lineTo(276, 210); ctx.lineTo(155, 208);
finish('#dfe9d8', ['#f4f4dc', '#c0d8d4', '#d4e0cc'], '#687064');
glow(90, 550, 60, '#bcccc0'); glow(225, 370, 60, '#eef2dc');

// Hair
ctx.moveTo(195, 31); ctx.bezierCurveTo(160, 35, 148, 75, 154, 115);
ctx.quadraticCurveTo(166, 150, 158, 170); ctx.lineTo(158, 203); ctx.lineTo(210, 195); ctx.lineTo(275, 160);
ctx.quadraticCurveTo(272, 125, 254, 95); ctx.bezierCurveTo(244, 55, 225, 30, 195, 31);
finish('#6c2c10', ['#98400c', '#381c10'], '#382414');

// Neck, arms and hands
ctx.moveTo(207, 180); ctx.lineTo(205, 194); ctx.lineTo(162, 206);
ctx.quadraticCurveTo(174, 245, 185, 282); ctx.quadraticCurveTo(230, 295, 273, 326);
ctx.quadraticCurveTo(278, 260, 266, 216); ctx.lineTo(252, 205); ctx.lineTo(250, 170);
finish('#f4c878', ['#fcdc98', '#e4ac50'], '#a88040');
ctx.moveTo(153, 209); ctx.bezierCurveTo(115, 230, 104, 280, 104, 340);
ctx.bezierCurveTo(102, 410, 125, 450, 160, 500); ctx.quadraticCurveTo(195, 550, 205, 580);
ctx.lineTo(232, 614); ctx.lineTo(266, 614); ctx.lineTo(271, 585); ctx.lineTo(232, 535);
ctx.bezierCurveTo(205, 490, 175, 440, 153, 400); ctx.quadraticCurveTo(154, 330, 165, 260);
finish('#fad594', ['#fce8b0', '#f0b868'], '#98845c');
ctx.moveTo(276, 209); ctx.quadraticCurveTo(330, 215, 376, 226); ctx.lineTo(322, 183);
ctx.lineTo(275, 204); ctx.lineTo(256, 218); ctx.lineTo(254, 190); ctx.lineTo(240, 196);
ctx.lineTo(254, 172); ctx.lineTo(245, 120); ctx.lineTo(268, 163); ctx.quadraticCurveTo(305, 154, 335, 164);
ctx.bezierCurveTo(390, 185, 445, 215, 459, 250); ctx.quadraticCurveTo(458, 270, 420, 269);
ctx.quadraticCurveTo(350, 262, 298, 266); ctx.lineTo(287, 275);
finish('#f8d290', ['#fce4ac', '#ecb460'], '#786440');

// Face
ctx.moveTo(186, 80); ctx.bezierCurveTo(165, 95, 164, 120, 180, 148);
ctx.quadraticCurveTo(205, 188, 234, 193); ctx.bezierCurveTo(252, 185, 250, 140, 242, 112);
ctx.quadraticCurveTo(225, 88, 186, 80);
finish('#f8cc88', ['#fcdca0', '#f4ac68'], '#98602c');
ctx.strokeStyle = '#a87038';
ctx.moveTo(175, 125); ctx.quadraticCurveTo(186, 116, 196, 124); ctx.quadraticCurveTo(210, 145, 217, 166);
ctx.lineTo(229, 159); ctx.moveTo(199, 113); ctx.quadraticCurveTo(203, 100, 216, 99);
ctx.moveTo(256, 182); ctx.quadraticCurveTo(275, 168, 290, 164); ctx.moveTo(262, 204); ctx.lineTo(280, 182);
ctx.moveTo(232, 590); ctx.lineTo(242, 612); ctx.moveTo(250, 585); ctx.lineTo(256, 612);
ctx.stroke();
for (const [x, y, rx, ry, colour] of [[186, 129, 8, 3, '#b8c4b8'], [211, 112, 8, 3, '#b8c4b8'], [228, 173, 8, 4, '#c85020']]) {
  ctx.beginPath(); ctx.ellipse(x, y, rx, ry, -0.55, 0, 7); ctx.fillStyle = colour; ctx.fill();
}
ctx.fillStyle = '#202418'; ctx.font = 'italic 10px serif'; ctx.fillText('modigliani', 408, 21);
ctx.strokeStyle = '#080808'; ctx.lineWidth = 9; ctx.strokeRect(0, -1, 502, 626);
