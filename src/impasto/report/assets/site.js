// What every page shares: the theme, and building elements so that text stays text.
{
  const root = document.documentElement;

  /** Storage can be refused, as it may be for a page opened from a file. */
  const remembered = (theme) => {
    try {
      if (theme) localStorage.setItem("impasto-theme", theme);
      return localStorage.getItem("impasto-theme");
    } catch {
      return theme;
    }
  };
  if (remembered()) root.dataset.theme = remembered();

  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").addEventListener("click", () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = remembered((root.dataset.theme ?? system) === "dark" ? "light" : "dark");
    });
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
        " ": "button, summary, [tabindex]",
        ArrowLeft: "input, [tabindex]",
        ArrowRight: "input, [tabindex]",
      }[event.key];
      if (!action || event.metaKey || event.ctrlKey !== event.altKey) return;
      if (taken && event.target.closest(taken)) return;
      event.preventDefault();
      action(event);
    });

  globalThis.impasto = { element, picture, tile, onKeys };
}
