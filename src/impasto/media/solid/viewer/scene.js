// From the page's packed data to solids that can be drawn.
/* global impastoPanel */
/* exported VERTEX, DEPTH, dot, triple, unpackSolid, extentOf */

/** The numbers in a vertex. */
const VERTEX = 9;
/** No part of a model is farther than this from the camera's centre. */
const DEPTH = 4000;

/** @type {(make: (axis: number) => number) => Triple} */
const triple = (make) => [make(0), make(1), make(2)];

/** @type {(direction: Triple, numbers: ArrayLike<number>, at?: number) => number} */
const dot = ([x, y, z], numbers, at = 0) =>
  x * numbers[at] + y * numbers[at + 1] + z * numbers[at + 2];

/** @param {Table} table */
async function unpackTable({ steps, bytes }) {
  const packed = Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Float32Array(planes.length / 4);
  const rows = numbers.length / steps.length;
  steps.forEach((step, column) => {
    for (let row = 0, value = 0; row < rows; row++) {
      let code = 0;
      for (let plane = 0; plane < 4; plane++) {
        code |= planes[plane * numbers.length + column * rows + row] << (8 * plane);
      }
      value += (code >>> 1) ^ -(code & 1);
      numbers[row * steps.length + column] = value / step;
    }
  });
  return numbers;
}

/** @type {(rows: Float32Array, width: number) => [Triple, Triple]} */
const boundsOf = (rows, width) => {
  const [low, high] = [triple((axis) => rows[axis] ?? 0), triple((axis) => rows[axis] ?? 0)];
  for (let at = 0; at < rows.length; at += width) {
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], rows[at + axis]);
      high[axis] = Math.max(high[axis], rows[at + axis]);
    }
  }
  return [low, high];
};

/**
 * Spread each sample over the eight cells round it, so that one large triangle can be partly right.
 * @type {(samples: Float32Array) => MissGrid}
 */
const gridOf = (samples) => {
  const { spacing } = impastoPanel;
  const [low, high] = boundsOf(samples, 4);
  const corner = triple((axis) => low[axis] - 2 * spacing);
  const size = triple((axis) => Math.ceil((high[axis] - corner[axis]) / spacing) + 3);
  const sums = new Float32Array(2 * size[0] * size[1] * size[2]);
  for (let at = 0; at < samples.length; at += 4) {
    const place = triple((axis) => (samples[at + axis] - corner[axis]) / spacing - 0.5);
    for (let side = 0; side < 8; side++) {
      const cell = triple((axis) => Math.floor(place[axis]) + ((side >> axis) & 1));
      const [x, y, z] = triple((axis) => 1 - Math.abs(place[axis] - cell[axis]));
      const index = 2 * (cell[0] + size[0] * (cell[1] + size[1] * cell[2]));
      sums[index] += x * y * z * samples[at + 3];
      sums[index + 1] += x * y * z;
    }
  }
  const cells = new Uint8Array(sums.length);
  for (let index = 0; index < sums.length; index += 2) {
    if (sums[index + 1]) cells.set([(255 * sums[index]) / sums[index + 1], 255], index);
  }
  return { cells, size, corner };
};

/** @type {(packed: PackedSolid) => Promise<Solid>} */
const unpackSolid = async ({ vertices, triangles, misses }) => ({
  vertices: await unpackTable(vertices),
  triangles: Uint32Array.from(await unpackTable(triangles)),
  misses: gridOf(misses ? await unpackTable(misses) : new Float32Array()),
});

/** @type {(solid: Solid) => Extent} */
const extentOf = ({ vertices }) => {
  const [low, high] = boundsOf(vertices, VERTEX);
  const centre = triple((axis) => (low[axis] + high[axis]) / 2);
  let radius = 0.01;
  for (let at = 0; at < vertices.length; at += VERTEX) {
    radius = Math.max(radius, Math.hypot(...triple((axis) => vertices[at + axis] - centre[axis])));
  }
  return { centre, radius, floor: low[2] };
};
