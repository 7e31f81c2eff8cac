ctx.fillStyle = 'darkgreen';
ctx.fillRect(0, 24, 50, 24);
// 1