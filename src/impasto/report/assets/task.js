// One task: every agent and repeat side by side, in pictures that enlarge.
{
  const { byScore, element, factsOf, onKeys, picture, tile } = globalThis.impasto;
  const byId = (id) => document.getElementById(id);
  const [order, dialog] = ["order", "enlarged"].map(byId);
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
    const target =
      work.target &&
      element(
        "div",
        { className: "tile wanted" },
        enlarger(picture(`targets/${work.target}-small.webp`, "The target", work.size), -1),
        element("b", {}, "Target"),
      );
    byId("drawings").replaceChildren(...[target, ...drawings.map(card)].filter(Boolean));
  };

  order.addEventListener("input", () => {
    history.replaceState(null, "", `#task=${work.subject}&order=${order.value}`);
    show();
  });
  byId("previous").addEventListener("click", () => move(-1));
  byId("next").addEventListener("click", () => move(1));
  onKeys({ arrowleft: () => move(-1), arrowright: () => move(1) });
  addEventListener("hashchange", show);
  show();
}
