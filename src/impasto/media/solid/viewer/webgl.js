// Drawing a solid with WebGL 2, under a soft light from above.
/* global DEPTH, SHADERS, VERTEX, impastoPanel, triple */
/* exported webglRenderer */

/** @type {(gl: WebGL2RenderingContext, solid: Solid, extent: Extent) => Draw} */
const webglRenderer = (gl, { vertices, triangles, misses }, extent) => {
  const HEIGHTS_SIDE = 256;

  /** @param {string[]} sources */
  const linked = (sources) => {
    const program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`The viewer's shaders do not link: ${gl.getProgramInfoLog(program)}`);
    }
    return program;
  };

  /** @type {(program: WebGLProgram, values: Record<string, number | number[]>) => void} */
  const use = (program, values) => {
    gl.useProgram(program);
    const always = { middle: extent.centre, radius: extent.radius, ground: extent.floor };
    for (const [name, value] of Object.entries({ ...always, ...values })) {
      const location = gl.getUniformLocation(program, name);
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else gl.uniformMatrix3fv(location, false, value);
    }
  };

  /** @type {(unit: number, kind: number) => WebGLTexture} */
  const boundTexture = (unit, kind) => {
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(kind, texture);
    gl.texParameteri(kind, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
      gl.texParameteri(kind, wrap, gl.CLAMP_TO_EDGE);
    }
    return texture;
  };

  const mesh = gl.createVertexArray();
  gl.bindVertexArray(mesh);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, triangles, gl.STATIC_DRAW);
  for (let attribute = 0; attribute < 3; attribute++) {
    gl.enableVertexAttribArray(attribute);
    gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 4 * VERTEX, 12 * attribute);
  }
  const drawMesh = () => {
    gl.bindVertexArray(mesh);
    gl.enable(gl.DEPTH_TEST);
    gl.drawElements(gl.TRIANGLES, triangles.length, gl.UNSIGNED_INT, 0);
  };

  const heights = boundTexture(0, gl.TEXTURE_2D);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, HEIGHTS_SIDE, HEIGHTS_SIDE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, heights, 0);
  gl.viewport(0, 0, HEIGHTS_SIDE, HEIGHTS_SIDE);
  gl.depthFunc(gl.LEQUAL);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  use(linked(SHADERS.heights), {});
  drawMesh();
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);

  const { size, cells, corner } = misses;
  boundTexture(1, gl.TEXTURE_3D);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  gl.texImage3D(gl.TEXTURE_3D, 0, gl.RG8, ...size, 0, gl.RG, gl.UNSIGNED_BYTE, cells);
  const [shadow, surface] = [linked(SHADERS.shadow), linked(SHADERS.surface)];
  const span = triple((axis) => size[axis] * impastoPanel.spacing);
  use(surface, { corner, span, scoredRadius: impastoPanel.scoredRadius });
  gl.uniform1i(gl.getUniformLocation(surface, "misses"), 1);

  return ({ basis, centre, reach, scale }) => {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    const pixels = Math.min(width, height) / reach;
    const zoom = [pixels / width, pixels / height, -1 / DEPTH];
    const camera = { basis: basis.flat(), centre, zoom };
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.bindVertexArray(null);
    gl.disable(gl.DEPTH_TEST);
    use(shadow, camera);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    const colours = scale && { matched: scale[0], unmatched: scale[1] };
    use(surface, { ...camera, ...colours, showsMisses: scale ? 1 : 0 });
    drawMesh();
  };
};
