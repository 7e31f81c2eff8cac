// 960x629, model-written
// Nihonbashi, after Hiroshige: a woodblock print, as a long list of flat shapes with a colour each.
const KEY = '#2c302c';
function block(colour, d) {
  const path = new Path2D(d);
  ctx.fillStyle = colour; ctx.fill(path); ctx.stroke(path);
}
function box(x, y, w, h, colour) { ctx.fillStyle = colour; ctx.fillRect(x, y, w, h); ctx.strokeRect(x, y, w, h); }
function oval(x, y, rx, ry, colour) {
  ctx.beginPath(); ctx.ellipse(x, y, rx, ry, 0, 0, Math.PI * 2);
  ctx.fillStyle = colour; ctx.fill(); ctx.stroke();
}
function wash(y0, y1, from, to) {
  const g = ctx.createLinearGradient(0, y0, 0, y1);
  g.addColorStop(0, from); g.addColorStop(1, to);
  ctx.fillStyle = g; ctx.fillRect(5, y0, 953, y1 - y0);
}
function rules(x, y, dx, dy, stepX, stepY, count) {
  ctx.beginPath();
  for (let i = 0; i < count; i++) { ctx.moveTo(x + i * stepX, y + i * stepY); ctx.lineTo(x + i * stepX + dx, y + i * stepY + dy); }
  ctx.stroke();
}
ctx.scale(canvas.width / 960, canvas.height / 629);
ctx.fillStyle = '#fcfce6'; ctx.fillRect(0, 0, 960, 629);
wash(11, 30, '#0858a0', '#40a0c8'); wash(30, 54, '#40a0c8', '#fcfce6');
wash(200, 275, '#fcf8e0', '#f4bcac'); wash(430, 520, '#909488', '#b8bcac'); wash(520, 617, '#b8bcac', '#c4c8b8');
ctx.strokeStyle = 'transparent';
oval(190, 62, 72, 20, '#dcd8d0'); oval(215, 100, 70, 13, '#dcd8d0'); oval(330, 128, 125, 17, '#e0dcd4'); oval(290, 158, 115, 13, '#e0dcd4');
box(180, 189, 400, 4, '#f8dc88'); box(640, 199, 310, 8, '#f8dc88');
ctx.strokeStyle = KEY; ctx.lineWidth = 1.3;
// The town
block('#8c9088', 'M220 275L330 243H400L600 245 700 250 790 245 810 260V440H150Z');
block('#6c7470', 'M640 252H700L725 275H660Z'); block('#d8dcd0', 'M300 278L326 246 350 280Z'); block('#545c58', 'M700 275H790V305H720Z');
block('#80847c', 'M150 228H205L222 285 240 340 150 262Z'); block('#e89c84', 'M150 268L205 325 250 350V385L150 362Z');
box(150, 375, 75, 55, '#a0a49c'); box(250, 350, 68, 45, '#9ca098'); box(597, 221, 22, 22, '#c8c8bc'); box(681, 231, 17, 17, '#ccc4b8');
rules(364, 127, 0, 115, 11, 0, 2); rules(360, 138, 18, 0, 0, 11, 9); rules(157, 85, 0, 140, 11, 0, 2); rules(153, 95, 18, 0, 0, 12, 10);
// The bridge
block('#c8bc74', 'M360 340H690L790 440H330Z'); rules(400, 348, 300, 0, 4, 13, 7); box(440, 434, 345, 12, '#70746c');
block('#ecdc80', 'M612 292Q700 255 765 320V410Q700 320 612 340Z'); block('#e8d87c', 'M232 300Q280 255 335 305V350Q280 325 238 342Z');
box(663, 258, 13, 72, '#f0e084'); box(760, 308, 19, 120, '#ecdc80'); box(279, 254, 13, 60, '#f0e084'); box(316, 326, 19, 60, '#f0e088');
box(345, 303, 16, 55, '#d8c870'); box(779, 345, 26, 90, '#d4c878'); box(782, 258, 20, 44, '#f0e490');
oval(669, 246, 7, 12, '#40443c'); oval(770, 290, 9, 17, '#3c403c'); oval(285, 240, 7, 14, '#383c38'); oval(325, 311, 9, 15, '#444840'); oval(352, 288, 8, 15, '#484c44');
// The procession
box(425, 65, 4, 220, '#984830'); box(543, 65, 4, 190, '#984830'); oval(427, 42, 19, 25, '#e4e4d4'); oval(544, 42, 19, 25, '#e4e4d4');
block('#c0c4b8', 'M430 228L452 195H470L474 225Z');
block('#489478', 'M362 300L400 252 420 300 405 335H365Z'); block('#186890', 'M385 318L425 300 430 338H380Z');
block('#4c987c', 'M502 290L525 255 535 335H502Z'); block('#1c6088', 'M515 318L545 305V340H505Z');
block('#8888a0', 'M408 255L430 232 455 245 440 305 410 290Z'); block('#8888a4', 'M525 255L548 232 570 245 555 305 528 290Z');
oval(441, 230, 11, 13, '#f4bc9c'); oval(560, 232, 11, 13, '#f4bc9c');
block('#dc7c58', 'M432 250L485 240 510 255V278L435 294Z'); block('#dc7c58', 'M545 252L600 243 623 258V282L548 294Z');
block('#80809c', 'M445 295L470 280 498 295 492 340 445 338Z'); block('#7c809c', 'M560 300L585 280 612 295 602 342 560 338Z');
oval(484, 282, 11, 14, '#f4b898'); oval(598, 285, 11, 14, '#f4b898');
block('#f0b08c', 'M452 340H474L468 375 476 397H460Z'); block('#f0b08c', 'M568 342H592L583 378 588 397H573Z');
box(428, 305, 9, 48, '#d88860'); box(547, 305, 9, 52, '#d88860');
// The fishmongers
block('#58a080', 'M360 400L385 385 420 395 425 430H360Z'); oval(392, 380, 12, 13, '#f4bc9c'); oval(392, 362, 36, 11, '#dcd4a0'); oval(375, 356, 15, 6, '#e8a080');
block('#dc8058', 'M287 402L320 388 355 400 345 475H298Z'); block('#303838', 'M312 402H328L326 445Z'); oval(311, 390, 13, 13, '#f4b898');
block('#f4b898', 'M300 475H342L332 545H315L318 500 310 530H300Z'); box(347, 470, 28, 40, '#eca47c');
block('#5890b4', 'M220 432L245 410 285 412 292 470H250L248 445Z'); oval(258, 396, 14, 14, '#80a8bc');
block('#104c58', 'M205 465L250 455 295 475 280 500H215Z'); oval(205, 485, 22, 22, '#4c5840'); box(255, 530, 18, 33, '#8888a0');
oval(265, 512, 37, 22, '#30785c'); oval(262, 498, 32, 8, '#c8c880'); block('#f0e080', 'M155 512L195 503 238 515V550L195 556 157 545Z');
block('#206c68', 'M420 425L460 412 482 440 472 485H432Z'); oval(440, 411, 13, 14, '#f4b898'); box(434, 484, 40, 24, '#184860');
block('#8484a0', 'M368 440L405 430 430 450 415 505H375Z'); oval(381, 432, 12, 15, '#e8b498');
oval(478, 512, 31, 20, '#a8ac60'); oval(485, 498, 18, 5, '#e89070'); oval(425, 525, 28, 20, '#98a45c');
oval(373, 534, 38, 24, '#588858'); oval(373, 522, 37, 12, '#dcd078'); oval(380, 518, 20, 5, '#e8987c');
block('#f4b898', 'M410 545H424L438 595 420 604Z'); block('#f4b898', 'M352 556H364L356 582 330 578Z'); block('#f4b898', 'M452 530H462L472 563 455 565Z');
block('#3878a0', 'M150 438L172 445 165 472H150Z'); oval(157, 576, 11, 7, '#f0b090');
// The dogs and the gates
block('#f8f0d8', 'M760 455L804 445V522L785 505 780 482 765 485Z'); oval(754, 470, 13, 22, '#80583c'); oval(798, 470, 6, 14, '#d87850');
block('#80805c', 'M5 40L45 12H95L135 110V235L5 190Z'); block('#989c8c', 'M95 12H112L156 160 150 235H135V110Z');
rules(22, 30, 0, 170, 26, 6, 4); rules(20, 55, 95, 25, 0, 30, 5);
block('#808478', 'M5 180L112 235V617H40L5 590Z'); box(5, 165, 20, 425, '#989c90'); rules(38, 235, 0, 375, 15, 2, 5);
box(106, 166, 28, 451, '#949890'); box(134, 166, 16, 451, '#686c58'); block('#303430', 'M104 166V142L118 130 135 142V166Z');
block('#787c74', 'M835 215L958 212V590L925 617H835Z'); block('#90948c', 'M822 238L958 210V236L822 265Z'); rules(848, 265, 0, 350, 14, -3, 8);
box(805, 166, 30, 451, '#8c9088'); block('#303430', 'M804 166V146L820 135 837 146V166Z');
box(719, 116, 22, 54, '#f06848');
ctx.fillStyle = KEY;
for (const [text, x, y, size] of [['日本橋', 745, 102, 30], ['東海道', 863, 80, 24], ['五拾三次', 838, 78, 19], ['之内', 814, 80, 21], ['廣重画', 856, 436, 27]]) {
  ctx.font = `${size}px serif`;
  [...text].forEach((glyph, i) => ctx.fillText(glyph, x, y + i * size * 1.1));
}
ctx.strokeStyle = '#c03830'; ctx.beginPath(); ctx.arc(872, 522, 23, 0, 7); ctx.stroke();
