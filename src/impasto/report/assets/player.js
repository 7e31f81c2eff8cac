// The replay: the canvas at any step, and all that goes in step with it.
{
  const { onKeys } = globalThis.impasto;
  const { size, frames, curve, peak, note } = globalThis.impastoReplay;
  const byId = (id) => document.getElementById(id);
  const [player, scrubber, play, canvas, highlight] = [
    "player",
    "scrubber",
    "play",
    "canvas",
    "highlight",
  ].map(byId);
  const last = Number(scrubber.max);
  const patches = frames.filter((frame) => frame.patch);
  const passages = [...document.querySelectorAll(".transcript > li")];
  const steps = passages.filter((passage) => passage.matches(".step"));
  const SECONDS = 9;
  let painted = 0;
  let timer = null;
  let decoding = null;
  let addressTimer = null;

  /** Patches are decoded when the replay is first moved, so that the page opens at once. */
  const decoded = () =>
    (decoding ??= Promise.all(
      patches.map(({ patch }) => {
        patch.image = Object.assign(new Image(), { src: patch.url });
        return new Promise((done) => (patch.image.onload = patch.image.onerror = done));
      }),
    ));

  const paint = (step) => {
    const wanted = patches.findLastIndex((frame) => frame.step <= step) + 1;
    const isWhole = ({ patch }) =>
      !patch.exact && patch.box[2] === size[0] && patch.box[3] === size[1];
    const from = Math.max(
      patches.slice(0, wanted).findLastIndex(isWhole),
      painted <= wanted ? painted : 0,
    );
    for (const { patch } of patches.slice(from, wanted)) {
      canvas.getContext("2d").drawImage(patch.image, ...patch.box);
    }
    painted = wanted;
    canvas.hidden = step >= frames.at(-1).step;
  };

  const mark = (step) => {
    const { box, patch } = frames.find((frame) => frame.step === step) ?? {};
    const pen = highlight.getContext("2d");
    const unit = Math.max(...size) / 400;
    pen.reset();
    if (!box || step === last) return;
    pen.fillStyle = pen.strokeStyle = "#ff4d1c";
    if (patch?.exact && String(patch.box) === String(box)) {
      for (const [x, y] of [
        [-unit, 0],
        [unit, 0],
        [0, -unit],
        [0, unit],
      ]) {
        pen.drawImage(patch.image, box[0] + x, box[1] + y);
      }
      pen.globalCompositeOperation = "source-in";
      pen.globalAlpha = 0.8;
      pen.fillRect(0, 0, ...size);
    } else {
      pen.lineWidth = unit * 1.5;
      pen.strokeRect(...box);
    }
  };

  const quote = (id, sources) =>
    byId(id)?.replaceChildren(...sources.map((node) => node.cloneNode(true)));

  const narrate = (step) => {
    const current = steps[step - 1];
    const before = passages.slice(0, passages.indexOf(current) + 1);
    const turn = before.findLast((passage) => passage.matches(".turn"));
    quote("now-action", current ? [...current.lastElementChild.children] : []);
    quote("now-reasoning", turn ? [...turn.querySelectorAll("p")] : []);
    quote("now-notes", before.flatMap((passage) => passage.querySelector(".note") ?? []).reverse());
    byId("now-action").classList.toggle("refused", Boolean(current?.matches(".refused")));
    document.querySelector(".transcript > [aria-current]")?.removeAttribute("aria-current");
    current?.setAttribute("aria-current", "step");
    byId("position").value = `Step ${step} of ${last}`;
  };

  const shape = (parent, tag, attributes) => {
    const made = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };

  /** Draws the score curve, and returns what moves its marker. */
  const plot = () => {
    if (curve.length < 2) return () => {};
    const top = Math.max(...curve.map(([, score]) => score)) || 1;
    const scoreAt = (step) => curve.findLast(([at]) => at <= step) ?? curve[0];
    const x = (step) => (100 * step) / last;
    const y = (step) => 100 - (100 * scoreAt(step)[1]) / top;
    const place = (step) => ({ cx: `${x(step)}%`, cy: `${y(step)}%` });
    const svg = byId("curve");
    const path = `M0 ${y(0)}${curve.map(([step]) => `H${x(step)}V${y(step)}`).join("")}H100`;
    const stretched = shape(svg, "svg", {
      viewBox: "0 0 100 100",
      preserveAspectRatio: "none",
      overflow: "visible",
    });
    shape(stretched, "path", { class: "area", d: `${path}V100H0z` });
    shape(stretched, "path", { class: "trace", d: path });
    if (peak) {
      const anchor = x(peak) > 50 ? "end" : "start";
      const label = shape(svg, "text", { x: `${x(peak)}%`, y: -9, "text-anchor": anchor });
      label.textContent = `Peak likeness ${top.toFixed(3)} at step ${peak}`;
      shape(svg, "circle", { class: "peak", r: 4, ...place(peak) });
    }
    const here = shape(svg, "circle", { class: "here", r: 3 });
    svg.addEventListener("click", (event) => {
      const { left, width } = svg.getBoundingClientRect();
      seek(Math.round((last * (event.clientX - left)) / width));
    });
    return (step) => {
      const [scored, score] = scoreAt(step);
      const isStale = frames.some((frame) => frame.step > scored && frame.step <= step);
      for (const [name, value] of Object.entries(place(step))) here.setAttribute(name, value);
      byId("likeness").textContent = `Likeness ${isStale ? "≈ " : ""}${score.toFixed(3)}`;
    };
  };
  const moveMarker = plot();

  const show = async (wanted) => {
    scrubber.value = wanted;
    if (scrubber.valueAsNumber < last || decoding) await decoded();
    const step = scrubber.valueAsNumber;
    if (decoding) paint(step);
    mark(step);
    narrate(step);
    moveMarker(step);
    player.dataset.step = step;
  };

  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.setAttribute("aria-label", "Play");
  };

  /** Browsers allow only about three changes of the address in a second. */
  const writeAddress = () => {
    const write = () =>
      history.replaceState(null, "", `#step=${scrubber.value}&view=${player.dataset.view}`);
    if (addressTimer) return;
    write();
    const written = `${scrubber.value} ${player.dataset.view}`;
    addressTimer = setTimeout(() => {
      addressTimer = null;
      if (written !== `${scrubber.value} ${player.dataset.view}`) writeAddress();
    }, 350);
  };

  const seek = (step) => {
    pause();
    show(step);
    writeAddress();
  };

  const toggle = () => {
    if (timer) return pause();
    if (scrubber.valueAsNumber === last) show(0);
    const pace = Math.min(700, Math.max(40, (1000 * SECONDS) / last));
    const stride = Math.max(1, Math.round((pace * last) / (1000 * SECONDS)));
    play.setAttribute("aria-label", "Pause");
    player.scrollIntoView({ block: "nearest" });
    timer = setInterval(() => {
      show(scrubber.valueAsNumber + stride);
      writeAddress();
      if (scrubber.valueAsNumber === last) pause();
    }, pace);
  };

  const views = [...player.querySelectorAll("[name=view]")];
  const setView = (view) => {
    if (!view) return;
    view.checked = true;
    player.dataset.view = view.value;
  };

  const chooseView = (view) => {
    setView(view);
    writeAddress();
  };

  const readAddress = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    setView(views.find((view) => view.value === wanted.get("view")));
    pause();
    show(wanted.get("step") ?? scrubber.value);
  };

  for (const layer of [canvas, highlight]) [layer.width, layer.height] = size;
  player.style.setProperty("--aspect", size[0] / size[1]);
  byId("replay-note").textContent = note;
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  play.addEventListener("click", toggle);
  for (const view of views) view.addEventListener("change", () => chooseView(view));
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#step=']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    seek(link.hash.slice("#step=".length));
    player.scrollIntoView();
  });
  addEventListener("hashchange", readAddress);
  onKeys({
    " ": toggle,
    arrowleft: () => seek(scrubber.valueAsNumber - 1),
    arrowright: () => seek(scrubber.valueAsNumber + 1),
    v: () => chooseView(views[(views.findIndex((view) => view.checked) + 1) % views.length]),
  });
  readAddress();
}
