// Drawing a solid without WebGL: a depth buffer, one light and no shadows.
/* global VERTEX, dot, impastoPanel, triple */
/* exported softwareRenderer */

/** @type {(context: CanvasRenderingContext2D, solid: Solid) => Draw} */
const softwareRenderer = (context, { vertices, triangles, misses }) => {
  const { spacing, scoredRadius } = impastoPanel;
  const { cells, size, corner } = misses;
  const points = new Float32Array((vertices.length / VERTEX) * 3);
  const here = new Float32Array(VERTEX);

  /** @param {number} side Whether the normal (1) or its opposite (-1) points outwards. */
  const missHere = (side) => {
    if (Math.hypot(here[0], here[1], here[2]) > scoredRadius) return 1;
    const [x, y, z] = triple((axis) =>
      Math.floor((here[axis] + side * here[3 + axis] - corner[axis]) / spacing),
    );
    return (cells[2 * (x + size[0] * (y + size[1] * z))] ?? 0) / 255;
  };

  return ({ basis: [right, up, towards], centre, reach, scale }) => {
    const { width, height } = context.canvas;
    const pixels = Math.min(width, height) / reach / 2;
    const [left, top] = [dot(right, centre), dot(up, centre)];
    for (let at = 0, to = 0; at < vertices.length; at += VERTEX) {
      points[to++] = width / 2 + (dot(right, vertices, at) - left) * pixels;
      points[to++] = height / 2 - (dot(up, vertices, at) - top) * pixels;
      points[to++] = dot(towards, vertices, at);
    }

    const depths = new Float32Array(width * height).fill(-Infinity);
    // For each pixel: its triangle, and the weights of that triangle's second and third corners.
    const hits = new Float32Array(3 * width * height);
    for (let face = 0; face < triangles.length; face += 3) {
      const [a, b, c] = triple((k) => 3 * triangles[face + k]);
      const [ax, ay, bx, by] = [points[a], points[a + 1], points[b], points[b + 1]];
      const [cx, cy] = [points[c], points[c + 1]];
      const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
      const lastX = Math.min(Math.max(ax, bx, cx), width - 1);
      const lastY = Math.min(Math.max(ay, by, cy), height - 1);
      for (let y = Math.max(Math.ceil(Math.min(ay, by, cy)), 0); y <= lastY; y++) {
        for (let x = Math.max(Math.ceil(Math.min(ax, bx, cx)), 0); x <= lastX; x++) {
          const u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area;
          const v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area;
          const depth = (1 - u - v) * points[a + 2] + u * points[b + 2] + v * points[c + 2];
          const pixel = y * width + x;
          if (!(u >= 0 && v >= 0 && u + v <= 1 && depth >= depths[pixel])) continue;
          depths[pixel] = depth;
          hits[3 * pixel] = face;
          hits[3 * pixel + 1] = u;
          hits[3 * pixel + 2] = v;
        }
      }
    }

    const picture = context.createImageData(width, height);
    const key = triple((axis) => -0.52 * right[axis] + 0.62 * up[axis] + 0.58 * towards[axis]);
    depths.forEach((depth, pixel) => {
      if (depth === -Infinity) return;
      const [face, u, v] = triple((k) => hits[3 * pixel + k]);
      const [a, b, c] = triple((k) => VERTEX * triangles[face + k]);
      for (let k = 0; k < VERTEX; k++) {
        here[k] = (1 - u - v) * vertices[a + k] + u * vertices[b + k] + v * vertices[c + k];
      }
      const facing = dot(towards, here, 3);
      const side = facing < -0.2 ? -1 : 1;
      const light = 0.4 + 0.42 * Math.max(side * dot(key, here, 3), 0) + 0.2 * side * facing;
      const miss = scale ? missHere(side) : 0;
      for (let k = 0; k < 3; k++) {
        const colour = scale ? scale[0][k] * (1 - miss) + scale[1][k] * miss : here[6 + k];
        picture.data[4 * pixel + k] = 255 * colour * light;
      }
      picture.data[4 * pixel + 3] = 255;
    });
    context.putImageData(picture, 0, 0);
  };
};
