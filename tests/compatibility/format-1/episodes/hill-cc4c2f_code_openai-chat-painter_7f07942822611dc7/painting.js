function sky() { ctx.fillStyle = "lightblue"; ctx.fillRect(0, 0, 64, 48); }
function sun() { ctx.fillStyle = "gold"; ctx.beginPath(); ctx.arc(48, 13, 8, 0, 7); ctx.fill(); }
function hill() { ctx.fillStyle = "darkgreen"; ctx.fill(new Path2D("M0 48 L22 20 L52 48 Z")); }
sky();
sun();
hill();
