// One camera for the target and the result, moved by mouse, touch and keys.
/* global extentOf, impastoPanel, softwareRenderer, triple, unpackSolid, webglRenderer */
(async () => {
  const TURN_DEGREES = 10;
  const ZOOM_STEP = 1.25;
  const MOST_SOFTWARE_PIXELS = 400_000;

  const panel = /** @type {HTMLElement} */ (document.getElementById("viewer"));
  /** @param {string} selector */
  const find = (selector) => /** @type {HTMLElement} */ (panel.querySelector(selector));
  const stage = find(".viewer-stage");
  const panes = await Promise.all(
    [...panel.querySelectorAll("figure")].map(async (figure) => ({
      canvas: /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas")),
      solid: await unpackSolid(impastoPanel.solids[figure.dataset.solid ?? ""]),
      /** @type {Draw} */
      draw: () => {},
    })),
  );
  // The first pane is the target's if there is one, so a stray shape cannot shrink the picture.
  const extent = extentOf(panes[0].solid);
  const home = { ...impastoPanel.camera, centre: extent.centre };
  let camera = home;
  let isWaiting = false;

  /** As in the medium's `look`. @returns {View["basis"]} */
  const basis = () => {
    const [turn, rise] = [camera.azimuth, camera.elevation].map((angle) => (angle * Math.PI) / 180);
    const [sin, cos, high, level] = [
      Math.sin(turn),
      Math.cos(turn),
      Math.sin(rise),
      Math.cos(rise),
    ];
    return [
      [cos, sin, 0],
      [-sin * high, cos * high, level],
      [sin * level, -cos * level, high],
    ];
  };
  const reach = () => (1.06 * extent.radius) / camera.zoom;

  /** @type {(element: Element, name: string) => Triple} */
  const colourOf = (element, name) => {
    const hex = getComputedStyle(element).getPropertyValue(name).trim();
    return triple((channel) => parseInt(hex.slice(1 + 2 * channel, 3 + 2 * channel), 16) / 255);
  };

  const drawNow = () => {
    isWaiting = false;
    const showsMisses = panel.querySelector("[value=differences]:checked");
    for (const { canvas, draw } of panes) {
      const { clientWidth, clientHeight } = canvas;
      if (!clientWidth || !clientHeight) return;
      const most = Math.sqrt(MOST_SOFTWARE_PIXELS / (clientWidth * clientHeight));
      const density = Math.min(devicePixelRatio, canvas.dataset.renderer === "webgl" ? 2 : most);
      const [width, height] = [clientWidth, clientHeight].map((side) => Math.ceil(side * density));
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      draw({
        basis: basis(),
        centre: camera.centre,
        reach: reach(),
        scale: showsMisses && [colourOf(canvas, "--matched"), colourOf(canvas, "--fault")],
      });
    }
    const [azimuth, elevation] = [camera.azimuth, camera.elevation].map(Math.round);
    const zoom = camera.zoom.toFixed(1);
    find("output").textContent = `Azimuth ${azimuth % 360}°, elevation ${elevation}°, zoom ${zoom}`;
  };

  const redraw = () => {
    if (!isWaiting) requestAnimationFrame(drawNow);
    isWaiting = true;
  };

  /** @param {Partial<typeof home>} changes */
  const aim = (changes) => {
    const { azimuth, elevation, zoom, centre } = { ...camera, ...changes };
    camera = {
      azimuth: ((azimuth % 360) + 360) % 360,
      elevation: Math.min(Math.max(elevation, -90), 90),
      zoom: Math.min(Math.max(zoom, 0.05), 16),
      centre,
    };
    redraw();
  };

  /** @param {number} factor */
  const zoomBy = (factor) => aim({ zoom: camera.zoom * factor });

  /** Turn or move the object as if it were dragged. @type {(x: number, y: number, moves: boolean) => void} */
  const drag = (x, y, moves) => {
    if (!moves)
      return aim({ azimuth: camera.azimuth - x / 2, elevation: camera.elevation + y / 2 });
    const { clientWidth, clientHeight } = panes[0].canvas;
    const units = (2 * reach()) / Math.min(clientWidth, clientHeight);
    const [right, up] = basis();
    aim({ centre: triple((k) => camera.centre[k] + (y * up[k] - x * right[k]) * units) });
  };

  /** @type {Record<string, () => void>} */
  const commands = {
    front: () => aim({ azimuth: 0, elevation: 0 }),
    side: () => aim({ azimuth: 90, elevation: 0 }),
    top: () => aim({ azimuth: 0, elevation: 90 }),
    reset: () => aim(home),
    in: () => zoomBy(ZOOM_STEP),
    out: () => zoomBy(1 / ZOOM_STEP),
  };
  for (const button of panel.querySelectorAll("button")) {
    button.addEventListener("click", commands[button.dataset.command ?? ""]);
  }
  panel.addEventListener("change", redraw);

  stage.addEventListener("keydown", (event) => {
    const step = 2 * TURN_DEGREES;
    const action = {
      ArrowLeft: () => drag(-step, 0, event.shiftKey),
      ArrowRight: () => drag(step, 0, event.shiftKey),
      ArrowUp: () => drag(0, -step, event.shiftKey),
      ArrowDown: () => drag(0, step, event.shiftKey),
      "+": commands.in,
      "=": commands.in,
      "-": commands.out,
      0: commands.reset,
      Home: commands.reset,
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // The replay above listens for the same arrows.
    event.stopPropagation();
    action();
  });

  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {(first: PointerEvent, second: PointerEvent) => number} */
  const apart = (first, second) => Math.hypot(first.x - second.x, first.y - second.y) || 1;

  /** @param {PointerEvent} event */
  const follow = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) zoomBy(apart(event, other) / apart(before, other));
    const [x, y] = [event.x - before.x, event.y - before.y].map((move) => move / pointers.size);
    drag(x, y, Boolean(other) || event.shiftKey);
  };

  /** The wheel scrolls the page until the reader selects the viewer. @param {WheelEvent} event */
  const roll = (event) => {
    if (!event.ctrlKey && document.activeElement !== stage) return;
    event.preventDefault();
    zoomBy(ZOOM_STEP ** -Math.min(Math.max(event.deltaY / (event.ctrlKey ? 25 : 100), -1), 1));
  };

  for (const pane of panes) {
    const { canvas, solid } = pane;
    const gl = canvas.getContext("webgl2");
    const prepare = () => {
      pane.draw = gl
        ? webglRenderer(gl, solid, extent)
        : softwareRenderer(
            /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")),
            solid,
          );
      redraw();
    };
    canvas.dataset.renderer = gl ? "webgl" : "software";
    prepare();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", prepare);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("pointermove", follow);
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", roll, { passive: false });
    new ResizeObserver(redraw).observe(canvas);
  }
})();
