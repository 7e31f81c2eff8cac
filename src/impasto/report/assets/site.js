// What every page shares: the theme, and building elements so that text stays text.
{
  const root = document.documentElement;

  /** Storage can be refused, as it may be for a page opened from a file. */
  const remembered = (name, value) => {
    try {
      if (value !== undefined) localStorage.setItem(`impasto-${name}`, value);
      return localStorage.getItem(`impasto-${name}`);
    } catch {
      return value;
    }
  };
  if (remembered("theme")) root.dataset.theme = remembered("theme");

  /** A table that is too wide says how many columns it hides, and scrolls to them. */
  const signHiddenColumns = (scroller) => {
    const sign = (direction) =>
      element("button", {
        type: "button",
        className: "plain",
        onclick: () => scroller.scrollBy({ left: direction * 0.45 * scroller.clientWidth }),
      });
    const [back, on] = [sign(-1), sign(1)];
    const signs = element("p", { className: "more-columns", hidden: true }, back, on);
    const update = () => {
      const { right } = scroller.getBoundingClientRect();
      const cut = [...scroller.querySelectorAll("thead th")].filter(
        (heading) => heading.getBoundingClientRect().right > right + 1,
      );
      signs.hidden = scroller.scrollWidth <= scroller.clientWidth + 1;
      back.textContent = scroller.scrollLeft > 0 ? "← Earlier columns" : "";
      on.textContent = cut.length ? `${counted(cut.length, "more column")} →` : "";
      for (const button of [back, on]) button.hidden = !button.textContent;
      scroller.classList.toggle("cut", cut.length > 0);
    };
    scroller.before(signs);
    scroller.addEventListener("scroll", update, { passive: true });
    new ResizeObserver(() => requestAnimationFrame(update)).observe(scroller);
  };

  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").addEventListener("click", () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = remembered(
        "theme",
        (root.dataset.theme ?? system) === "dark" ? "light" : "dark",
      );
    });
    // Pages keep their state in the address, so the link must not replace it.
    document.querySelector(".skip").addEventListener("click", (event) => {
      event.preventDefault();
      document.getElementById("main").focus();
    });
    document.querySelectorAll(".scroller").forEach(signHiddenColumns);
    // Pictures in a row share one height if each grows by its proportions.
    for (const image of document.querySelectorAll(".showcase img")) {
      const aspect = image.getAttribute("width") / image.getAttribute("height");
      Object.assign(image.closest("figure").style, {
        flex: `${aspect} 1 0`,
        maxWidth: `${24 * aspect}rem`,
      });
    }
  });

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  };

  const counted = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

  /** A task's credit, suite and labels. */
  const factsOf = (work) => {
    const credit = work.url
      ? element("a", { href: work.url, rel: "noreferrer" }, work.credit || "Source")
      : work.credit;
    const labels = Object.entries(work.labels).map(([name, value]) => `${name} ${value}`);
    return [credit, credit && " · ", [work.suite, ...labels].join(" · ")].filter(Boolean);
  };

  /** Compares two scores for the order "best" or "worst". Those that are missing come last. */
  const byScore = (order) => (a, b) =>
    (a === null) - (b === null) || (order === "worst" ? a - b : b - a);

  const picture = (src, alt, [width, height]) =>
    element("img", { loading: "lazy", width, height, alt, src });

  /** A link to one drawing of a task. `up` leads to the top of the site. */
  const tile = (work, drawing, up = "") => {
    const home = `${up}drawings/${drawing.key}/`;
    const image = drawing.picture
      ? picture(`${home}small.webp`, `${work.title}, drawn by ${drawing.agent}`, work.size)
      : element("div", { className: "none" }, "No picture");
    image.style.aspectRatio = work.size.join(" / ");
    const facts = [drawing.medium, drawing.score.toLowerCase()];
    const trouble = { paused: "unfinished", finished: "" }[drawing.status] ?? drawing.status;
    return element(
      "a",
      { className: "tile", href: `${home}index.html` },
      image,
      element("b", {}, drawing.agent),
      drawing.repeat > 1 && ` · repeat ${drawing.repeat}`,
      element("span", {}, facts.filter(Boolean).join(" · ")),
      trouble && element("span", { className: "warned" }, trouble),
    );
  };

  /** Call the action named by a key, unless the key is meant for the browser or a field. */
  const onKeys = (actions) =>
    addEventListener("keydown", (event) => {
      const action = actions[event.key.toLowerCase()];
      const taken = {
        " ": "button, summary",
        ArrowLeft: "[type=range], .scroller, pre",
        ArrowRight: "[type=range], .scroller, pre",
      }[event.key];
      if (!action || event.metaKey || event.ctrlKey !== event.altKey) return;
      if (event.target.closest("select, [type=text], [type=search]")) return;
      if (taken && event.target.closest(taken)) return;
      event.preventDefault();
      action(event);
    });

  /** Send something to `impasto view`. A refusal is thrown, with its reason. */
  const post = async (path, body) => {
    const reply = await fetch(path, { method: "POST", body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  };

  globalThis.impasto = {
    byScore,
    counted,
    element,
    factsOf,
    onKeys,
    picture,
    post,
    remembered,
    tile,
  };
}
