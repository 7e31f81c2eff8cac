// One task: every agent and repeat side by side, and one agent across media.
{
  const { byScore, element, factsOf, onKeys, picture, tile } = globalThis.impasto;
  const byId = (id) => document.getElementById(id);
  const [order, dialog, agent] = ["order", "enlarged", "across-agent"].map(byId);
  let work = null;
  let pictured = [];
  let place = 0;

  const figure = (src, name, ...caption) =>
    element(
      "figure",
      {},
      element("img", { src, alt: name }),
      element("figcaption", {}, element("b", {}, name), ...caption),
    );

  /** A drawing beside the target. At -1, the target alone. */
  const enlarge = (index) => {
    const drawing = pictured[(place = index)];
    const home = `drawings/${drawing?.key}/`;
    const figures = [
      work.target && figure(`targets/${work.target}.webp`, "Target"),
      drawing &&
        figure(
          `${home}final.webp`,
          drawing.agent,
          ` · ${[`repeat ${drawing.repeat}`, drawing.medium, drawing.score].filter(Boolean).join(" · ")} · `,
          element("a", { href: `${home}index.html` }, "Replay"),
        ),
    ];
    byId("enlarged-pictures").replaceChildren(...figures.filter(Boolean));
    if (!dialog.open) dialog.showModal();
  };
  const move = (by) => dialog.open && enlarge((place + by + pictured.length) % pictured.length);

  const enlarger = (image, index) =>
    element("button", { type: "button", className: "plain", onclick: () => enlarge(index) }, image);

  const card = (drawing) => {
    const link = tile(work, drawing);
    const image = link.removeChild(link.firstChild);
    const shown = drawing.picture ? enlarger(image, pictured.indexOf(drawing)) : image;
    return element("div", { className: "tile" }, shown, link);
  };

  const targetTile = (file) =>
    work.target &&
    element(
      "div",
      { className: "tile wanted" },
      enlarger(picture(`targets/${file}.webp`, "The target", work.size), -1),
      element("b", {}, "Target"),
    );

  const mediumCard = (drawing) => {
    const { key, medium, likeness, status } = drawing;
    const made = card(drawing);
    const isScored = likeness !== null;
    made.lastChild.replaceWith(
      element(
        "a",
        { className: "measure", href: `drawings/${key}/index.html` },
        element("b", {}, medium),
        element("span", {}, status !== "finished" && `${status} `, isScored && likeness.toFixed(2)),
        isScored && element("meter", { value: likeness, ariaLabel: `Likeness in ${medium}` }),
      ),
    );
    return made;
  };

  /** The first repeat in each medium, so that more tries give no medium an advantage. */
  const showAcrossMedia = (wanted) => {
    const byAgent = new Map();
    for (const drawing of work.drawings) {
      const media = byAgent.get(drawing.agent) ?? new Map();
      if (!media.has(drawing.medium)) media.set(drawing.medium, drawing);
      if (drawing.agent !== "blank") byAgent.set(drawing.agent, media);
    }
    const names = [...byAgent.keys()]
      .filter((name) => byAgent.get(name).size > 1)
      .sort((a, b) => byAgent.get(b).size - byAgent.get(a).size);
    byId("across").hidden = !names.length;
    if (!names.length) return;
    agent.replaceChildren(...names.map((name) => new Option(name, name)));
    agent.value = names.includes(wanted) ? wanted : names[0];
    agent.parentElement.hidden = names.length === 1;
    const drawings = [...byAgent.get(agent.value).values()];
    const scored = drawings.some((drawing) => drawing.likeness !== null);
    byId("across-title").replaceChildren(
      `Drawn by ${agent.value} in ${drawings.length} media`,
      element("small", {}, scored && "Each bar is the likeness to the target, from 0 to 1."),
    );
    const tiles = [targetTile(work.target), ...drawings.map(mediumCard)];
    byId("across-media").replaceChildren(...tiles.filter(Boolean));
  };

  const show = () => {
    const wanted = new URLSearchParams(location.hash.slice(1));
    work = globalThis.impastoGallery.find(({ subject }) => subject === wanted.get("task"));
    if (!work) return;
    order.value = wanted.get("order") ?? "best";
    const compare = order.value === "agent" ? () => 0 : byScore(order.value);
    const drawings = work.drawings.toSorted((a, b) => compare(a.order, b.order));
    pictured = drawings.filter((drawing) => drawing.picture);
    document.title = `${work.title.slice(0, 60)} · Impasto`;
    byId("title").textContent = work.title.slice(0, 300);
    byId("facts").replaceChildren(...factsOf(work));
    showAcrossMedia(wanted.get("agent"));
    const target = targetTile(`${work.target}-small`);
    byId("drawings").replaceChildren(...[target, ...drawings.map(card)].filter(Boolean));
  };

  const choose = () => {
    const chosen = new URLSearchParams({ task: work.subject, order: order.value });
    if (agent.value) chosen.set("agent", agent.value);
    history.replaceState(null, "", `#${chosen}`);
    show();
  };
  order.addEventListener("input", choose);
  agent.addEventListener("input", choose);
  byId("previous").addEventListener("click", () => move(-1));
  byId("next").addEventListener("click", () => move(1));
  onKeys({ arrowleft: () => move(-1), arrowright: () => move(1) });
  addEventListener("hashchange", show);
  show();
}
